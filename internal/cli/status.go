package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/lists"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

func (a *app) statusCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "status",
		Aliases: []string{"current"},
		Short:   "Show what is asked, your work, what waits for review and what is ready",
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, _ []string) error {
			b, err := project.Sessions().Brief(ctx, false)
			if err != nil {
				return err
			}
			return emit(a, statusOf(b), func(p *page) { p.status(b) })
		}),
	}
}

// statusJSON is the JSON of td status.
type statusJSON struct {
	Session   session.ID       `json:"session"`
	Questions []coord.Question `json:"questions"`
	Focused   struct {
		Issue *coord.Assignment `json:"issue"`
	} `json:"focused,omitzero"`
	InProgress []coord.Assignment   `json:"in_progress"`
	Blocked    []coord.WaitingIssue `json:"blocked"`
	Ready      []todo.Issue         `json:"ready_to_start"`
	ToLand     []todo.Issue         `json:"to_land"`
	InReview   struct {
		Total        int                `json:"total"`
		Yours        []coord.Assignment `json:"implemented_by_you"`
		Reviewable   []todo.Issue       `json:"reviewable_by_you"`
		ReadyToClose []todo.Issue       `json:"ready_to_close"`
	} `json:"in_review"`
	Totals map[string]int `json:"totals"`
}

func statusOf(b coord.Briefing) statusJSON {
	usage := usageOf(b)
	s := statusJSON{
		Session:    usage.Session,
		Questions:  lists.NonNil(b.Questions.Items),
		InProgress: usage.InProgress,
		Blocked:    lists.NonNil(b.Blocked.Items),
		Ready:      usage.Ready,
		ToLand:     lists.NonNil(b.ToLand.Items),
		Totals:     usage.Totals,
	}
	s.Totals["questions"] = b.Questions.Total
	s.Focused.Issue = b.Focus
	s.InReview.Total = b.InReview
	s.InReview.Yours = usage.Submitted
	s.InReview.Reviewable = usage.Reviewable
	s.InReview.ReadyToClose = usage.ReadyToClose
	return s
}

func (p *page) status(b coord.Briefing) {
	p.line("%s (%s) %s", b.Me.ID, b.Me.Agent, b.Me.Branch)
	if b.Focus != nil {
		p.line("Focus: %s %s", b.Focus.ID, text.Line(b.Focus.Title))
	}
	p.openQuestions(b.Questions)
	itself := func(i todo.Issue) todo.Issue { return i }
	assigned := func(a coord.Assignment) todo.Issue { return a.Issue }
	statusSection(p, "Rework", b.Rework, assigned)
	statusSection(p, "Yours", b.InProgress, assigned)
	statusSection(p, "Waiting for a reviewer", b.Submitted, assigned)
	statusSection(p, "You may review", b.Reviewable, itself)
	statusSection(p, "Approved, waiting for td land", b.ToLand, itself)
	statusSection(p, "Blocked", b.Blocked, func(w coord.WaitingIssue) todo.Issue { return w.Issue })
	statusSection(p, "Ready", b.Ready, itself)
	if b.Ready.Total == 0 {
		p.heading("No issue is ready to take")
	}
}

func statusSection[T any](p *page, title string, s coord.Section[T], issueOf func(T) todo.Issue) {
	if s.Total == 0 {
		return
	}
	p.heading("%s (%d)", title, s.Total)
	issues := make([]todo.Issue, len(s.Items))
	for i, item := range s.Items {
		issues[i] = issueOf(item)
	}
	p.issues("  ", issues)
}
