package commithook

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/git"
	"github.com/tandem/tandem/internal/git/precommit"
	"github.com/tandem/tandem/internal/lists"
)

// SetCommitHook installs or uninstalls the guard, in this worktree's hook and in every
// other worktree's where that changes no tracked file.
func SetCommitHook(ctx context.Context, opts api.Options, installed bool) (api.CommitHook, error) {
	p, err := engine.Locate(opts)
	if err != nil {
		return api.CommitHook{}, err
	}
	if p.Repo == nil {
		return api.CommitHook{}, fault.New(fault.Git, "%s is not in a git repository, so it has no pre-commit hook", p.Dir)
	}
	here, err := hookOf(ctx, p, p.Repo.Here)
	if err != nil {
		return api.CommitHook{}, err
	}
	result := api.CommitHook{Path: here.Home.Path, Installed: installed}
	result.InWorktree = p.Repo.IsProjectFile(ctx, p.Repo.Here, here.Home.Path)
	if installed {
		result.Changed, err = installGuard(ctx, p, here)
	} else {
		result.Changed, err = uninstallGuard(ctx, p, here)
	}
	return result, err
}

// WorktreeHook is the pre-commit hook that git runs in one worktree. With a relative core.hooksPath,
// each worktree has its own.
type WorktreeHook struct {
	precommit.Hook
	worktree git.Worktree
}

func hookOf(ctx context.Context, p *engine.Project, w git.Worktree) (WorktreeHook, error) {
	dir, err := p.Repo.HooksDir(ctx, w)
	return WorktreeHook{precommit.Find(dir, w.Root), w}, err
}

// AllHooks gives the hook of each worktree whose files are there.
func AllHooks(ctx context.Context, p *engine.Project) ([]WorktreeHook, error) {
	worktrees, err := p.Repo.Worktrees()
	if err != nil {
		return nil, err
	}
	var hooks []WorktreeHook
	for _, w := range worktrees {
		if w.Missing {
			continue
		}
		hook, err := hookOf(ctx, p, w)
		if err != nil {
			return nil, err
		}
		hooks = append(hooks, hook)
	}
	return hooks, nil
}

func installGuard(ctx context.Context, p *engine.Project, here WorktreeHook) (changed bool, err error) {
	changed, err = here.Install()
	if err != nil {
		return false, err
	}
	if err := p.Repo.SetGuardWanted(true); err != nil {
		return changed, err
	}
	hooks, err := AllHooks(ctx, p)
	if err != nil {
		return changed, err
	}
	for _, hook := range hooks {
		extended, err := extendGuard(ctx, p, hook)
		if err != nil {
			p.Notify(err.Error())
		}
		changed = changed || extended
	}
	notifyGuardGaps(p, GuardGaps(hooks))
	return changed, nil
}

// extendGuard makes the check run in a worktree where it does not, if that changes no file that git
// would show as changed. It writes only to generated hooks: those in an ignored directory, such as
// husky's, and those that a hook manager has just overwritten.
func extendGuard(ctx context.Context, p *engine.Project, hook WorktreeHook) (changed bool, err error) {
	if hook.Runs() {
		return false, nil
	}
	if hook.NeedsHuskyDirectory() && hook.worktree.Holds(hook.Entry.Path) {
		if err := hook.MakeHuskyDirectory(); err != nil {
			return false, err
		}
	}
	generated := hook.Overwriter() != "" || p.Repo.Ignores(ctx, hook.worktree, hook.Entry.Path)
	if !generated || p.Repo.IsProjectFile(ctx, hook.worktree, hook.Entry.Path) {
		return false, nil
	}
	return hook.Entry.Install()
}

func uninstallGuard(ctx context.Context, p *engine.Project, here WorktreeHook) (changed bool, err error) {
	hooks, err := AllHooks(ctx, p)
	if err != nil {
		return false, err
	}
	scripts := here.Scripts()
	for _, hook := range hooks {
		for _, script := range hook.Scripts() {
			if slices.Contains(scripts, script) || !script.HasBlock() {
				continue
			}
			// A tracked hook in another worktree changes when this one's change is merged there.
			if !p.Repo.IsProjectFile(ctx, hook.worktree, script.Path) {
				scripts = append(scripts, script)
			}
		}
	}
	for _, script := range scripts {
		removed, failure := script.Uninstall()
		changed = changed || removed
		err = errors.Join(err, failure)
	}
	if err != nil {
		return changed, err
	}
	if here.Runs() {
		p.Notify("your own hook or its settings still run: " + precommit.Command)
	}
	return changed, p.Repo.SetGuardWanted(false)
}

// GuardWanted reports whether the check is meant to run in this repository. The hooks are looked at
// too, since the check may have come with a commit, a global hook or an earlier version of Tandem.
func GuardWanted(p *engine.Project, hooks ...WorktreeHook) bool {
	return p.Repo.GuardWanted() || slices.ContainsFunc(hooks, WorktreeHook.WasInstalled)
}

// GuardWorkspace sees to it that the check runs in a new worktree, or says why it does not.
func GuardWorkspace(ctx context.Context, p *engine.Project, added git.Worktree) error {
	source, err := hookOf(ctx, p, p.CopySource())
	if err != nil {
		return err
	}
	hook, err := hookOf(ctx, p, added)
	if err != nil || !GuardWanted(p, source, hook) {
		return err
	}
	if _, err := extendGuard(ctx, p, hook); err != nil {
		p.Notify(err.Error())
	}
	notifyGuardGaps(p, GuardGaps([]WorktreeHook{hook}))
	return nil
}

// GuardCheck names the doctor's check of the guard.
const GuardCheck = "guard"

// GuardGaps reports the worktrees in which commits go unchecked, and a manager that will make it so.
func GuardGaps(hooks []WorktreeHook) []api.Finding {
	var gaps []api.Finding
	unguarded := slices.DeleteFunc(slices.Clone(hooks), WorktreeHook.Runs)
	if len(unguarded) > 0 {
		var roots []string
		for _, hook := range unguarded {
			roots = append(roots, hook.worktree.Root)
		}
		detail := "the pre-commit guard does not run in " + lists.JoinFirst(5, roots, ", ")
		hint := unguarded[0].remedy()
		gaps = append(gaps, api.Finding{Check: GuardCheck, Health: api.HealthProblem, Detail: detail, Hint: hint})
	}
	for _, hook := range hooks {
		if manager := hook.Overwriter(); manager != "" && hook.Runs() {
			detail := fmt.Sprintf("%s will drop the pre-commit guard when it next writes its hooks", manager)
			return append(gaps, api.Finding{Check: GuardCheck, Health: api.HealthNotice, Detail: detail, Hint: hook.Advice()})
		}
	}
	return gaps
}

func (h WorktreeHook) remedy() string {
	switch {
	case h.Home.HasBlock(): // the line is there, but git does not get to it
		return "run td guard --install there"
	case h.worktree.Holds(h.Home.Path):
		return "commit the guarded hook and merge it there, run td guard --install there, or " + h.Advice()
	default:
		return "run td guard --install, or " + h.Advice()
	}
}

func notifyGuardGaps(p *engine.Project, gaps []api.Finding) {
	for _, gap := range gaps {
		p.Notify(fmt.Sprintf("%s; %s", gap.Detail, gap.Hint))
	}
}
