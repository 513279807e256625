package landings

import (
	"context"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/git"
	"github.com/tandem/tandem/internal/lists"
)

// This file sends back work that the forge could not merge as it was approved.

// mergeAsForge returns the tree that merging the approved commit makes.
func (pr *proposal) mergeAsForge(ctx context.Context) (tree string, err error) {
	base, repo, approved := pr.job.base.Base, pr.turn.p.Repo, pr.job.issue.Submission.Commit
	wanted, err := repo.Merge(ctx, base, approved)
	if err != nil {
		return "", err
	}
	if len(wanted.Conflicts) > 0 {
		return "", pr.turn.conflict(ctx, pr.job, wanted.Conflicts)
	}
	if base.Squashed == "" {
		return wanted.Tree, nil
	}
	// A forge does not know that it has squashed the work below, and merges that a second time. Where this work
	// changes the same lines, it finds a conflict. Where it deletes a file of that work's, it quietly keeps the file.
	theirs, err := repo.Merge(ctx, git.Base{Tip: base.Tip}, approved)
	wrong := theirs.Conflicts
	if err == nil && len(wrong) == 0 {
		wrong, err = repo.ChangedFiles(ctx, wanted.Tree, theirs.Tree)
	}
	if err != nil || len(wrong) == 0 {
		return wanted.Tree, err
	}
	return "", pr.sendBackToRestack(ctx, wrong)
}

func (pr *proposal) sendBackToRestack(ctx context.Context, files []string) error {
	issue, base := &pr.job.issue, pr.job.base
	restack := "td workspace sync"
	if issue.Submission.Branch == base.Branch {
		restack = "git rebase --onto " + base.Name() + " " + base.Squashed
	}
	cause := fault.New(fault.MergeConflict,
		"%s builds on work that %s took by a squash or a rebase, so the forge cannot merge it as approved in %s",
		issue.ID, base.Name(), lists.JoinFirst(5, files, ", "))
	cause.Message += "\nMove it off that work with: " + restack
	return pr.turn.sendBackTo(ctx, pr.job, cause, restack+", then: td review "+string(issue.ID))
}

// requireMergeable is for a request that is open, whose base may have moved since. If someone else has pushed to it,
// theirs is the commit that would be merged, and they may have settled a conflict.
func (pr *proposal) requireMergeable(ctx context.Context) error {
	if pr.job.othersBranch == "" {
		_, err := pr.mergeAsForge(ctx)
		return err
	}
	merge, err := pr.turn.p.Repo.Merge(ctx, git.Base{Tip: pr.job.base.Tip}, pr.branch.Tip)
	if err != nil || len(merge.Conflicts) == 0 {
		return err
	}
	return pr.turn.conflict(ctx, pr.job, merge.Conflicts)
}
