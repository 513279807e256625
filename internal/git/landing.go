package git

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/sys/lockfile"
	"github.com/tandem/tandem/internal/sys/process"
)

// ErrBranchMoved means that someone committed to a branch while a landing on it
// was being prepared.
var ErrBranchMoved = errors.New("the branch has moved")

// Move takes a branch forward to a commit that holds some piece of work.
type Move struct {
	Branch string `json:"branch"`
	From   string `json:"from"`
	To     string `json:"to"`
	// Work is the commit that was merged or squashed to make To, if there is just one.
	Work string `json:"work"`
}

// Lander is the right to land, which one process has at a time.
type Lander struct {
	// Finished is a move that a killed process made but may not have recorded.
	// It is reported to every Lander until one calls Recorded.
	Finished *Move

	repo   *Repo
	lock   *lockfile.Lock
	notify func(message string)
}

const landingLock = "td-landing.lock"

// Lander waits for its turn to land, and clears up after a landing that was killed.
// It calls notify with whatever the user should hear of besides the result.
func (r *Repo) Lander(ctx context.Context, notify func(message string)) (*Lander, error) {
	path := filepath.Join(r.CommonDir, landingLock)
	lock, err := lockfile.TryTake(path)
	if errors.Is(err, lockfile.ErrHeld) {
		notify("waiting for another landing to finish")
		lock, err = lockfile.Take(ctx, path)
	}
	if err != nil && ctx.Err() != nil {
		return nil, fault.New(fault.Failed, "interrupted while waiting for another landing, and nothing changed: %w", err)
	}
	if err != nil {
		return nil, r.writeFailed(err)
	}
	l := &Lander{repo: r, lock: lock, notify: notify}
	trialErr := r.removeAbandonedTrials(ctx)
	moveErr := l.recover(ctx)
	if err := errors.Join(trialErr, moveErr); err != nil {
		return nil, errors.Join(err, l.Close())
	}
	return l, nil
}

// Close lets the next landing begin.
func (l *Lander) Close() error { return l.lock.Release() }

// CanAdvance refuses a move that would disturb work in the branch's checkout.
func (l *Lander) CanAdvance(ctx context.Context, m Move) error {
	_, err := l.checkMove(ctx, m)
	return err
}

// Advance moves the branch, and with it the files of the worktree that has it
// checked out. The caller then records the landing, and calls Recorded.
func (l *Lander) Advance(ctx context.Context, m Move) error {
	inCheckout, err := l.checkMove(ctx, m)
	if err != nil {
		return err
	}
	kept, err := l.repo.keepSubmoduleCommits(ctx, l.repo.mainClone(), m.From, m.To)
	if err != nil {
		return err
	}
	// A linked worktree has its own clone of each submodule, which needs the commits too.
	if inCheckout != nil && inCheckout.checkout.ID != MainID {
		if _, err := l.repo.keepSubmoduleCommits(ctx, l.repo.cloneOf(inCheckout.checkout), m.From, m.To); err != nil {
			return err
		}
	}
	ctx = context.WithoutCancel(ctx) // From here on, an interrupt would only leave more to clear up.
	if err := l.move(ctx, m, inCheckout); err != nil {
		return err
	}
	l.warnIfUnpushed(ctx, kept)
	if inCheckout != nil {
		l.updateSubmodules(ctx, inCheckout)
	}
	return nil
}

// move either moves the branch, or leaves it and its checkout as they were.
func (l *Lander) move(ctx context.Context, m Move, inCheckout *checkoutMove) error {
	note, err := l.writeNote(m)
	if err != nil {
		return err
	}
	// Git is left to finish even if this process is killed. It holds the note's
	// lock until then, so the next landing waits for it.
	outliving := func(git command) command {
		git.prepare = func(cmd *exec.Cmd) { process.Outlive(cmd, note) }
		return git
	}
	if inCheckout == nil {
		err = outliving(l.repo.shared()).run(ctx, "update-ref", "-m", "td land", branchPrefix+m.Branch, m.To, m.From)
	} else {
		err = inCheckout.run(ctx, outliving(inCheckout.git()))
	}
	failure := errors.Join(err, note.Close())
	if crashed(failure) {
		failure = errors.Join(failure, l.waitForGit(ctx, m))
	}
	if inCheckout != nil && !inCheckout.holdsIndexLock() {
		// The script finished, or never began on the files, so there are none to put right.
		failure = errors.Join(failure, inCheckout.release())
		inCheckout = nil
	}
	moved, err := l.settle(ctx, m, inCheckout)
	if moved || err != nil {
		return err
	}
	if failure == nil {
		failure = ErrBranchMoved // Git moved the branch, and someone has reset it since.
	}
	if err := l.Recorded(); err != nil {
		return errors.Join(failure, err)
	}
	return l.explainFailedMove(ctx, m, failure)
}

func (l *Lander) explainFailedMove(ctx context.Context, m Move, cause error) error {
	tip, err := l.repo.BranchTip(ctx, m.Branch)
	lostRace := err == nil && tip != m.From
	if lostRace || errors.Is(cause, ErrBranchMoved) {
		return ErrBranchMoved
	}
	known := fault.From(cause)
	hint := cmp.Or(known.Hint, "the approval stands; remove the cause, then land again")
	return fault.New(known.Code, "could not move %s, which is as it was: %w", m.Branch, cause).WithHint("%s", hint)
}

// checkMove checks that the move starts from the branch's tip and touches nothing uncommitted.
// It returns what is to be done in the branch's checkout, or nil if it is checked out nowhere.
func (l *Lander) checkMove(ctx context.Context, m Move) (*checkoutMove, error) {
	// An earlier move of this turn may have failed and still have files to put back.
	if err := l.recover(ctx); err != nil {
		return nil, err
	}
	tip, err := l.repo.BranchTip(ctx, m.Branch)
	if err != nil {
		return nil, err
	}
	if tip != m.From {
		return nil, ErrBranchMoved
	}
	inCheckout, err := l.checkoutMove(ctx, m)
	if err != nil || inCheckout == nil {
		return nil, err
	}
	return inCheckout, inCheckout.requireReady(ctx)
}

// checkoutMove works out which files a move changes in the branch's checkout. It returns nil if there is none.
func (l *Lander) checkoutMove(ctx context.Context, m Move) (*checkoutMove, error) {
	checkout, err := l.checkoutOf(ctx, m.Branch)
	if err != nil || checkout.Root == "" {
		return nil, err
	}
	c := &checkoutMove{Move: m, repo: l.repo, checkout: checkout}
	// The commit of a killed landing may have been collected since.
	to, err := l.repo.revParse(ctx, Worktree{}, m.To)
	if err != nil || to == "" {
		return c, err
	}
	c.changes, err = l.repo.shared().treeChanges(ctx, m.From, m.To)
	return c, err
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
		on, err := l.repo.Branch(ctx, w)
		switch {
		case err != nil:
			return Worktree{}, err
		case on == branch && w.Missing:
			return Worktree{}, fault.New(fault.Conflict,
				"%s is checked out in a worktree that cannot be found from here", branch).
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
