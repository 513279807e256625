package landings

import (
	"context"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/git"
	"github.com/tandem/tandem/internal/rules/pullrequest"
)

// planPush finds how the request's branch stands, and fails if the rule will not have the approved commit put there.
func (pr *proposal) planPush(ctx context.Context) (branch pullrequest.Branch, err error) {
	if pr.branch.Name == "" {
		if err := pr.fetchBranch(ctx); err != nil {
			return branch, err
		}
	}
	repo, id := pr.turn.p.Repo, pr.job.issue.ID
	branch = pullrequest.Branch{Approved: pr.job.issue.Submission.Commit, Tip: pr.branch.Tip}
	if branch.Tip != "" {
		fork, err := repo.ForkPoint(ctx, branch.Approved, branch.Tip)
		if err != nil {
			return branch, err
		}
		branch.Behind, branch.Ahead = fork == branch.Tip, fork == branch.Approved
	}
	if branch.Behind {
		pr.job.othersBranch = "" // the work has taken them in
	}
	if pr.job.request.PlanPush(branch) == pullrequest.Refuse {
		return branch, fault.New(fault.Conflict, "%s has someone else's commits, which the work of %s would overwrite",
			pr.branch.Name, id).
			WithHint("the approval stands; to take them in: td reopen %s, td start %s, git merge %s, and submit it again",
				id, id, pr.branch.Name)
	}
	return branch, nil
}

// push sets the request's branch to the approved commit. If someone has moved the branch since planPush, it fails.
func (pr *proposal) push(ctx context.Context, branch pullrequest.Branch) error {
	approved, before, how := branch.Approved, branch.Tip, pr.job.request.PlanPush(branch)
	err := pr.remember(ctx, func(r *pullrequest.Record) { r.NotePush(branch) })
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
