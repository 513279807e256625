package landings

import (
	"context"
	"slices"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/git"
	"github.com/tandem/tandem/internal/rules/pullrequest"
)

// planPush asks the rule how the approved commit gets onto the request's branch.
func (pr *proposal) planPush(ctx context.Context) (push pullrequest.Push, err error) {
	if pr.branch.Name == "" {
		if err := pr.fetchBranch(ctx); err != nil {
			return push, err
		}
	}
	repo, id := pr.turn.p.Repo, pr.job.issue.ID
	branch := pullrequest.Branch{Approved: pr.job.issue.Submission.Commit, Tip: pr.branch.Tip}
	if branch.Tip != "" {
		fork, err := repo.ForkPoint(ctx, branch.Approved, branch.Tip)
		if err != nil {
			return push, err
		}
		branch.Behind, branch.Ahead = fork == branch.Tip, fork == branch.Approved
	}
	push = pr.job.request.PlanPush(branch)
	if push == pullrequest.Refuse {
		return push, fault.New(fault.Conflict, "%s has someone else's commits, which the work of %s would overwrite",
			pr.branch.Name, id).
			WithHint("the approval stands; to take them in: td reopen %s, td start %s, git merge %s, and submit it again",
				id, id, pr.branch.Name)
	}
	return push, nil
}

// push sets the request's branch to the approved commit. If someone has moved the branch since planPush, it fails.
func (pr *proposal) push(ctx context.Context, how pullrequest.Push) error {
	approved, before := pr.job.issue.Submission.Commit, pr.branch.Tip
	err := pr.remember(ctx, func(r *pullrequest.Record) {
		r.Shared = r.Shared || r.IsOthers(before)
		if !slices.Contains(r.Pushed, approved) {
			r.Pushed = append(r.Pushed, approved)
		}
	})
	if err != nil || how == pullrequest.Leave {
		return err
	}
	push := git.Push{To: pr.branch.RemoteRef, Commit: approved, Prompts: git.Prompts(pr.turn.opts.Prompt)}
	if how == pullrequest.Replace {
		push.Lease = &git.Lease{At: before}
	}
	pushErr := pr.turn.p.Repo.Push(ctx, push)
	if pushErr == nil {
		return nil
	}
	// Whatever git made of the failure, only the remote knows what became of the push.
	switch {
	case pr.fetchBranch(ctx) != nil || pr.branch.Tip == before:
		return keepsApproval(pushErr)
	case pr.branch.Tip == approved:
		return nil
	default:
		return errStartAgain
	}
}
