package workspaces

import (
	"context"
	"fmt"

	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/submissions"
	"github.com/tandem/tandem/internal/git"
	"github.com/tandem/tandem/todo"
)

// This file makes the commits that bring a workspace up to date. It touches no branch and none of the user's files.
//
// It merges, since that leaves alone the commits that were submitted, pushed or built on. It rebases only to drop
// commits of other work that has since taken another form.

// caughtUp is a workspace's branch as it would be.
type caughtUp struct {
	tip string
	// isNew says that the tip was made just now, and rebased that the workspace's commits were copied.
	isNew, rebased bool
	conflict       *syncConflict
}

type syncConflict struct {
	with  incoming
	files []string
	// tree is the merge with its conflicts marked.
	tree string
}

// catchUp takes in the lower work and then the base.
func catchUp(ctx context.Context, p *engine.Project, plan syncPlan) (caughtUp, error) {
	start := caughtUp{tip: plan.checkout.Head}
	if plan.lower.Tip == "" {
		return takeIn(ctx, p.Repo, plan, start, plan.base)
	}
	made, err := takeIn(ctx, p.Repo, plan, start, plan.lower)
	if err != nil || made.conflict != nil {
		return made, err
	}
	base := plan.base
	if made.rebased {
		base.Squashed, base.rewritten = "", false // those commits went with the lower work's
	}
	made, err = takeIn(ctx, p.Repo, plan, made, base)
	if err != nil || made.conflict != nil || plan.lower.rewritten {
		return made, err
	}
	// What the lower workspace has yet to submit would count as a change to work that is in review here.
	spoilt, err := spoilsSubmission(ctx, p, plan, made.tip)
	if err != nil || !spoilt {
		return made, err
	}
	return takeIn(ctx, p.Repo, plan, start, plan.base)
}

func spoilsSubmission(ctx context.Context, p *engine.Project, plan syncPlan, tip string) (bool, error) {
	return engine.Read(ctx, p, func(t *engine.Txn) (bool, error) {
		for _, issue := range plan.issues {
			if issue.Status != todo.InReview && !issue.Approved() {
				continue
			}
			stale, err := submissions.StaleAt(t, &issue, tip)
			if stale || err != nil {
				return stale, err
			}
		}
		return false, nil
	})
}

// takeIn adds one branch to what has been made so far.
func takeIn(ctx context.Context, repo *git.Repo, plan syncPlan, made caughtUp, from incoming) (caughtUp, error) {
	fork, err := repo.ForkPoint(ctx, made.tip, from.Tip)
	switch {
	case err != nil:
		return made, err
	case fork == from.Tip && !from.rewritten:
		return made, nil
	case fork == made.tip:
		return caughtUp{tip: from.Tip, rebased: made.rebased}, nil
	}
	merge, err := repo.Merge(ctx, from.Base, made.tip)
	if err != nil {
		return made, err
	}
	if len(merge.Conflicts) > 0 {
		made.conflict = &syncConflict{with: from, files: merge.Conflicts, tree: merge.Tree}
		return made, nil
	}
	if from.Squashed != "" && plan.mayRebase {
		tip, differing, err := rebase(ctx, repo, plan, made.tip, from, merge.Tree)
		switch {
		case err != nil:
			return made, err
		case len(differing) == 0:
			return caughtUp{tip: tip, isNew: tip != from.Tip, rebased: true}, nil
		case from.rewritten:
			made.conflict = &syncConflict{with: from, files: differing, tree: merge.Tree}
			return made, nil
		}
	}
	if fork == from.Tip {
		return made, nil
	}
	made.isNew = true
	made.tip, err = repo.CommitTree(ctx, merge.Tree, mergeMessage(from, plan.checkout), "", made.tip, from.Tip)
	return made, err
}

// rebase copies the workspace's own commits onto a branch. A rebase leaves out merges, and with them whatever was
// mended in one, so it lists the files that conflict or that come out otherwise than in the merged tree.
func rebase(
	ctx context.Context, repo *git.Repo, plan syncPlan, head string, onto incoming, merged string,
) (tip string, differing []string, err error) {
	fromBase, err := repo.ForkPoint(ctx, head, plan.base.Tip)
	if err != nil {
		return "", nil, err
	}
	tip, differing, err = repo.Replay(ctx, head, onto.Tip, onto.Squashed, plan.base.Tip)
	if err != nil || len(differing) > 0 {
		return "", differing, err
	}
	// The workspace may have had more of the base than the branch below it has.
	withBase, err := repo.Merge(ctx, git.Base{Tip: tip}, fromBase)
	if err != nil {
		return "", nil, err
	}
	differing, err = repo.ChangedFiles(ctx, merged, withBase.Tree)
	return tip, differing, err
}

func mergeMessage(from incoming, into engine.Checkout) string {
	return fmt.Sprintf("Merge %s into %s", from.name, into.Branch)
}
