package git

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/sys/disk"
)

// trialID is the worktree in which a landing is checked. Worktrees leaves it out.
const trialID = "td-landing-check"

// Trial is a temporary checkout of one commit.
type Trial struct {
	Worktree
	// EmptySubmodules lists the submodules whose commits are nowhere on this machine.
	EmptySubmodules []string
}

// Try checks out commit and its submodules in a temporary worktree, away from
// anyone's files, and calls check with it. It fetches no submodule from its remote.
func (l *Lander) Try(ctx context.Context, commit string, check func(Trial) error) (err error) {
	parent, err := os.MkdirTemp("", trialID+"-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, l.removeTrial(ctx), os.RemoveAll(parent)) }()
	git := l.repo.shared().configured("core.sparseCheckout=false", "core.hooksPath="+os.DevNull)
	err = l.repo.withWorktreesLocked(ctx, func() error {
		return git.run(ctx, "worktree", "add", "--quiet", "--detach", "--", filepath.Join(parent, trialID), commit)
	})
	if err != nil {
		return err
	}
	trial, ok := l.repo.Worktree(trialID)
	if !ok {
		return fault.New(fault.Git, "git made no worktree in %s", parent)
	}
	clones, err := l.repo.allClones()
	if err != nil {
		return err
	}
	empty, err := l.repo.fillSubmodules(ctx, commit, trial.Root, clones)
	if err != nil {
		return err
	}
	return check(Trial{Worktree: trial, EmptySubmodules: empty})
}

// removeTrial deletes the files itself, since `git worktree remove` refuses a
// worktree that is half made.
func (l *Lander) removeTrial(ctx context.Context) error {
	gitDir := filepath.Join(l.repo.CommonDir, "worktrees", trialID)
	if !disk.Exists(gitDir) {
		return nil
	}
	if trial, ok := l.repo.Worktree(trialID); ok {
		parent := filepath.Dir(trial.Root)
		if !strings.HasPrefix(filepath.Base(parent), trialID+"-") {
			return fault.New(fault.Conflict, "the worktree at %s has the name that landing keeps for its checks", trial.Root).
				WithHint("remove it with `git worktree remove`")
		}
		_ = os.RemoveAll(parent) // what a check leaves in the temporary directory must not stop landings
	}
	return l.repo.withWorktreesLocked(context.WithoutCancel(ctx), func() error { return os.RemoveAll(gitDir) })
}
