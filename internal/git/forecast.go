package git

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/sync/errgroup"
)

// Side is one line of work in a forecast: a worktree with all that it holds, or
// a branch that is checked out nowhere.
type Side struct {
	Worktree Worktree // the zero Worktree for a branch that is checked out nowhere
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
	// HistoryMissing reports that a shallow clone hides where the sides parted. Git
	// would refuse to merge them, so this counts as a conflict of the whole tree.
	HistoryMissing bool
}

// Forecast merges each pair that changes a common path, counting uncommitted and
// untracked files. It writes nothing to the repository or to any worktree, and
// passes over a worktree that is removed while it runs. It also returns the outcomes
// of the merges, for the next forecast.
func (r *Repo) Forecast(ctx context.Context, sides []Side, pairs []Pair, how Merging) ([]Collision, Outcomes, error) {
	s, err := r.newScratch()
	if err != nil {
		return nil, nil, err
	}
	defer s.remove()
	comparisons, err := s.prepareComparisons(ctx, sides, pairs)
	if err != nil {
		return nil, nil, err
	}
	if err := s.merge(ctx, comparisons, how); err != nil {
		return nil, nil, err
	}
	// The files of a half-removed worktree look like deletions, which would be false conflicts.
	removed := make([]bool, len(sides))
	for i, side := range sides {
		removed[i] = r.wasRemoved(side)
	}
	var found []Collision
	outcomes := Outcomes{}
	for _, c := range comparisons {
		if len(c.shared) > 0 && allUTF8(c.conflicts) {
			outcomes[c.name] = c.conflicts
		}
		if !removed[c.A] && !removed[c.B] {
			found = append(found, c.collisions()...)
		}
	}
	return found, outcomes, nil
}

// allUTF8 reports whether some paths could be kept as JSON, which would garble any other bytes.
func allUTF8(paths []string) bool { return utf8.ValidString(strings.Join(paths, "\n")) }

// prepareComparisons finds what each side has changed, and then what each pair needs merged.
// It ignores an error that comes from a worktree having been removed meanwhile.
func (s *scratch) prepareComparisons(ctx context.Context, sides []Side, pairs []Pair) ([]*comparison, error) {
	works := make([]*work, len(sides))
	err := inParallel(ctx, len(sides), func(ctx context.Context, i int) (err error) {
		works[i], err = s.workOf(ctx, sides[i])
		if err != nil && s.repo.wasRemoved(sides[i]) {
			return nil
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	comparisons := make([]*comparison, len(pairs))
	err = inParallel(ctx, len(pairs), func(ctx context.Context, i int) error {
		pair := pairs[i]
		comparisons[i] = &comparison{Pair: pair, a: works[pair.A], b: works[pair.B]}
		err := comparisons[i].prepare(ctx, s)
		if err == nil || s.repo.wasRemoved(sides[pair.A]) || s.repo.wasRemoved(sides[pair.B]) {
			return nil
		}
		return err
	})
	return comparisons, err
}

// wasRemoved reports that a side's worktree has gone since the forecast began.
func (r *Repo) wasRemoved(side Side) bool {
	if !side.hasFiles() {
		return false
	}
	now, ok := r.Worktree(side.Worktree.ID)
	return !ok || now.Missing
}

func (s Side) hasFiles() bool { return s.Worktree.Root != "" && !s.Worktree.Missing }

// groupByBase sorts the comparisons that need a merge by the commit whose
// attributes apply, which is the tip of the branch that the work is to land on.
func groupByBase(comparisons []*comparison) map[string][]*comparison {
	groups := map[string][]*comparison{}
	for _, c := range comparisons {
		if len(c.shared) > 0 {
			base := cmp.Or(c.a.Base.Tip, c.b.Base.Tip, c.a.Head)
			groups[base] = append(groups[base], c)
		}
	}
	return groups
}

// batch is the merges that one git process makes.
type batch struct {
	merger      *merger
	comparisons []*comparison
}

// merge finds the conflicts of each comparison: in an earlier outcome if it can, and otherwise by merging.
func (s *scratch) merge(ctx context.Context, comparisons []*comparison, how Merging) error {
	var batches []batch
	total := 0
	for base, group := range groupByBase(comparisons) {
		m, err := s.repo.newMerger(ctx, s.git, base)
		if err != nil {
			return err
		}
		defer m.close()
		if err := m.nameMerges(ctx, base, group); err != nil {
			return err
		}
		unknown := takeOutcomes(group, how.Earlier)
		total += len(unknown)
		const maxBatch = 500 // git frees little memory between merges
		for some := range slices.Chunk(unknown, min(maxBatch, 1+len(unknown)/runtime.GOMAXPROCS(0))) {
			batches = append(batches, batch{m, some})
		}
	}
	count := how.counter(total)
	count(0)
	return inParallel(ctx, len(batches), func(ctx context.Context, i int) error {
		if err := batches[i].merger.mergeBatch(ctx, batches[i].comparisons); err != nil {
			return err
		}
		count(len(batches[i].comparisons))
		return nil
	})
}

func (m *merger) mergeBatch(ctx context.Context, batch []*comparison) error {
	requests := make([]mergeRequest, len(batch))
	for i, c := range batch {
		requests[i] = c.request
	}
	merges, err := m.mergeAll(ctx, requests)
	if err == nil {
		for i, c := range batch {
			c.conflicts = merges[i].Conflicts
		}
		return nil
	}
	// One at a time works on git 2.38, and shows which merge failed and why.
	for _, c := range batch {
		merge, err := m.merge(ctx, c.request.ours, c.request.theirs)
		switch {
		case errors.Is(err, errNoForkPoint):
			c.shared = nil
			c.historyMissing = m.repo.isShallow()
		case err != nil:
			return err
		}
		c.conflicts = merge.Conflicts
	}
	return nil
}

// inParallel calls do for 0 to n-1, on all processors, and stops at the first error.
func inParallel(ctx context.Context, n int, do func(context.Context, int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range n {
		group.Go(func() error { return do(ctx, i) })
	}
	return group.Wait()
}
