package git

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// noteName is the file that says which move is under way.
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

// Recorded says that the latest move is on the record, and needs no recovery.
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
	} else if err != nil {
		return err
	}
	var m Move
	if json.Unmarshal(content, &m) != nil {
		return l.Recorded() // killed while writing the note, before anything moved
	}
	moved, err := l.moved(ctx, m)
	if err == nil && !moved {
		if err = l.outwaitGit(ctx, m); err == nil {
			moved, err = l.settle(ctx, m)
		}
	}
	switch {
	case err != nil:
		return err
	case moved:
		l.Finished = &m
		return nil
	default:
		return l.Recorded()
	}
}

func (l *Lander) moved(ctx context.Context, m Move) (bool, error) {
	tip, err := l.repo.BranchTip(ctx, m.Branch)
	if err != nil || tip == "" || tip == m.From {
		return false, err
	}
	// A commit that never got onto the branch may have been collected since.
	if to, err := l.repo.revParse(ctx, Worktree{}, m.To); err != nil || to == "" {
		return false, err
	}
	return l.repo.IsAncestor(ctx, m.To, tip)
}

// outwaitGit waits for the killed landing's git to end. If that was killed too,
// it left lock files, known by having been made in the moment after the note.
func (l *Lander) outwaitGit(ctx context.Context, m Move) error {
	lock, err := l.repo.lock(ctx, noteName)
	if err != nil {
		return err
	}
	note, err := lock.Stat()
	if err = errors.Join(err, lock.Unlock()); err != nil {
		return err
	}
	locks := []string{filepath.Join(l.repo.CommonDir, branchPrefix+m.Branch+".lock")}
	if checkout, err := l.checkoutOf(ctx, m.Branch); err == nil && checkout.Root != "" {
		for _, name := range []string{"index.lock", "HEAD.lock", "ORIG_HEAD.lock"} {
			locks = append(locks, filepath.Join(checkout.GitDir, name))
		}
	}
	const moment, grace = 5 * time.Second, time.Second
	for _, path := range locks {
		first, err := os.Stat(path)
		if err != nil || first.ModTime().Before(note.ModTime()) || first.ModTime().After(note.ModTime().Add(moment)) {
			continue
		}
		time.Sleep(grace) // a living git would let go of it
		if again, err := os.Stat(path); err == nil && again.ModTime().Equal(first.ModTime()) {
			if err := os.Remove(path); err != nil {
				return err
			}
		}
	}
	return nil
}

// settle reports whether the branch moved. If not, it puts back the files that
// git had already changed, except any that someone has edited since.
func (l *Lander) settle(ctx context.Context, m Move) (moved bool, err error) {
	if moved, err = l.moved(ctx, m); moved || err != nil {
		return moved, err
	}
	checkout, err := l.checkoutOf(ctx, m.Branch)
	if err != nil || checkout.Root == "" {
		return false, err
	}
	if head, err := l.repo.Head(ctx, checkout); err != nil || head != m.From {
		return false, err
	}
	written, err := l.writtenByMove(ctx, checkout, m)
	if err != nil || len(written) == 0 {
		return false, err
	}
	return false, l.restore(ctx, checkout, m, written)
}

// writtenByMove lists the dirty files that are as the move leaves them, or as it
// does midway: removed, or made anew and still empty.
func (l *Lander) writtenByMove(ctx context.Context, checkout Worktree, m Move) ([]string, error) {
	dirty, err := l.dirtyInMove(ctx, checkout, m)
	if err != nil || len(dirty) == 0 {
		return nil, err
	}
	s, err := l.repo.newScratch()
	if err != nil {
		return nil, err
	}
	defer s.remove()
	now, err := s.snapshot(ctx, checkout, m.To, dirty)
	if err != nil {
		return nil, err
	}
	different, err := s.git.changedFiles(ctx, m.To, now)
	return slices.DeleteFunc(dirty, func(path string) bool {
		info, err := os.Lstat(filepath.Join(checkout.Root, path))
		return has(different, path) && err == nil && info.Size() > 0
	}), err
}

func (l *Lander) restore(ctx context.Context, checkout Worktree, m Move, paths []string) error {
	added, err := l.repo.shared().changedFiles(ctx, m.From, m.To, "--diff-filter=A")
	if err != nil {
		return err
	}
	var drop, bringBack []string
	for _, path := range paths {
		if !has(added, path) {
			bringBack = append(bringBack, path)
			continue
		}
		drop = append(drop, path)
		if err := os.Remove(filepath.Join(checkout.Root, path)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	git := l.repo.in(checkout)
	if err := git.readingPaths(drop).run(ctx, "update-index", "--force-remove", "-z", "--stdin"); err != nil || len(bringBack) == 0 {
		return err
	}
	return git.readingPaths(bringBack).run(ctx, "restore", "--source="+m.From, "--staged", "--worktree",
		"--ignore-skip-worktree-bits", "--pathspec-from-file=-", "--pathspec-file-nul")
}
