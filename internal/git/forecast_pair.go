package git

import (
	"context"
	"slices"
)

// comparison is one pair on its way through a forecast.
type comparison struct {
	Pair
	a, b *work

	shared    []string     // the paths that both sides change
	request   mergeRequest // zero if there is nothing to merge
	name      string       // of the merge, in Outcomes
	conflicts []string
	// historyMissing is set in place of a merge; see Collision.
	historyMissing bool
}

// prepare finds the shared paths and, if there are any, the commits to merge.
func (c *comparison) prepare(ctx context.Context, s *scratch) error {
	if c.a.fork == "" || c.b.fork == "" {
		// In a full clone this is a branch such as gh-pages, which is never merged.
		c.historyMissing = c.OntoBase && c.a.fork == "" && s.repo.isShallow()
		return nil
	}
	shared, err := s.sharedPaths(ctx, c.Pair, c.a, c.b)
	if err != nil || len(shared) == 0 {
		return err
	}
	theirs, err := c.a.snapshot(ctx, s)
	if err != nil {
		return err
	}
	ours, err := c.b.snapshot(ctx, s)
	if err != nil {
		return err
	}
	if c.OntoBase {
		ours, err = s.git.mergeTarget(ctx, Base{Tip: ours, Squashed: c.a.Base.Squashed})
		if err != nil {
			return err
		}
	}
	c.shared = shared
	c.request = mergeRequest{ours: ours, theirs: theirs}
	return nil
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

func (c *comparison) collisions() []Collision {
	if c.historyMissing {
		return []Collision{{Pair: c.Pair, Path: wholeTree, Conflict: true, HistoryMissing: true}}
	}
	var found []Collision
	for _, file := range sortedSet(slices.Concat(c.shared, c.conflicts)) {
		// If a side conflicts with its base, it also conflicts with every other side that has merged
		// that base. It is reported against the base only.
		changedOnBase := has(c.a.incoming, file) || has(c.b.incoming, file)
		inherited := !c.OntoBase && !has(c.shared, file) && changedOnBase
		if !inherited {
			found = append(found, Collision{Pair: c.Pair, Path: file, Conflict: has(c.conflicts, file)})
		}
	}
	return found
}
