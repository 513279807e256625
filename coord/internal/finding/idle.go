package finding

import (
	"context"
	"slices"
	"time"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/todo"
)

// Idle returns the unfinished issues that nothing has happened to for so long,
// the longest idle first. Those put off until a later day are not idle.
func Idle(ctx context.Context, p *engine.Project, idle time.Duration) ([]api.IdleIssue, error) {
	return engine.Read(ctx, p, func(t *engine.Txn) ([]api.IdleIssue, error) {
		stale, today := []api.IdleIssue{}, t.Today()
		for _, issue := range t.Issues().Unsettled() {
			if IdleFor(t, idle, &issue, today) {
				stale = append(stale, api.IdleIssue{Brief: BriefOf(&issue), ActiveAt: issue.ActiveAt(), Days: int(t.Now.Sub(issue.ActiveAt()) / (24 * time.Hour))})
			}
		}
		slices.SortStableFunc(stale, func(a, b api.IdleIssue) int { return a.ActiveAt.Compare(b.ActiveAt) })
		return stale, nil
	})
}

func IdleFor(t *engine.Txn, idle time.Duration, issue *todo.Issue, today todo.Date) bool {
	return t.Now.Sub(issue.ActiveAt()) >= idle && issue.Status != todo.Closed && !issue.Deferred(today)
}
