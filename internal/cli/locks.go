package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem/coord"
)

func (a *app) lockCommand() *cobra.Command {
	var req coord.Lock
	cmd := &cobra.Command{
		Use:     "lock PATTERN...",
		Short:   "Keep other sessions off files, directories or globs",
		Args:    cobra.MinimumNArgs(1),
		Example: "  td lock src/auth/ 'docs/*.md'\n  td lock --wait=2m go.mod",
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, args []string) error {
			if err := checkStrayDuration(req.Wait, args); err != nil {
				return err
			}
			req.Patterns = args
			ctx, stop := whileParentLives(ctx)
			defer stop()
			locks, err := project.Locks().Lock(ctx, req)
			return a.emitLockChange("LOCKED", locks, err)
		}),
	}
	cmd.Flags().StringVar(&req.Issue, "issue", "",
		"the `id` of the issue that the locks are for (default: the one you are working on)")
	cmd.Flags().BoolVar(&req.Shared, "shared", false, "let other sessions take shared locks on them too")
	waitFlag(cmd, &req.Wait, "wait for other sessions' locks to end")
	return cmd
}

func (a *app) unlockCommand() *cobra.Command {
	var req coord.Unlock
	cmd := &cobra.Command{
		Use:   "unlock [PATTERN...]",
		Short: "Release the locks that you name, or all of yours",
		Args:  cobra.ArbitraryArgs,
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, args []string) error {
			req.Patterns = args
			if err := a.resolveTexts(ctx, &req.Reason); err != nil {
				return err
			}
			locks, err := project.Locks().Unlock(ctx, req)
			return a.emitLockChange("UNLOCKED", locks, err)
		}),
	}
	cmd.Flags().StringVar(&req.Issue, "issue", "", "only the locks of the issue with this `id`")
	cmd.Flags().BoolVar(&req.Take, "take", false,
		"break other sessions' locks; needs --reason, and the holders are told")
	cmd.Flags().StringVarP(&req.Reason, "reason", "m", "", "why"+orFileOrStdin)
	ignoreFlags(cmd, "all")
	return cmd
}

// locksShown is how many lines a list of locks takes before it is cut.
const locksShown = 50

// emitLockChange prints the locks that were taken or released, each after the word did.
func (a *app) emitLockChange(did string, locks []coord.LockInfo, err error) error {
	if err != nil {
		return err
	}
	return emit(a, locks, func(p *page) {
		shown, rest := cutToLimit(locks, locksShown)
		for _, lock := range shown {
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
		} else if rest > 0 {
			p.styledLine(faint, "and %d more", rest)
		}
	})
}

func (a *app) locksCommand() *cobra.Command {
	var all bool
	cmd := &cobra.Command{
		Use:   "locks",
		Short: "List who has locked what, and who waits for it",
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, _ []string) error {
			locks, err := project.Locks().List(ctx, all)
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
		holder := string(lock.Agent)
		if lock.Current {
			holder = "you"
		}
		state := spaced(lock.State)
		if lock.Shared {
			state += ", shared"
		}
		rows[i] = []cell{
			{string(lock.Pattern), bold}, {state, yellow}, {string(lock.Issue), blue},
			{string(lock.Session) + " (" + holder + ")", plain}, {ago(lock.At), faint},
			{cmp.Or(lock.Worktree, lock.Elsewhere), faint},
		}
	}
	p.table("", rows)
	for _, lock := range shown {
		if lock.Queue == nil {
			continue
		}
		for _, waiter := range *lock.Queue {
			p.line("%s is waiting for %s, since %s", waiter.Name, lock.Pattern, ago(waiter.Since))
		}
	}
	if len(locks) == 0 {
		p.line("Nothing is locked")
	} else if rest := len(locks) - len(shown); rest > 0 {
		p.styledLine(faint, "and %d more (all of them: --all)", rest)
	}
}
