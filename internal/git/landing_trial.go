package git

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/sys/lockfile"
)

// trialPrefix starts the name of a trial's worktree, and of the temporary directory around it.
const trialPrefix = "td-landing-check"

// trialLock is a file in a trial's git directory. A trial whose lock is free was left by a process that was killed.
const trialLock = "td-in-use"

// Trial is a temporary checkout of one commit. Worktrees leaves it out.
type Trial struct {
	Worktree
	// EmptySubmodules lists the submodules whose commits are nowhere on this machine.
	EmptySubmodules []string
}

// Try checks out commit and its submodules in a temporary worktree, away from anyone's files, and calls check
// with it. It fetches no submodule from its remote. Any number of trials may run at once.
func (r *Repo) Try(ctx context.Context, commit string, check func(Trial) error) (err error) {
	if err := r.removeAbandonedTrials(ctx); err != nil {
		return err
	}
	parent, err := os.MkdirTemp("", trialPrefix+"-")
	if err != nil {
		return err
	}
	id := filepath.Base(parent)
	var inUse *lockfile.Lock
	defer func() {
		_ = os.RemoveAll(parent) // a file that the check made undeletable says nothing of its result
		if inUse != nil {
			err = errors.Join(err, inUse.Release())
		}
		err = errors.Join(err, r.removeAbandonedTrials(ctx))
	}()
	err = r.withWorktreesLocked(ctx, func() (err error) {
		inUse, err = r.addTrial(ctx, filepath.Join(parent, id), commit)
		return err
	})
	if err != nil {
		return err
	}
	trial, err := r.fillTrial(ctx, id, commit)
	if err != nil {
		return err
	}
	return check(trial)
}

// TrialMerge makes a commit for [Repo.Try] from the tree of a merge. No ref names it.
func (r *Repo) TrialMerge(ctx context.Context, tree, base, work string) (string, error) {
	return r.shared().throwawayCommit(ctx, tree, base, work)
}

// forTrial makes a command check out every file, and run none of the user's hooks.
func (c command) forTrial() command {
	return c.configured("core.sparseCheckout=false", "core.hooksPath="+os.DevNull)
}

// addTrial registers a worktree, and takes its lock. The files come later, so that other trials need not wait for them.
func (r *Repo) addTrial(ctx context.Context, root, commit string) (*lockfile.Lock, error) {
	err := r.shared().forTrial().run(ctx, "worktree", "add", "--quiet", "--detach", "--no-checkout", "--", root, commit)
	if err != nil {
		return nil, err
	}
	return lockfile.TryTake(filepath.Join(r.CommonDir, "worktrees", filepath.Base(root), trialLock))
}

func (r *Repo) fillTrial(ctx context.Context, id, commit string) (Trial, error) {
	w, ok := r.Worktree(id)
	if !ok {
		return Trial{}, fault.New(fault.Git, "git made no worktree called %s", id)
	}
	if err := r.in(w).forTrial().run(ctx, "reset", "--quiet", "--hard", "--no-recurse-submodules"); err != nil {
		return Trial{}, err
	}
	clones, err := r.allClones()
	if err != nil {
		return Trial{}, err
	}
	empty, err := r.fillSubmodules(ctx, commit, w.Root, clones)
	return Trial{Worktree: w, EmptySubmodules: empty}, err
}

// isTrial looks at the directory around a worktree too, so that it never takes one of the user's for a trial.
func isTrial(w Worktree) bool {
	parent := filepath.Base(filepath.Dir(w.Root))
	return strings.HasPrefix(w.ID, trialPrefix) && strings.HasPrefix(parent, trialPrefix+"-")
}

// removeAbandonedTrials removes the trials that no process is using.
func (r *Repo) removeAbandonedTrials(ctx context.Context) error {
	entries, _ := os.ReadDir(filepath.Join(r.CommonDir, "worktrees")) // there is none until a worktree is added
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), trialPrefix) {
			continue
		}
		err := r.withWorktreesLocked(context.WithoutCancel(ctx), func() error { return r.removeIfAbandoned(entry.Name()) })
		if err != nil {
			return err
		}
	}
	return nil
}

// removeIfAbandoned deletes the files itself, since `git worktree remove` refuses a worktree that is half made.
func (r *Repo) removeIfAbandoned(id string) error {
	w, registered := r.Worktree(id)
	if registered && !isTrial(w) {
		return nil
	}
	gitDir := filepath.Join(r.CommonDir, "worktrees", id)
	lock, err := lockfile.TryTake(filepath.Join(gitDir, trialLock))
	if errors.Is(err, lockfile.ErrHeld) || errors.Is(err, os.ErrNotExist) {
		return nil
	}
	if err != nil {
		return r.writeFailed(err)
	}
	if registered {
		_ = os.RemoveAll(filepath.Dir(w.Root)) // what a check leaves in the temporary directory must not stop the next
	}
	return errors.Join(lock.Release(), os.RemoveAll(gitDir))
}
