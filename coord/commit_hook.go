package coord

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/git"
	"github.com/tandem/tandem/internal/precommit"
	"github.com/tandem/tandem/internal/text"
)

// CommitHook is git's pre-commit hook, after a change to it.
type CommitHook struct {
	Path      string `json:"path"`
	Installed bool   `json:"installed"`
	// Changed is false if it was so already.
	Changed bool `json:"changed"`
	// InWorktree says that the hook is one of the project's files, which other
	// worktrees get only when it is committed.
	InWorktree bool `json:"in_worktree"`
}

// SetCommitHook adds GuardStaged to git's pre-commit hook, beside whatever the user has there, or
// takes it out again. It needs a repository, but no store. Options.Notify is told of the worktrees in
// which the check does not run, and of a hook manager that will overwrite it.
func SetCommitHook(ctx context.Context, opts Options, installed bool) (CommitHook, error) {
	p, err := locate(opts)
	if err != nil {
		return CommitHook{}, err
	}
	if p.repo == nil {
		return CommitHook{}, fault.New(fault.Git, "%s is not in a git repository, so it has no pre-commit hook", p.dir)
	}
	here, err := p.hookOf(ctx, p.repo.Here)
	if err != nil {
		return CommitHook{}, err
	}
	result := CommitHook{Path: here.Home.Path, Installed: installed}
	result.InWorktree = p.repo.IsProjectFile(ctx, p.repo.Here, here.Home.Path)
	if installed {
		result.Changed, err = p.installGuard(ctx, here)
	} else {
		result.Changed, err = p.uninstallGuard(ctx, here)
	}
	return result, err
}

// worktreeHook is the pre-commit hook that git runs in one worktree. With a relative core.hooksPath,
// each worktree has its own.
type worktreeHook struct {
	precommit.Hook
	worktree git.Worktree
}

func (p *Project) hookOf(ctx context.Context, w git.Worktree) (worktreeHook, error) {
	dir, err := p.repo.HooksDir(ctx, w)
	return worktreeHook{precommit.Find(dir, w.Root), w}, err
}

// allHooks gives the hook of each worktree whose files are there.
func (p *Project) allHooks(ctx context.Context) ([]worktreeHook, error) {
	worktrees, err := p.repo.Worktrees()
	if err != nil {
		return nil, err
	}
	var hooks []worktreeHook
	for _, w := range worktrees {
		if w.Missing {
			continue
		}
		hook, err := p.hookOf(ctx, w)
		if err != nil {
			return nil, err
		}
		hooks = append(hooks, hook)
	}
	return hooks, nil
}

func (p *Project) installGuard(ctx context.Context, here worktreeHook) (changed bool, err error) {
	changed, err = here.Install()
	if err != nil {
		return false, err
	}
	if err := p.repo.SetGuardWanted(true); err != nil {
		return changed, err
	}
	hooks, err := p.allHooks(ctx)
	if err != nil {
		return changed, err
	}
	for _, hook := range hooks {
		extended, err := p.extendGuard(ctx, hook)
		if err != nil {
			p.notify(err.Error())
		}
		changed = changed || extended
	}
	p.notifyGuardGaps(guardGaps(hooks))
	return changed, nil
}

// extendGuard makes the check run in a worktree where it does not, if that changes no file that git
// would show as changed. It writes only to generated hooks: those in an ignored directory, such as
// husky's, and those that a hook manager has just overwritten.
func (p *Project) extendGuard(ctx context.Context, hook worktreeHook) (changed bool, err error) {
	if hook.Runs() {
		return false, nil
	}
	if hook.NeedsHuskyDirectory() && hook.worktree.Holds(hook.Entry.Path) {
		if err := hook.MakeHuskyDirectory(); err != nil {
			return false, err
		}
	}
	generated := hook.Overwriter() != "" || p.repo.Ignores(ctx, hook.worktree, hook.Entry.Path)
	if !generated || p.repo.IsProjectFile(ctx, hook.worktree, hook.Entry.Path) {
		return false, nil
	}
	return hook.Entry.Install()
}

func (p *Project) uninstallGuard(ctx context.Context, here worktreeHook) (changed bool, err error) {
	hooks, err := p.allHooks(ctx)
	if err != nil {
		return false, err
	}
	scripts := here.Scripts()
	for _, hook := range hooks {
		for _, script := range hook.Scripts() {
			// Another worktree's own files follow when the change is committed and merged.
			if !slices.Contains(scripts, script) && script.HasBlock() && !p.repo.IsProjectFile(ctx, hook.worktree, script.Path) {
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
		p.notify("your own hook or its settings still run: " + precommit.Command)
	}
	return changed, p.repo.SetGuardWanted(false)
}

// guardWanted reports whether the check is meant to run in this repository. The hooks are looked at
// too, since the check may have come with a commit, a global hook or an earlier version of Tandem.
func (p *Project) guardWanted(hooks ...worktreeHook) bool {
	return p.repo.GuardWanted() || slices.ContainsFunc(hooks, worktreeHook.WasInstalled)
}

// guardWorkspace sees to it that the check runs in a new worktree, or says why it does not.
func (p *Project) guardWorkspace(ctx context.Context, added git.Worktree) error {
	source, err := p.hookOf(ctx, p.source())
	if err != nil {
		return err
	}
	hook, err := p.hookOf(ctx, added)
	if err != nil || !p.guardWanted(source, hook) {
		return err
	}
	if _, err := p.extendGuard(ctx, hook); err != nil {
		p.notify(err.Error())
	}
	p.notifyGuardGaps(guardGaps([]worktreeHook{hook}))
	return nil
}

const guardCheck = "guard"

// guardGaps reports the worktrees in which commits go unchecked, and a manager that will make it so.
func guardGaps(hooks []worktreeHook) []Finding {
	var gaps []Finding
	unguarded := slices.DeleteFunc(slices.Clone(hooks), worktreeHook.Runs)
	if len(unguarded) > 0 {
		var roots []string
		for _, hook := range unguarded {
			roots = append(roots, hook.worktree.Root)
		}
		detail := "the pre-commit guard does not run in " + joinFirst(5, roots, ", ")
		gaps = append(gaps, Finding{Check: guardCheck, Health: HealthProblem, Detail: detail, Hint: unguarded[0].remedy()})
	}
	for _, hook := range hooks {
		if manager := hook.Overwriter(); manager != "" && hook.Runs() {
			detail := fmt.Sprintf("%s will drop the pre-commit guard when it next writes its hooks", manager)
			return append(gaps, Finding{Check: guardCheck, Health: HealthNotice, Detail: detail, Hint: hook.Advice()})
		}
	}
	return gaps
}

func (h worktreeHook) remedy() string {
	switch {
	case h.Home.HasBlock(): // the line is there, but git does not get to it
		return "run td guard --install there"
	case h.worktree.Holds(h.Home.Path):
		return "commit the guarded hook and merge it there, run td guard --install there, or " + h.Advice()
	default:
		return "run td guard --install, or " + h.Advice()
	}
}

func (p *Project) notifyGuardGaps(gaps []Finding) {
	for _, gap := range gaps {
		p.notify(fmt.Sprintf("%s; %s", gap.Detail, gap.Hint))
	}
}

// checkGuard has nothing to say in a repository that does not use the guard.
func (p *Project) checkGuard(ctx context.Context) []Finding {
	if p.repo == nil {
		return nil
	}
	hooks, err := p.allHooks(ctx)
	switch {
	case !p.guardWanted(hooks...):
		return nil
	case err != nil:
		return []Finding{failed(guardCheck, err)}
	}
	if gaps := guardGaps(hooks); len(gaps) > 0 {
		return gaps
	}
	return []Finding{finding(guardCheck, HealthOK, "commits are checked in %s", text.Count(len(hooks), "worktree"))}
}
