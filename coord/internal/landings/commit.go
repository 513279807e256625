package landings

import (
	"context"
	"slices"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/internal/git"
)

// commit returns the commit that the base is to move to, which has the merged tree.
// The commits are those that a squash stands for, newest first.
func (turn *landingTurn) commit(
	ctx context.Context, job landingJob, tree string, commits []git.Commit,
) (string, api.LandMethod, error) {
	issue, repo, approved := &job.issue, turn.p.Repo, job.issue.Submission.Commit
	if turn.opts.Squash {
		squashed, err := repo.Messages(ctx, commits)
		if err != nil {
			return "", "", err
		}
		slices.Reverse(squashed)
		message := git.SquashMessage(string(issue.ID), issue.Title, squashed)
		tip, err := repo.CommitTree(ctx, tree, message.String(), approved, job.base.Tip)
		return tip, api.SquashCommit, err
	}
	fastForward, err := turn.canFastForward(ctx, job.base.Tip, approved, tree)
	if err != nil {
		return "", "", err
	}
	if fastForward {
		return approved, api.FastForward, nil
	}
	message := git.MergeMessage(string(issue.ID), issue.Title)
	tip, err := repo.CommitTree(ctx, tree, message.String(), "", job.base.Tip, approved)
	return tip, api.MergeCommit, err
}

// canFastForward reports whether the approved commit is itself the merged result.
// Being ahead of the base is not enough: where work below it was squashed and then
// changed on the base, the commit can still have the old files.
func (turn *landingTurn) canFastForward(ctx context.Context, baseTip, approved, mergedTree string) (bool, error) {
	ahead, err := turn.p.Repo.IsAncestor(ctx, baseTip, approved)
	if err != nil || !ahead {
		return false, err
	}
	tree, err := turn.p.Repo.TreeOf(ctx, approved)
	return tree == mergedTree, err
}
