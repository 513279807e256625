package git

import (
	"context"
	"path"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"
)

// Side is one line of work in a forecast: a worktree with all that it holds, or
// a branch that is checked out nowhere.
type Side struct {
	Worktree Worktree // the zero Worktree for a mere branch
	Head     string
	// Base is what the work is to land on. Its Tip is empty for a base itself.
	Base Base
}

// Pair names two sides by their index.
type Pair struct {
	A, B int
	// OntoBase reports that B is the base of A.
	OntoBase bool
}

// Collision is a path that both sides of a pair change.
type Collision struct {
	Pair
	Path string
	// Conflict is false where the changes merge cleanly.
	Conflict bool
}

// Forecast merges each pair that changes a common path, counting uncommitted and
// untracked files. It writes nothing to the repository or to any worktree.
func (r *Repo) Forecast(ctx context.Context, sides []Side, pairs []Pair) ([]Collision, error) {
	s, err := r.newScratch()
	if err != nil {
		return nil, err
	}
	defer s.remove()
	works := make([]work, len(sides))
	err = each(ctx, len(sides), func(ctx context.Context, i int) error { return works[i].survey(ctx, s, sides[i]) })
	if err != nil {
		return nil, err
	}
	for i := range works {
		w := &works[i]
		w.snapshot = sync.OnceValues(func() (string, error) {
			if len(w.dirty) == 0 {
				return w.Head, nil
			}
			return s.snapshot(ctx, w.Worktree, w.Head, w.dirty)
		})
	}
	found := make([][]Collision, len(pairs))
	err = each(ctx, len(pairs), func(ctx context.Context, i int) (err error) {
		found[i], err = s.collide(ctx, pairs[i], &works[pairs[i].A], &works[pairs[i].B])
		return err
	})
	return slices.Concat(found...), err
}

// each calls do for 0 to n-1, on all processors, and stops at the first error.
func each(ctx context.Context, n int, do func(context.Context, int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range n {
		group.Go(func() error { return do(ctx, i) })
	}
	return group.Wait()
}

// work is what a side has changed. Its lists of paths are sorted.
type work struct {
	Side
	fork     string   // where it left its base
	dirty    []string // uncommitted or untracked
	own      []string // dirty, or committed since the fork
	incoming []string // changed on the base since the fork
	snapshot func() (string, error)
}

func (w *work) survey(ctx context.Context, s *scratch, side Side) (err error) {
	w.Side, w.fork = side, side.Head
	if side.Worktree.Root != "" && !side.Worktree.Missing {
		if w.dirty, err = s.repo.DirtyFiles(ctx, side.Worktree); err != nil {
			return err
		}
		w.dirty = withoutRepositories(w.dirty)
	}
	w.own = w.dirty
	if side.Base.Tip == "" || side.Base.Tip == side.Head {
		return nil
	}
	if w.fork, err = s.git.forkPoint(ctx, side.Head, side.Base.Tip, side.Base.Squashed); err != nil || w.fork == "" {
		return err // with no history in common, as on a gh-pages branch, commits are never merged
	}
	committed, err := s.git.changedFiles(ctx, w.fork, side.Head)
	if err != nil {
		return err
	}
	w.own = sortedSet(slices.Concat(committed, w.dirty))
	if len(w.own) > 0 {
		w.incoming, err = s.git.changedFiles(ctx, w.fork, side.Base.Tip)
	}
	return err
}

func (s *scratch) collide(ctx context.Context, pair Pair, a, b *work) ([]Collision, error) {
	shared, err := s.sharedPaths(ctx, pair, a, b)
	if err != nil || len(shared) == 0 {
		return nil, err
	}
	theirs, err := a.snapshot()
	if err != nil {
		return nil, err
	}
	ours, err := b.snapshot()
	if err == nil && pair.OntoBase {
		ours, err = s.git.standIn(ctx, Base{Tip: ours, Squashed: a.Base.Squashed})
	}
	if err != nil {
		return nil, err
	}
	merge, err := s.git.merge(ctx, ours, theirs)
	if err != nil {
		return nil, err
	}
	var found []Collision
	for _, file := range sortedSet(slices.Concat(shared, merge.Conflicts)) {
		// A quarrel with the base is not one with every peer that has caught up with it.
		inherited := !pair.OntoBase && !has(shared, file) && (has(a.incoming, file) || has(b.incoming, file))
		if !inherited {
			found = append(found, Collision{Pair: pair, Path: file, Conflict: has(merge.Conflicts, file)})
		}
	}
	return found, nil
}

// sharedPaths lists what both sides have changed since they parted.
func (s *scratch) sharedPaths(ctx context.Context, pair Pair, a, b *work) ([]string, error) {
	if a.fork == "" || b.fork == "" {
		return nil, nil
	}
	if pair.OntoBase {
		return clashing(a.own, sortedSet(slices.Concat(a.incoming, b.dirty))), nil
	}
	shared := clashing(a.own, b.own)
	if len(shared) == 0 || a.Head == a.fork || b.Head == b.fork {
		return shared, nil
	}
	// One branch may be stacked on the other, and commits that both have are no overlap.
	parted, err := s.git.forkPoint(ctx, a.Head, b.Head)
	if err != nil || parted == "" || parted == a.fork || parted == b.fork {
		return shared, err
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
