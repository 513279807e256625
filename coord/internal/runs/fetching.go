package runs

import (
	"context"
	"time"

	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/git"
	"github.com/tandem/tandem/internal/rules/attempt"
	"github.com/tandem/tandem/session"
)

// fetchPatience is how long a step waits for the remote before it goes by what is here.
const fetchPatience = 20 * time.Second

// fetchBase brings a worktree's base up to date where work lands on a remote, since others land there too.
// It returns the base's tip. In local mode it touches no network.
func (r *Run) fetchBase(ctx context.Context, worktree session.Worktree) (string, error) {
	layout, err := r.p.Layout(ctx)
	if err != nil {
		return "", err
	}
	base, err := layout.Base(ctx, worktree)
	if err != nil || !base.Remote || base.Upstream.Name == "" {
		return base.Tip, err
	}
	patient, cancel := context.WithTimeout(ctx, fetchPatience)
	defer cancel()
	if tip, err := r.p.Repo.FetchUpstream(patient, base.Upstream, git.NeverPrompt); err == nil {
		return tip, nil
	}
	return base.Tip, ctx.Err() // A landing fetches again, and reports a remote that is still away.
}

// fetchSubmission makes sure that this clone has what an attempt is to check or review.
// It returns the worktree that it was submitted from.
func (r *Run) fetchSubmission(ctx context.Context, a attempt.Attempt) (session.Worktree, error) {
	return engine.Read(ctx, r.p, func(t *engine.Txn) (session.Worktree, error) {
		issue, _ := t.Issues().Get(a.Issue)
		return issue.Submission.Worktree, t.RequireSubmitted(&issue)
	})
}
