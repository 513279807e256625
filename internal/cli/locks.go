package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/workspace"
)

func (a *app) lockCommand() *cobra.Command {
	var req coord.Lock
	cmd := &cobra.Command{
		Use: "lock PATTERN...", Short: "Keep other sessions off files, directories or globs", Args: cobra.MinimumNArgs(1),
		Example: "  td lock src/auth/ 'docs/*.md'\n  td lock --wait=2m go.mod",
		RunE: a.inProject(func(ctx context.Context, p *coord.Project, args []string) error {
			if err := strayDuration(req.Wait, args); err != nil {
				return err
			}
			req.Patterns = args
			ctx, stop := whileParentLives(ctx)
			defer stop()
			locks, err := p.Locks().Lock(ctx, req)
			return a.emitLockChange("LOCKED", locks, err)
		}),
	}
	cmd.Flags().StringVar(&req.Issue, "issue", "", "the `id` of the issue that the locks are for (default: the one you are working on)")
	cmd.Flags().BoolVar(&req.Shared, "shared", false, "let other sessions take shared locks on them too")
	waitFlag(cmd, &req.Wait, "wait for other sessions' locks to end")
	return cmd
}

func (a *app) unlockCommand() *cobra.Command {
	var req coord.Unlock
	cmd := &cobra.Command{
		Use: "unlock [PATTERN...]", Short: "Release the locks that you name, or all of yours", Args: cobra.ArbitraryArgs,
		RunE: a.inProject(func(ctx context.Context, p *coord.Project, args []string) error {
			req.Patterns = args
			if err := a.expand(ctx, &req.Reason); err != nil {
				return err
			}
			locks, err := p.Locks().Unlock(ctx, req)
			return a.emitLockChange("UNLOCKED", locks, err)
		}),
	}
	cmd.Flags().StringVar(&req.Issue, "issue", "", "only the locks of the issue with this `id`")
	cmd.Flags().BoolVar(&req.Take, "take", false, "break other sessions' locks; needs --reason, and the holders are told")
	cmd.Flags().StringVarP(&req.Reason, "reason", "m", "", "why"+fromElsewhere)
	tolerate(cmd, "all")
	return cmd
}

// locksShown is how many lines a list of locks takes before it is cut.
const locksShown = 50

func (a *app) emitLockChange(did string, locks []coord.LockInfo, err error) error {
	if err != nil {
		return err
	}
	return emit(a, locks, func(p *page) {
		for _, lock := range locks[:min(len(locks), locksShown)] {
			line := did + " " + string(lock.Pattern)
			if lock.Shared {
				line += " (shared)"
			}
			if lock.Issue != "" {
				line += " for " + string(lock.Issue)
			}
			if !lock.Current {
				line += ", taken from " + string(lock.Session)
			}
			p.line("%s", line)
		}
		if len(locks) == 0 {
			p.line("You hold no such lock")
		} else if rest := len(locks) - locksShown; rest > 0 {
			p.toned(faint, "and %d more", rest)
		}
	})
}

func (a *app) locksCommand() *cobra.Command {
	var all bool
	cmd := &cobra.Command{
		Use: "locks", Short: "List who has locked what",
		RunE: a.inProject(func(ctx context.Context, p *coord.Project, _ []string) error {
			locks, err := p.Locks().List(ctx, all)
			if err != nil {
				return err
			}
			return emit(a, locks, func(p *page) { p.locks(locks, all) })
		}),
	}
	cmd.Flags().BoolVarP(&all, "all", "a", false, "list every lock, even those of stale sessions, which stop nobody")
	return cmd
}

func (p *page) locks(locks []coord.LockInfo, all bool) {
	shown := locks
	if !all {
		shown = locks[:min(len(locks), locksShown)]
	}
	rows := make([][]cell, len(shown))
	for i, lock := range shown {
		holder, state := string(lock.Agent), strings.ReplaceAll(string(lock.State), "_", " ")
		if lock.Current {
			holder = "you"
		}
		if lock.Shared {
			state += ", shared"
		}
		rows[i] = []cell{
			{string(lock.Pattern), bold}, {state, yellow}, {string(lock.Issue), blue},
			{string(lock.Session) + " (" + holder + ")", plain}, {ago(lock.At), faint}, {lock.Worktree, faint},
		}
	}
	if p.table("", rows); len(locks) == 0 {
		p.line("Nothing is locked")
	} else if rest := len(locks) - len(shown); rest > 0 {
		p.toned(faint, "and %d more (all of them: --all)", rest)
	}
}

func (a *app) guardCommand() *cobra.Command {
	var staged, install, uninstall bool
	cmd := &cobra.Command{
		Use: "guard [PATH...]", Short: "Exit 1 if another session has locked one of these files", Args: cobra.ArbitraryArgs,
		RunE: func(cmd *cobra.Command, args []string) error {
			chosen := 0
			for _, given := range []bool{len(args) > 0, staged, install, uninstall} {
				if given {
					chosen++
				}
			}
			switch {
			case chosen != 1:
				return usageError(cmd, "give paths, or one of --staged, --install and --uninstall")
			case install || uninstall:
				return a.emitCommitHook(coord.SetCommitHook(cmd.Context(), a.options(), install))
			default:
				return a.guard(cmd.Context(), args)
			}
		},
	}
	cmd.Flags().BoolVar(&staged, "staged", false, "check the files of the next commit")
	cmd.Flags().BoolVar(&install, "install", false, "add that check to git's pre-commit hook, beside your own")
	cmd.Flags().BoolVar(&uninstall, "uninstall", false, "remove that check from the hook")
	return cmd
}

// guard takes no paths to mean the staged files.
func (a *app) guard(ctx context.Context, paths []string) error {
	obstacles := []coord.Obstacle{}
	p, err := coord.Open(a.options())
	switch {
	case fault.Is(err, fault.NotInitialized):
		// A global hook runs in every repository, and one with no store has no locks.
		err = nil
	case err != nil:
	case len(paths) == 0:
		obstacles, err = p.Locks().GuardStaged(ctx)
	default:
		obstacles, err = p.Locks().Guard(ctx, paths)
	}
	if err != nil && len(paths) == 0 {
		return fault.New(fault.From(err).Code, "cannot check the commit for locked files: %w", err).
			WithHint("find the cause with: td doctor; or commit unchecked with: git commit --no-verify")
	} else if err != nil {
		return err
	}
	if err := coord.Refusal(obstacles); err != nil {
		return err
	}
	return emit(a, obstacles, func(*page) {})
}

func (a *app) emitCommitHook(state coord.CommitHook, err error) error {
	if err != nil {
		return err
	}
	return emit(a, state, func(p *page) {
		line := "UNINSTALLED " + state.Path
		if state.Installed {
			line = "INSTALLED " + state.Path
		}
		if !state.Changed {
			line += " (already so)"
		}
		if p.line("%s", line); state.Changed && state.InWorktree {
			p.line("That file is in the worktree: commit it, so that the other worktrees follow")
		}
	})
}

// patternList is optionalList for patterns, whose braces may have commas of their own.
func patternList(into **[]string) value {
	return value{"pattern", func(s string) error {
		if *into == nil {
			*into = new([]string)
		}
		**into = append(**into, workspace.SplitPatterns(s)...)
		return nil
	}}
}
