package git

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/shell"
)

// ErrBranchMoved means that someone committed to a branch while a landing on it
// was being prepared.
var ErrBranchMoved = errors.New("the branch has moved")

// Move takes a branch forward to a commit that holds some piece of work.
type Move struct {
	Branch string `json:"branch"`
	From   string `json:"from"`
	To     string `json:"to"`
	// Work is the commit that was merged or squashed to make To.
	Work string `json:"work"`
}

// Lander is the right to land, which one process has at a time.
type Lander struct {
	// Finished is a move that a killed process made but may not have recorded.
	// It is reported to every Lander until one calls Recorded.
	Finished *Move

	repo *Repo
	lock *flock.Flock
}

// Lander waits for its turn to land, and clears up after a landing that was killed.
func (r *Repo) Lander(ctx context.Context) (*Lander, error) {
	lock, err := r.lock(ctx, "td-landing.lock")
	if err != nil {
		return nil, err
	}
	l := &Lander{repo: r, lock: lock}
	if err := errors.Join(l.removeTrial(ctx), l.recover(ctx)); err != nil {
		return nil, errors.Join(err, l.Close())
	}
	return l, nil
}

// Close lets the next landing begin.
func (l *Lander) Close() error { return l.lock.Unlock() }

// CanAdvance refuses a move that would disturb work in the branch's checkout.
func (l *Lander) CanAdvance(ctx context.Context, m Move) error {
	_, err := l.undisturbed(ctx, m)
	return err
}

// Advance moves the branch, and with it the files of the worktree that has it
// checked out. The caller then records the landing, and calls Recorded.
func (l *Lander) Advance(ctx context.Context, m Move) error {
	checkout, err := l.undisturbed(ctx, m)
	if err != nil {
		return err
	}
	note, err := l.writeNote(m)
	if err != nil {
		return err
	}
	// Git is left to finish even if this process is killed. It holds the note's
	// lock until then, so the next landing waits for it.
	ctx = context.WithoutCancel(ctx)
	git := l.repo.in(checkout).with("GIT_REFLOG_ACTION=td land").configured("maintenance.auto=false", "core.fsmonitor=false")
	git.prepare = func(cmd *exec.Cmd) { shell.Outlive(cmd, note) }
	if checkout.Root == "" {
		err = git.run(ctx, "update-ref", "-m", "td land", branchPrefix+m.Branch, m.To, m.From)
	} else {
		err = fastForward(ctx, git, m.To)
	}
	if err = errors.Join(err, note.Close()); err == nil {
		return nil
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && !exit.Exited() {
		err = errors.Join(err, l.outwaitGit(ctx, m)) // git crashed, and left its locks
	}
	if moved, settleErr := l.settle(ctx, m); moved || settleErr != nil {
		return settleErr
	}
	return errors.Join(err, l.Recorded())
}

func fastForward(ctx context.Context, git command, to string) error {
	// An editor's `git status` holds the index's lock for a moment at any time.
	const attempts, pause = 20, 100 * time.Millisecond
	for attempt := 1; ; attempt++ {
		err := git.run(ctx, "merge", "--quiet", "--ff-only", "--no-squash", "--no-autostash", "--no-overwrite-ignore", to)
		if err == nil || attempt == attempts || !strings.Contains(err.Error(), "index.lock") {
			return err
		}
		time.Sleep(pause)
	}
}

// undisturbed returns the branch's checkout, if it has one, provided that the
// move starts from the branch's tip and touches nothing uncommitted.
func (l *Lander) undisturbed(ctx context.Context, m Move) (Worktree, error) {
	if tip, err := l.repo.BranchTip(ctx, m.Branch); err != nil {
		return Worktree{}, err
	} else if tip != m.From {
		return Worktree{}, ErrBranchMoved
	}
	checkout, err := l.checkoutOf(ctx, m.Branch)
	if err != nil || checkout.Root == "" {
		return checkout, err
	}
	inTheWay, err := l.dirtyInMove(ctx, checkout, m)
	if err == nil && len(inTheWay) > 0 {
		err = fault.New(fault.UncommittedWork, "landing would overwrite uncommitted work in %s: %s", checkout.Root, strings.Join(inTheWay, ", ")).
			WithHint("commit or stash it there, then land again")
	}
	return checkout, err
}

// dirtyInMove lists the paths that the move changes and that are not as committed.
func (l *Lander) dirtyInMove(ctx context.Context, checkout Worktree, m Move) ([]string, error) {
	dirty, err := l.repo.DirtyFiles(ctx, checkout)
	if err != nil || len(dirty) == 0 {
		return nil, err
	}
	changed, err := l.repo.ChangedFiles(ctx, m.From, m.To)
	return clashing(dirty, changed), err
}

// checkoutOf finds the worktree that is on a branch, or returns the zero Worktree.
func (l *Lander) checkoutOf(ctx context.Context, branch string) (Worktree, error) {
	all, err := l.repo.Worktrees()
	if err != nil {
		return Worktree{}, err
	}
	for _, w := range all {
		if rebasing(w) == branch {
			return Worktree{}, fault.New(fault.Conflict, "%s is being rebased in %s", branch, w.Root).
				WithHint("finish or abort the rebase, then land again")
		}
		switch on, err := l.repo.Branch(ctx, w); {
		case err != nil:
			return Worktree{}, err
		case on == branch && w.Missing:
			return Worktree{}, fault.New(fault.Conflict, "%s is checked out in a worktree that cannot be found from here", branch).
				WithHint("land from that worktree, or if it was deleted: git worktree prune")
		case on == branch:
			return w, nil
		}
	}
	return Worktree{}, nil
}

// rebasing names the branch that w is in the middle of rebasing, if any.
func rebasing(w Worktree) string {
	for _, state := range []string{"rebase-merge", "rebase-apply"} {
		if ref, err := os.ReadFile(filepath.Join(w.GitDir, state, "head-name")); err == nil {
			return strings.TrimPrefix(strings.TrimSpace(string(ref)), branchPrefix)
		}
	}
	return ""
}
