package landings

import (
	"context"
	"fmt"

	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/git"
	"github.com/tandem/tandem/todo"
)

// This file is for a pull request that was merged with more than the approved commit. Tandem cannot prevent that,
// so the issue's timeline says so.

// additions are commits that someone else put on a request's branch, and that were merged with it.
type additions struct {
	// head is the last of them. It is empty if there are none.
	head string
	// takenAt is where the base took them, if they are on top of the approved commit and git can show that.
	takenAt string
}

// String is the end of a note in the timeline.
func (a additions) String() string {
	if a.head == "" {
		return ""
	}
	return fmt.Sprintf(", with commits that someone else added (up to %.12s), which were not reviewed here", a.head)
}

// findAdditions looks at the head of an issue's request: the one that the forge says it merged, or else
// the one that was last fetched. It uses no network.
func findAdditions(ctx context.Context, p *engine.Project, job landingJob) (additions, error) {
	if job.request.URL == "" || job.base.Upstream.Remote == "" {
		return additions{}, nil
	}
	head, approved := job.mergedHead, job.issue.Submission.Commit
	if head == "" {
		branch, err := p.Repo.RemoteBranch(ctx, job.base.Upstream.Remote, job.request.Branch(job.issue.ID))
		if err != nil {
			return additions{}, err
		}
		head = branch.Tip
	}
	if head == approved || !job.request.IsOthers(head) {
		return additions{}, nil
	}
	found := additions{head: job.mergedHead}
	onTop, _ := p.Repo.IsAncestor(ctx, approved, head) // git fails if the head could not be fetched
	if !onTop {
		return found, ctx.Err()
	}
	takenAt, err := takenWhole(ctx, p, job, head)
	if takenAt != "" {
		found = additions{head: head, takenAt: takenAt}
	}
	return found, err
}

// squashedWithMore reports whether the squash that took an issue's pull request has other changes too. That shows
// additions even once the branch is deleted, and without the network.
func squashedWithMore(ctx context.Context, p *engine.Project, job landingJob) (bool, error) {
	if job.request.URL == "" || job.mergedHead != "" {
		return false, nil
	}
	repo, approved := p.Repo, job.issue.Submission.Commit
	squash, err := repo.TakenEarlier(ctx, job.base.Base, approved)
	if err != nil || squash == "" {
		return false, err
	}
	before := job.base.Base
	before.Tip, err = repo.Resolve(ctx, git.Worktree{}, squash+"^")
	if err != nil {
		return false, err
	}
	alone, err := repo.Merge(ctx, before, approved)
	// With a conflict, the commit is the last of a rebase, and the one before it has a part of the work.
	if err != nil || len(alone.Conflicts) > 0 {
		return false, err
	}
	tree, err := repo.TreeOf(ctx, squash)
	return tree != alone.Tree, err
}

// takenWhole finds the commit at which a job's base took all that another commit has.
func takenWhole(ctx context.Context, p *engine.Project, job landingJob, commit string) (string, error) {
	merged, err := p.Repo.IsAncestor(ctx, commit, job.base.Tip)
	if err != nil || merged {
		return job.base.Tip, err
	}
	job.issue.Submission.Commit = commit
	// A commit that takes the work back again matches any base.
	changes, err := changesAnything(ctx, p, job)
	if err != nil || !changes {
		return "", err
	}
	return takenByBase(ctx, p, job)
}

// settleMerged deals with a request that the forge has merged, though git cannot find the approved changes in the base.
// If the work has landed, it returns the base's tip.
func (pr *proposal) settleMerged(ctx context.Context) (foundIn string, err error) {
	job, id := pr.job, pr.job.issue.ID
	if pr.baseHas(ctx, pr.status.MergedAs) {
		return job.base.Tip, pr.markMergedWithChanges(ctx)
	}
	waysOut := fmt.Sprintf("if that will do: td land %s --done; for a new pull request: td reopen %s", id, id)
	// The upper request of a stack is often merged into the lower one's branch, and arrives with that.
	if base := job.base.Upstream.Branch(); pr.status.IsRetargeted(base) {
		pr.caution = fmt.Sprintf("it was merged into %q, and lands only once %s has it; %s", pr.status.Base, base, waysOut)
		return "", nil
	}
	return "", fault.New(fault.Conflict, "%s was merged, but %s does not have it", job.request.URL, job.base.Name()).
		WithHint("the approval stands; %s", waysOut)
}

// markMergedWithChanges is for a branch that someone rewrote before the merge, or a conflict that they settled.
func (pr *proposal) markMergedWithChanges(ctx context.Context) error {
	job := pr.job
	var added additions
	if job.request.IsOthers(job.mergedHead) {
		added.head = job.mergedHead
	}
	note := fmt.Sprintf("merged into %s by %s%s; the result differs from the approved commit %.12s",
		job.base.Name(), job.request.URL, added, job.issue.Submission.Commit)
	pr.turn.p.Notify(fmt.Sprintf("%s was %s", job.issue.ID, note))
	job.carried = nil
	return markLanded(ctx, pr.turn.p, job, arrival{as: pr.status.MergedAs, note: note, unverified: true})
}

// endRequest lets an issue that has landed have a new pull request, should it be reopened.
func endRequest(t *engine.Txn, id todo.ID) {
	if record, exists := t.PullRequests().Get(id); exists {
		t.PullRequests().Put(id, record.Next())
	}
}
