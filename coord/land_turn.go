package coord

import (
	"context"
	"errors"
	"slices"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/git"
	"github.com/tandem/tandem/todo"
)

// landingTurn is the time for which this process alone may land.
type landingTurn struct {
	*git.Lander
	p    *Project
	opts LandRequest
	// brokenBase is the latest failure of the check on a base alone.
	brokenBase checkResult
}

// turn waits for other landings to end, and records one that was killed after it
// had moved its base.
func (l Landings) turn(ctx context.Context, opts LandRequest) (*landingTurn, error) {
	if err := l.p.needsGit(); err != nil {
		return nil, err
	}
	lander, err := l.p.repo.Lander(ctx, l.p.notify)
	if err != nil {
		return nil, err
	}
	turn := &landingTurn{Lander: lander, p: l.p, opts: opts}
	if move := lander.Finished; move != nil {
		if err := turn.record(ctx, *move, ""); err != nil {
			return nil, errors.Join(err, turn.Close())
		}
	}
	return turn, nil
}

// landingJob is an approved issue, and all that the store has to say of its landing.
type landingJob struct {
	issue  todo.Issue
	layout *layout
	base   base
}

func (turn *landingTurn) land(ctx context.Context, ref string) (Landing, error) {
	// Someone may commit to the base while the check runs, and then it must run again.
	const attempts = 3
	for range attempts {
		job, err := read(ctx, turn.p, func(t *txn) (job landingJob, err error) {
			if job.issue, err = t.issue(ref); err != nil {
				return job, err
			}
			job.layout = t.layout()
			return job, mayLand(&job.issue)
		})
		if err != nil {
			return Landing{}, err
		}
		if landing, err := turn.attempt(ctx, job); !errors.Is(err, git.ErrBranchMoved) {
			return landing, err
		}
	}
	return Landing{}, fault.New(fault.Conflict, "the base of %s kept moving while it was being landed", ref).WithHint("land it again")
}

func mayLand(issue *todo.Issue) error {
	switch {
	case issue.Status == todo.InReview:
		return fault.New(fault.ReviewRequired, "%s is not approved yet", issue.ID).WithHint("wait for its verdict with: td wait %s", issue.ID)
	case issue.Status != todo.Closed:
		return fault.New(fault.ReviewRequired, "%s is %s, and only approved work lands", issue.ID, issue.Status).
			WithHint("its implementer submits it with: td review %s", issue.ID)
	case !issue.Approved() || issue.Submission.Commit == "":
		return fault.New(fault.WrongStatus, "%s was closed with no approved commit, so there is nothing to land", issue.ID)
	}
	return nil
}

func (turn *landingTurn) attempt(ctx context.Context, job landingJob) (landing Landing, err error) {
	issue, repo := &job.issue, turn.p.repo
	if job.base, err = job.layout.base(ctx, issue.Submission.Worktree); err != nil {
		return landing, err
	}
	landing = Landing{ID: issue.ID, Landed: true, Base: job.base.branch, Commit: issue.Submission.Commit, Tip: job.base.Tip}
	switch {
	case issue.Landing == todo.Landed:
		landing.How, landing.Repeated = AlreadyMerged, true
		return landing, nil
	case turn.opts.Done:
		landing.How = MarkedLanded
		return landing, turn.p.markLanded(ctx, job, "marked as landed on "+job.base.branch+" by other means")
	case job.base.Tip == "":
		return landing, fault.New(fault.NotFound, "%s has no branch to land on", issue.ID).WithHint("name one with: td config set %s BRANCH", baseKey)
	}
	merge, err := repo.Merge(ctx, job.base.Base, landing.Commit)
	if err != nil {
		return landing, err
	}
	if merge.Empty {
		landing.How = AlreadyMerged
		return landing, turn.p.markLanded(ctx, job, foundMerged(job.base.branch))
	}
	commits, err := repo.Commits(ctx, landing.Commit, job.base.Tip, job.base.Squashed)
	if err == nil {
		err = turn.vet(ctx, issue, commits)
	}
	if err != nil {
		return landing, err
	}
	if len(merge.Conflicts) > 0 {
		return landing, turn.sendBack(ctx, job, fault.New(fault.MergeConflict, "%s conflicts with %s in %s", issue.ID, job.base.branch, joinFirst(5, merge.Conflicts, ", ")))
	}
	if landing.Tip, landing.How, err = turn.commit(ctx, job, merge.Tree, commits); err != nil {
		return landing, err
	}
	return landing, turn.advance(ctx, job, git.Move{Branch: job.base.branch, From: job.base.Tip, To: landing.Tip, Work: landing.Commit})
}

// tidy removes the landed issues' workspaces, if that was asked for and loses
// nothing. One that several issues share is reported with the last of them.
func (turn *landingTurn) tidy(ctx context.Context, landings ...Landing) []Landing {
	workspaces, seen := turn.p.Workspaces(), map[string]bool{}
	for i, landing := range slices.Backward(landings) {
		if !turn.opts.Remove || !landing.Landed {
			continue
		}
		if s, err := workspaces.find(ctx, string(landing.ID)); err == nil && s.apart() && !seen[s.ID] {
			landings[i].Workspace, seen[s.ID] = new(workspaces.retire(ctx, s, false)), true
		}
	}
	return landings
}
