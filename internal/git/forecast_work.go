package git

import (
	"context"
	"slices"
	"strings"
	"sync"
)

// work is what one side of a forecast has changed. Its lists are sorted.
type work struct {
	Side
	fork     string   // where it left its base, or "" if that cannot be seen
	commits  []string // those since the fork
	dirty    []string // paths that are uncommitted or untracked
	own      []string // paths that are dirty, or committed since the fork
	incoming []string // paths changed on the base since the fork

	snapshotOnce   sync.Once
	snapshotCommit string
	snapshotErr    error
}

// workOf finds out what a side has changed. On an error it returns what it had found.
func (s *scratch) workOf(ctx context.Context, side Side) (w *work, err error) {
	w = &work{Side: side, fork: side.Head}
	if side.hasFiles() {
		w.dirty, err = s.dirtyFiles(ctx, side.Worktree)
		if err != nil {
			return w, err
		}
	}
	w.own = w.dirty
	if side.Base.Tip == "" || side.Base.Tip == side.Head {
		return w, nil
	}
	w.fork, err = s.git.forkPoint(ctx, side.Head, side.Base.Tip, side.Base.Squashed)
	if err != nil || w.fork == "" {
		return w, err
	}
	committed, err := s.git.changedFiles(ctx, w.fork, side.Head)
	if err != nil {
		return w, err
	}
	w.own = sortedSet(slices.Concat(committed, w.dirty))
	if len(w.own) == 0 {
		return w, nil
	}
	if w.fork != side.Head {
		hashes, err := s.git.output(ctx, "rev-list", "--end-of-options", side.Head, "^"+w.fork, "--")
		if err != nil {
			return w, err
		}
		w.commits = sortedSet(strings.Fields(hashes))
	}
	w.incoming, err = s.git.changedFiles(ctx, w.fork, side.Base.Tip)
	return w, err
}

// snapshot returns a commit of all the side's work, uncommitted files included.
// It is made when a pair first needs it.
func (w *work) snapshot(ctx context.Context, s *scratch) (string, error) {
	if len(w.dirty) == 0 {
		return w.Head, nil
	}
	w.snapshotOnce.Do(func() {
		w.snapshotCommit, w.snapshotErr = s.snapshot(ctx, w.Worktree, w.Head, w.dirty)
	})
	return w.snapshotCommit, w.snapshotErr
}
