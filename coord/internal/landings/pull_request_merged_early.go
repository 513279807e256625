package landings

import (
	"context"
	"fmt"

	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/git"
	"github.com/tandem/tandem/internal/lists"
)

// This file is for a pull request that was merged while its work was being mended. After a squash or an amend, git
// does not know that the mended work replaces what was merged. If the mending deleted a file, a merge quietly keeps
// that file, and if it did nothing else, the base seems to have the mended work already.

// hasOfferedWork reports whether a job's base has taken the commit that its request was last brought up to date with.
func hasOfferedWork(ctx context.Context, p *engine.Project, job landingJob) (bool, error) {
	has, err := p.Repo.HasCommit(ctx, job.request.Commit)
	if err != nil || !has {
		return false, err
	}
	takenAt, err := takenWhole(ctx, p, job, job.request.Commit)
	return takenAt != "", err
}

// mendsMergedWork reports whether the approved commit replaces one that the base has taken, and was made without that.
func mendsMergedWork(ctx context.Context, p *engine.Project, job landingJob) (bool, error) {
	offered, approved := job.request.Commit, job.issue.Submission.Commit
	if job.mode != engine.LandByPullRequest || offered == "" || offered == approved {
		return false, nil
	}
	merged, err := hasOfferedWork(ctx, p, job)
	if err != nil || !merged {
		return false, err
	}
	job.base.Tip, err = p.Repo.ForkPoint(ctx, approved, job.base.Tip)
	if err != nil || job.base.Tip == "" {
		return false, err
	}
	takenIn, err := hasOfferedWork(ctx, p, job)
	return !takenIn, err
}

// lostMending lists the files in which a merge of the approved commit would not have the mending.
func lostMending(ctx context.Context, p *engine.Project, job landingJob) ([]string, error) {
	mends, err := mendsMergedWork(ctx, p, job)
	if err != nil || !mends {
		return nil, err
	}
	repo, offered, approved := p.Repo, job.request.Commit, job.issue.Submission.Commit
	plain, err := repo.Merge(ctx, job.base.Base, approved)
	if err != nil || len(plain.Conflicts) > 0 {
		return nil, err // A conflict returns the work by itself.
	}
	// With the offered commit behind both sides, a merge applies just the mending.
	mending, err := repo.TrialMerge(ctx, approved+"^{tree}", approved, offered)
	if err != nil {
		return nil, err
	}
	wanted, err := repo.Merge(ctx, git.Base{Tip: job.base.Tip, Squashed: offered}, mending)
	if err != nil {
		return nil, err
	}
	return repo.ChangedFiles(ctx, wanted.Tree, plain.Tree)
}

// requireNotMergedMeanwhile has the landing start again if the request was merged in the minutes that a check can
// take. Mended work would otherwise be pushed to a request that is over.
func (pr *proposal) requireNotMergedMeanwhile(ctx context.Context) (err error) {
	if pr.job.request.Commit == "" {
		return nil
	}
	now := pr.job
	now.base.Tip, err = pr.turn.fetch(ctx, pr.job.base)
	if err != nil || now.base.Tip == pr.job.base.Tip {
		return err
	}
	merged, err := hasOfferedWork(ctx, pr.turn.p, now)
	if merged {
		return errStartAgain
	}
	return err
}

// requireMendingKept sends the work back, and fails, if some of its mending would be lost.
func (pr *proposal) requireMendingKept(ctx context.Context) error {
	lost, err := lostMending(ctx, pr.turn.p, pr.job)
	if err != nil || len(lost) == 0 {
		return err
	}
	id, base := pr.job.issue.ID, pr.job.base.Name()
	cause := fault.New(fault.MergeConflict,
		"%s took %s as it was before it was mended, so the mending would be lost in %s",
		base, id, lists.JoinFirst(5, lost, ", "))
	redo := fmt.Sprintf("merge %s into its branch, mend those files again", base)
	cause.Message += "\nTo keep it, " + redo
	return pr.turn.sendBackTo(ctx, pr.job, cause, redo+", then: td review "+string(id))
}
