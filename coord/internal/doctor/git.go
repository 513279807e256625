package doctor

import (
	"context"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/commithook"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/text"
)

// checkGit checks that git is new enough, and that it can work in every worktree.
func checkGit(ctx context.Context, p *engine.Project) api.Finding {
	const check checkName = "git"
	const upgrade = "install git 2.38 or later"
	if p.Repo == nil {
		f := check.notice("not a git repository, so there are no workspaces, and approvals name no commit")
		return withHint(f, "git init")
	}
	version, canMerge, err := p.Repo.Version(ctx)
	if err != nil {
		return withHint(check.failed(err), upgrade)
	}
	if !canMerge {
		return withHint(check.problem("version %s cannot forecast conflicts or land work", version), upgrade)
	}
	worktrees, _ := p.Repo.Worktrees() // checkWorktrees reports a failure to list them
	for _, w := range worktrees {
		if w.Missing {
			continue
		}
		if err := p.Repo.CheckAccess(ctx, w); err != nil {
			return check.failed(err)
		}
	}
	return check.ok("version %s", version)
}

// checkGuard checks that the pre-commit hook is in place in every worktree, if the repository uses it at all.
func checkGuard(ctx context.Context, p *engine.Project) []api.Finding {
	const check checkName = commithook.GuardCheck
	if p.Repo == nil {
		return nil
	}
	hooks, err := commithook.AllHooks(ctx, p)
	if !commithook.GuardWanted(p, hooks...) {
		return nil
	}
	if err != nil {
		return []api.Finding{check.failed(err)}
	}
	if gaps := commithook.GuardGaps(hooks); len(gaps) > 0 {
		return gaps
	}
	return []api.Finding{check.ok("commits are checked in %s", text.Count(len(hooks), "worktree"))}
}
