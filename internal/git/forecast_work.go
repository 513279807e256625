package git

import (
	"context"
	"path"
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

// survey finds out what a side has changed. On an error it returns what it had found.
func (s *scratch) survey(ctx context.Context, side Side) (w *work, err error) {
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

// sharedPaths lists what both sides have changed since they parted.
func (s *scratch) sharedPaths(ctx context.Context, pair Pair, a, b *work) ([]string, error) {
	if pair.OntoBase {
		return clashing(a.own, sortedSet(slices.Concat(a.incoming, b.dirty))), nil
	}
	shared := clashing(a.own, b.own)
	if len(shared) == 0 {
		return nil, nil
	}
	// Where one branch is stacked on the other, the commits that both have are no overlap.
	stacked := slices.ContainsFunc(a.commits, func(commit string) bool { return has(b.commits, commit) })
	if !stacked {
		return shared, nil
	}
	parted, err := s.git.forkPoint(ctx, a.Head, b.Head)
	if err != nil {
		return nil, err
	}
	for _, side := range []*work{a, b} {
		since, err := s.git.changedFiles(ctx, parted, side.Head)
		if err != nil {
			return nil, err
		}
		shared = clashing(shared, sortedSet(slices.Concat(since, side.dirty)))
	}
	return shared, nil
}

// clashing lists the paths in both sorted lists, and those that are a file in
// one and a directory in the other.
func clashing(a, b []string) []string {
	var found []string
	for _, lists := range [][2][]string{{a, b}, {b, a}} {
		for _, file := range lists[0] {
			for ; file != "."; file = path.Dir(file) {
				if has(lists[1], file) {
					found = append(found, file)
				}
			}
		}
	}
	return sortedSet(found)
}

func has(sorted []string, path string) bool {
	_, found := slices.BinarySearch(sorted, path)
	return found
}
