package cli

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/query"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

func (a *app) nextCommand() *cobra.Command {
	var pick coord.Pick
	var claim bool
	var wait time.Duration
	cmd := &cobra.Command{
		Use:   "next",
		Short: "Show the best issue to take, or take it",
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, _ []string) error {
			if wait > 0 {
				return a.awaitNext(ctx, project.Waits(), pick, claim, wait)
			}
			if claim {
				return a.emitClaimed(project.Claims().ClaimNext(ctx, pick))
			}
			return a.emitNext(project.Claims().Next(ctx, pick))
		}),
	}
	cmd.Flags().BoolVar(&claim, "claim", false, "start it in the same step, so that no other agent gets it")
	waitFlag(cmd, &wait, "wait for work if there is none")
	cmd.Flags().VarP(parsed(&pick.Filter, "query", query.Parse), "filter", "f",
		"only among the issues that match this TDQ")
	return cmd
}

// awaitNext is td next --wait.
func (a *app) awaitNext(ctx context.Context, w coord.Waits, pick coord.Pick, claim bool, limit time.Duration) error {
	ctx, stop := whileParentLives(ctx)
	defer stop()
	if claim {
		return a.emitClaimed(w.Claim(ctx, pick, limit))
	}
	return a.emitNext(w.Ready(ctx, pick, limit))
}

// emitNext prints the best issue to take. Finding none is no error: the JSON is null, and the status 0.
func (a *app) emitNext(issue todo.Issue, err error) error {
	if fault.Is(err, fault.NothingReady) {
		return emit(a, (*todo.Issue)(nil), func(p *page) { p.line("No issue is ready to take") })
	}
	if err != nil {
		return err
	}
	return emit(a, issue, func(p *page) {
		p.issues("", []todo.Issue{issue})
		p.styledLine(faint, "take it with: td next --claim")
	})
}

// emitClaimed prints an issue that td next --claim took. Its JSON is the issue, as without --claim, plus the
// fields of the claim.
func (a *app) emitClaimed(r coord.Result, err error) error {
	if err != nil {
		return err
	}
	type claimed struct {
		todo.Issue
		Action   coord.Action       `json:"action"`
		Session  session.ID         `json:"session"`
		Repeated bool               `json:"repeated,omitempty"`
		Worktree string             `json:"worktree,omitempty"`
		Related  []journal.Relative `json:"related,omitempty"`
	}
	return emit(a, claimed{r.Issue, r.Action, r.Session, r.Repeated, r.Worktree, r.Related}, func(p *page) {
		p.result(r)
		p.issue(&r.Issue)
		// An issue that nobody has worked on has two entries: it was opened, and just now started.
		hasHistory := r.Issue.Rework || r.Issue.Entries > 2
		if hasHistory {
			p.heading("It has a history; read it first: td context %s", r.ID)
		}
	})
}
