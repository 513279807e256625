package engine

import (
	"fmt"
	"slices"

	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/review"
)

// withWholeRejections gives each rejection among some news its points, and marks the comments that it thereby repeats.
func (t *Txn) withWholeRejections(news []pendingNews) []pendingNews {
	for i := range news {
		rejection := &news[i]
		round, isRejection := t.roundEndedBy(rejection.ID)
		if !isRejection {
			continue
		}
		rejection.Text = fmt.Sprintf("%s was rejected and is yours again: %s", rejection.Issue, round)
		for j, other := range news {
			point, isPoint := review.ParsePoint(other.Text)
			if isPoint && other.Issue == rejection.Issue && slices.Contains(round.Points, point) {
				news[j].repeated = true
			}
		}
	}
	return news
}

func (t *Txn) roundEndedBy(id journal.EntryID) (review.Round, bool) {
	entry, _ := t.Entries().Get(id)
	if entry.Verdict.Decision != review.Rejected {
		return review.Round{}, false
	}
	for _, round := range slices.Backward(journal.Rounds(t.Entries().Of(entry.Issue))) {
		if round.Commit == entry.Verdict.Commit && round.Reason == entry.Text {
			return round, true
		}
	}
	return review.Round{}, false
}
