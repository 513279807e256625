package coord

import (
	"context"
	"slices"
	"time"

	"github.com/tandem/tandem/todo"
)

// IdleIssue is an unfinished issue, and when anything last happened to it.
type IdleIssue struct {
	Brief
	ActiveAt time.Time `json:"last_activity"`
	Days     int       `json:"idle_days"`
}

// Stale returns the unfinished issues that nothing has happened to for so long,
// the longest idle first. Those put off until a later day are not idle.
func (i Issues) Stale(ctx context.Context, idle time.Duration) ([]IdleIssue, error) {
	return read(ctx, i.p, func(t *txn) ([]IdleIssue, error) {
		stale, today := []IdleIssue{}, t.today()
		for _, issue := range t.Issues().Unsettled() {
			if t.idleFor(idle, &issue, today) {
				stale = append(stale, IdleIssue{briefOf(&issue), issue.ActiveAt(), int(t.now.Sub(issue.ActiveAt()) / (24 * time.Hour))})
			}
		}
		slices.SortStableFunc(stale, func(a, b IdleIssue) int { return a.ActiveAt.Compare(b.ActiveAt) })
		return stale, nil
	})
}

func (t *txn) idleFor(idle time.Duration, issue *todo.Issue, today todo.Date) bool {
	return t.now.Sub(issue.ActiveAt()) >= idle && issue.Status != todo.Closed && !issue.Deferred(today)
}
