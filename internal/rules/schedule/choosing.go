package schedule

import (
	"slices"

	"github.com/tandem/tandem/internal/rules/attempt"
)

// candidatesFor lists the agents that could take an item now, or once their usage limit ends.
func (s State) candidatesFor(item Item) []Agent {
	pool := s.Workers
	if item.Need == Review {
		pool = s.Reviewers
	}
	return slices.DeleteFunc(slices.Clone(pool), func(a Agent) bool {
		return a.Dropped || s.gaveUp(a, item)
	})
}

// gaveUp reports whether a reviewer has read the item's commit too often without a verdict.
func (s State) gaveUp(a Agent, item Item) bool {
	return item.Silences[a.Agent] >= s.Limits.PerIssue.Attempts
}

// ReviewersGaveUp reports whether the item is left with no reviewer because they give no verdict on it.
func (s State) ReviewersGaveUp(item Item) bool {
	anyGaveUp := slices.ContainsFunc(s.Reviewers, func(a Agent) bool { return s.gaveUp(a, item) })
	return item.Need == Review && anyGaveUp && len(s.candidatesFor(item)) == 0
}

// choose picks the best of the candidates that are not paused.
func (s State) choose(item Item, candidates []Agent) (attempt.Agent, bool) {
	ready := slices.DeleteFunc(slices.Clone(candidates), func(a Agent) bool { return a.Paused })
	if len(ready) == 0 {
		return attempt.Agent{}, false
	}
	best := slices.MinFunc(ready, func(a, b Agent) int {
		return slices.Compare(s.drawbacks(a, item), s.drawbacks(b, item))
	})
	return best.Agent, true
}

// drawbacks lists what speaks against giving an item to an agent, the weightiest first.
func (s State) drawbacks(a Agent, item Item) []int {
	running := 0
	for _, child := range s.Children {
		if child.Agent == a.Agent && !child.Exited {
			running++
		}
	}
	if item.Need == Review {
		sameKind := a.Kind == item.Implementer.Kind
		sameModel := a.Agent == item.Implementer
		return []int{item.Silences[a.Agent], oneIf(sameKind), oneIf(a.Spare), oneIf(sameModel), running, a.Starts}
	}
	last := attempt.History{item.LastWorker}
	failedLast := a.Agent == item.LastWorker.Agent && last.Tally().Attempts > 0
	return []int{oneIf(failedLast), running, a.Starts}
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
