package cli

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

func (a *app) usageCommand() *cobra.Command {
	var newSession, quiet bool
	cmd := &cobra.Command{
		Use: "usage", Short: "The briefing that an agent reads first",
		RunE: a.inProject(func(ctx context.Context, p *coord.Project, _ []string) error {
			b, err := p.Sessions().Brief(ctx, newSession)
			if err != nil {
				return err
			}
			return emit(a, usageOf(b), func(p *page) { p.put(plain, b.Text(!quiet)) })
		}),
	}
	cmd.Flags().BoolVar(&newSession, "new-session", false, "start a successor session first, as at the start of a conversation")
	cmd.Flags().BoolVarP(&quiet, "quiet", "q", false, "leave out the list of commands")
	spellings(cmd, map[string][]string{"quiet": {"compact"}})
	return cmd
}

type usageJSON struct {
	Session     session.ID         `json:"session"`
	Agent       session.Kind       `json:"agent"`
	Focused     *coord.Assignment  `json:"focused"`
	WorkSession *todo.WorkSession  `json:"work_session"`
	InProgress  []coord.Assignment `json:"in_progress"`
	Rework      []coord.Assignment `json:"rework"`
	Submitted   []coord.Assignment `json:"submitted"`
	Ready       []todo.Issue       `json:"ready"`
	Reviewable  []todo.Issue       `json:"reviewable"`
	// ReadyToClose is always empty, since here an approval closes the issue.
	ReadyToClose []todo.Issue   `json:"ready_to_close"`
	WSIssues     []todo.ID      `json:"ws_issues"`
	Totals       map[string]int `json:"totals"`
}

func usageOf(b coord.Briefing) usageJSON {
	u := usageJSON{
		Session: b.Me.ID, Agent: b.Me.Agent, Focused: b.Focus, WorkSession: b.WorkSession,
		InProgress: orEmpty(slices.Concat(b.Rework.Items, b.InProgress.Items)),
		Rework:     orEmpty(b.Rework.Items), Submitted: orEmpty(b.Submitted.Items),
		Ready: orEmpty(b.Ready.Items), Reviewable: orEmpty(b.Reviewable.Items),
		ReadyToClose: []todo.Issue{}, WSIssues: []todo.ID{}, Totals: totalsOf(b),
	}
	if b.WorkSession != nil {
		u.WSIssues = orEmpty(b.WorkSession.Issues)
	}
	return u
}

// totalsOf gives the lengths that a briefing's lists had before they were cut.
func totalsOf(b coord.Briefing) map[string]int {
	return map[string]int{
		"in_progress": b.Rework.Total + b.InProgress.Total, "rework": b.Rework.Total, "submitted": b.Submitted.Total,
		"ready": b.Ready.Total, "reviewable": b.Reviewable.Total, "blocked": b.Blocked.Total,
	}
}

// orEmpty makes JSON say [] for none.
func orEmpty[T any](items []T) []T { return append([]T{}, items...) }

func (a *app) statusCommand() *cobra.Command {
	return &cobra.Command{
		Use: "status", Aliases: []string{"current"}, Short: "The short form of the briefing, for people",
		RunE: a.inProject(func(ctx context.Context, p *coord.Project, _ []string) error {
			b, err := p.Sessions().Brief(ctx, false)
			if err != nil {
				return err
			}
			return emit(a, statusOf(b), func(p *page) { p.status(b) })
		}),
	}
}

type statusJSON struct {
	Session session.ID `json:"session"`
	Focused struct {
		Issue *coord.Assignment `json:"issue"`
	} `json:"focused,omitzero"`
	InProgress []coord.Assignment `json:"in_progress"`
	Blocked    []coord.Waiting    `json:"blocked"`
	Ready      []todo.Issue       `json:"ready_to_start"`
	ToLand     []todo.Issue       `json:"to_land"`
	InReview   struct {
		Total        int                `json:"total"`
		Yours        []coord.Assignment `json:"implemented_by_you"`
		Reviewable   []todo.Issue       `json:"reviewable_by_you"`
		ReadyToClose []todo.Issue       `json:"ready_to_close"`
	} `json:"in_review"`
	Totals map[string]int `json:"totals"`
}

func statusOf(b coord.Briefing) statusJSON {
	u := usageOf(b)
	s := statusJSON{Session: u.Session, InProgress: u.InProgress, Blocked: orEmpty(b.Blocked.Items), Ready: u.Ready, Totals: u.Totals}
	s.Focused.Issue, s.ToLand = b.Focus, orEmpty(b.ToLand.Items)
	s.InReview.Total, s.InReview.Yours = b.InReview, u.Submitted
	s.InReview.Reviewable, s.InReview.ReadyToClose = u.Reviewable, u.ReadyToClose
	return s
}

func (p *page) status(b coord.Briefing) {
	p.line("%s (%s) %s", b.Me.ID, b.Me.Agent, b.Me.Branch)
	if b.Focus != nil {
		p.line("Focus: %s %s", b.Focus.ID, text.Line(b.Focus.Title))
	}
	itself := func(i todo.Issue) todo.Issue { return i }
	assigned := func(a coord.Assignment) todo.Issue { return a.Issue }
	statusSection(p, "Rework", b.Rework, assigned)
	statusSection(p, "Yours", b.InProgress, assigned)
	statusSection(p, "Waiting for a reviewer", b.Submitted, assigned)
	statusSection(p, "You may review", b.Reviewable, itself)
	statusSection(p, "Approved, waiting for td land", b.ToLand, itself)
	statusSection(p, "Blocked", b.Blocked, func(w coord.Waiting) todo.Issue { return w.Issue })
	if statusSection(p, "Ready", b.Ready, itself); b.Ready.Total == 0 {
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
