package cli

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/lists"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
	"github.com/tandem/tandem/workspace"
)

func (a *app) usageCommand() *cobra.Command {
	var newSession, quiet bool
	cmd := &cobra.Command{
		Use:   "usage",
		Short: "Print the briefing that an agent reads first",
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, _ []string) error {
			b, err := project.Sessions().Brief(ctx, newSession)
			if err != nil {
				return err
			}
			return emit(a, usageOf(b), func(p *page) { p.put(plain, b.Text(!quiet)) })
		}),
	}
	cmd.Flags().BoolVar(&newSession, "new-session", false,
		"start a successor session first, as at the start of a conversation")
	cmd.Flags().BoolVarP(&quiet, "quiet", "q", false, "leave out the list of commands")
	aliasFlags(cmd, map[string][]string{"quiet": {"compact"}})
	return cmd
}

// usageJSON is the JSON of td usage.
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
	PinnedNotes []todo.Note        `json:"pinned_notes"`
	Lag         workspace.Lag      `json:"lag,omitzero"`
	// ReadyToClose is for scripts written for marcus/td. It is always empty, since here an approval closes the issue.
	ReadyToClose []todo.Issue   `json:"ready_to_close"`
	WSIssues     []todo.ID      `json:"ws_issues"`
	Totals       map[string]int `json:"totals"`
}

func usageOf(b coord.Briefing) usageJSON {
	u := usageJSON{
		Session:      b.Me.ID,
		Agent:        b.Me.Agent,
		Focused:      b.Focus,
		WorkSession:  b.WorkSession,
		InProgress:   lists.NonNil(slices.Concat(b.Rework.Items, b.InProgress.Items)),
		Rework:       lists.NonNil(b.Rework.Items),
		Submitted:    lists.NonNil(b.Submitted.Items),
		Ready:        lists.NonNil(b.Ready.Items),
		Reviewable:   lists.NonNil(b.Reviewable.Items),
		PinnedNotes:  lists.NonNil(b.Pinned.Items),
		Lag:          b.Lag,
		ReadyToClose: []todo.Issue{},
		WSIssues:     []todo.ID{},
		Totals:       totalsOf(b),
	}
	if b.WorkSession != nil {
		u.WSIssues = lists.NonNil(b.WorkSession.Issues)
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
