package mention

import (
	"cmp"
	"slices"
	"time"

	"github.com/tandem/tandem/journal"
)

const mostRelatives = 3

// Closest sums up the few candidates that have the most in common with an
// issue. Of two that are as close, one that turned something down comes first,
// and then the more recent.
func Closest(p journal.Pack, candidates []journal.Pack) []journal.Relative {
	type scored struct {
		journal.Relative
		score  float64
		active time.Time
	}
	var found []scored
	own := Of(p)
	for _, candidate := range candidates {
		var shared []string
		score, theirs := 0.0, Of(candidate)
		for _, mention := range own {
			if slices.ContainsFunc(theirs, mention.same) {
				shared, score = append(shared, mention.name), score+mention.Weight()
			}
		}
		if score > 0 {
			found = append(found, scored{candidate.AsRelative(shared), score, candidate.Issue.ActiveAt()})
		}
	}
	slices.SortStableFunc(found, func(a, b scored) int {
		return cmp.Or(cmp.Compare(b.score, a.score), min(len(b.Rejections), 1)-min(len(a.Rejections), 1), b.active.Compare(a.active))
	})
	closest := []journal.Relative{}
	for _, relative := range found[:min(len(found), mostRelatives)] {
		closest = append(closest, relative.Relative)
	}
	return closest
}
