package mention

import (
	"cmp"
	"slices"
	"time"

	"github.com/tandem/tandem/journal"
)

const mostRelatives = 3

// candidate is another issue, and how much it has in common with the one asked about.
type candidate struct {
	journal.Relative
	score  float64
	active time.Time
}

// Closest sums up the few issues among others that have the most in common with p's.
func Closest(p journal.Pack, others []journal.Pack) []journal.Relative {
	var found []candidate
	own := Of(p)
	for _, other := range others {
		var shared []string
		var score float64
		theirs := Of(other)
		for _, mention := range own {
			if slices.ContainsFunc(theirs, mention.same) {
				shared = append(shared, mention.name)
				score += mention.Weight()
			}
		}
		if score > 0 {
			found = append(found, candidate{other.AsRelative(shared), score, other.Issue.ActiveAt()})
		}
	}
	slices.SortStableFunc(found, closerFirst)
	closest := []journal.Relative{}
	for _, relative := range found[:min(len(found), mostRelatives)] {
		closest = append(closest, relative.Relative)
	}
	return closest
}

// closerFirst orders by score. Of two that are as close, one that turned an approach
// down comes first, since that may save the reader from trying it. Then the more
// recent one does.
func closerFirst(a, b candidate) int {
	hasRejections := func(c candidate) int { return min(len(c.Rejections), 1) }
	return cmp.Or(
		cmp.Compare(b.score, a.score),
		cmp.Compare(hasRejections(b), hasRejections(a)),
		b.active.Compare(a.active),
	)
}
