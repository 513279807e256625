package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/lists"
	"github.com/tandem/tandem/internal/present"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

func (a *app) statusCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "status",
		Aliases: []string{"current"},
		Short:   "Show what is asked, who works on what, what waits for review and what is ready",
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
	Working    []coord.Holding      `json:"working"`
	Died       []coord.Holding      `json:"died"`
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
		Working:    lists.NonNil(b.Working.Items),
		Died:       lists.NonNil(b.Died.Items),
		Ready:      usage.Ready,
		ToLand:     lists.NonNil(b.ToLand.Items),
		Totals:     usage.Totals,
	}
	s.Totals["questions"] = b.Questions.Total
	s.Totals["working"] = b.Working.Total
	s.Totals["died"] = b.Died.Total
	s.Focused.Issue = b.Focus
	s.InReview.Total = b.InReview
	s.InReview.Yours = usage.Submitted
	s.InReview.Reviewable = usage.Reviewable
	s.InReview.ReadyToClose = usage.ReadyToClose
	return s
}

func (p *page) status(b coord.Briefing) {
	p.line("%s (%s) %s", b.Me.ID, b.Me.Agent, b.Me.Branch)
	p.openQuestions(b.Questions)
	statusSection(p, "Blocked", b.Blocked, func(w coord.WaitingIssue) todo.Issue { return w.Issue })
	if b.Focus != nil {
		if b.Questions.Total+b.Blocked.Total > 0 {
			p.line("")
		}
		p.line("Focus: %s %s", b.Focus.ID, text.Line(b.Focus.Title))
	}
	itself := func(i todo.Issue) todo.Issue { return i }
	assigned := func(a coord.Assignment) todo.Issue { return a.Issue }
	statusSection(p, "Rework", b.Rework, assigned)
	statusSection(p, "Yours", b.InProgress, assigned)
	statusSection(p, "Waiting for a reviewer", b.Submitted, assigned)
	statusSection(p, "You may review", b.Reviewable, itself)
	statusSection(p, "Approved, waiting for td land", b.ToLand, itself)
	p.holdings("Others are working on", b.Working)
	p.holdings("Left by an agent that died", b.Died)
	statusSection(p, "Ready", b.Ready, itself)
	if b.Ready.Total == 0 {
		p.heading("No issue is ready to take")
	}
}

func (p *page) holdings(title string, s coord.Section[coord.Holding]) {
	if s.Total > 0 {
		p.heading("%s (%d)", title, s.Total)
		p.table("  ", cellsOf(present.Holdings(s.Items)))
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
