package git

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/tandem/tandem/internal/fault"
)

// noteName is the file, in the git directory, that says which move is under way. It is written before the
// branch moves and removed once the landing is in the log, so one that is found belongs to a killed landing.
const noteName = "td-landing.json"

func (l *Lander) notePath() string { return filepath.Join(l.repo.CommonDir, noteName) }

func (l *Lander) writeNote(m Move) (*os.File, error) {
	note, err := os.Create(l.notePath())
	if err != nil {
		return nil, l.repo.writeFailed(err)
	}
	if err := errors.Join(json.NewEncoder(note).Encode(m), note.Sync()); err != nil {
		return nil, errors.Join(err, note.Close())
	}
	return note, nil
}

// Recorded says that the latest move is in the log, and needs no recovery.
func (l *Lander) Recorded() error {
	l.Finished = nil
	return os.RemoveAll(l.notePath())
}

// recover finds out how the move of a killed landing ended, and undoes one that
// got no further than the checkout's files.
func (l *Lander) recover(ctx context.Context) error {
	content, err := os.ReadFile(l.notePath())
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	var m Move
	if err := json.Unmarshal(content, &m); err != nil {
		return l.Recorded() // The landing was killed as it wrote the note, before anything moved.
	}
	if err := l.waitForGit(ctx, m); err != nil {
		return err
	}
	inCheckout, err := l.checkoutMove(ctx, m)
	if err != nil {
		// A rebase in the checkout, say, must not keep a finished move out of the log.
		if moved, _ := l.moved(ctx, m); !moved {
			return err
		}
		inCheckout = nil
	}
	moved, err := l.settle(ctx, m, inCheckout)
	if err != nil {
		return err
	}
	if !moved {
		return l.Recorded()
	}
	l.Finished = &m
	return nil
}

// moved reports whether the move's new commit is on its branch.
func (l *Lander) moved(ctx context.Context, m Move) (bool, error) {
	tip, err := l.repo.BranchTip(ctx, m.Branch)
	if err != nil || tip == "" || tip == m.From {
		return false, err
	}
	// A commit that never got onto the branch may have been collected since.
	known, err := l.repo.HasCommit(ctx, m.To)
	if err != nil || !known {
		return false, err
	}
	return l.repo.IsAncestor(ctx, m.To, tip)
}

// waitForGit waits for the git that a killed landing started, which holds the note's lock until it ends.
// If that git was killed too, the lock files that it left are removed.
func (l *Lander) waitForGit(ctx context.Context, m Move) error {
	lock, err := l.repo.lock(ctx, noteName)
	if err != nil {
		return err
	}
	note, err := os.Stat(l.notePath())
	if err := errors.Join(err, lock.Release()); err != nil {
		return err
	}
	moved, err := l.moved(ctx, m)
	if err != nil || moved {
		return err
	}
	for _, path := range l.locksOfMove(ctx, m) {
		if !isAbandonedLock(path, note.ModTime()) {
			continue
		}
		if err := os.Remove(path); err != nil {
			return err
		}
	}
	return nil
}

// isAbandonedLock reports whether one of git's lock files was made just after a move began, and is still
// there after a pause in which a running git would have removed it.
func isAbandonedLock(path string, moveBegan time.Time) bool {
	const justAfter, pause = 5 * time.Second, time.Second
	first, err := os.Stat(path)
	if err != nil {
		return false
	}
	delay := first.ModTime().Sub(moveBegan)
	if delay < 0 || delay > justAfter {
		return false
	}
	time.Sleep(pause)
	again, err := os.Stat(path)
	return err == nil && again.ModTime().Equal(first.ModTime())
}

// locksOfMove lists the lock files that a killed move may have left.
func (l *Lander) locksOfMove(ctx context.Context, m Move) []string {
	locks := []string{filepath.Join(l.repo.CommonDir, branchPrefix+m.Branch+".lock")}
	checkout, err := l.checkoutOf(ctx, m.Branch)
	if err != nil || checkout.Root == "" {
		return locks
	}
	locks = append(locks, filepath.Join(checkout.GitDir, "HEAD.lock"), filepath.Join(checkout.GitDir, "ORIG_HEAD.lock"))
	// An index.lock with content either has the move's mark, and stays until the files
	// are put right, or belongs to a person's `git commit -a` that waits for its editor.
	index := indexLock(checkout)
	if info, err := os.Stat(index); err == nil && info.Size() == 0 {
		locks = append(locks, index)
	}
	return locks
}

// settle reports whether the branch moved, and makes its checkout, if it has one,
// agree: the move is finished there, or undone.
func (l *Lander) settle(ctx context.Context, m Move, inCheckout *checkoutMove) (moved bool, err error) {
	moved, err = l.moved(ctx, m)
	if err != nil || inCheckout == nil {
		return moved, err
	}
	if moved {
		err = inCheckout.finish(ctx)
	} else {
		err = inCheckout.undo(ctx)
	}
	if err != nil {
		// The note and any lock stay, so that nobody commits half of a landing.
		return moved, fault.New(fault.Git, "a landing was cut short, and the files in %s cannot be put right: %w",
			inCheckout.checkout.Root, err).WithHint("commit nothing there; remove the cause, then run: td land --all")
	}
	return moved, inCheckout.release()
}
