package finding

import (
	"context"
	"slices"
	"time"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/todo"
)

// Idle returns the issues that have been idle for at least a length of time, the longest idle first.
func Idle(ctx context.Context, p *engine.Project, atLeast time.Duration) ([]api.IdleIssue, error) {
	return engine.Read(ctx, p, func(t *engine.Txn) ([]api.IdleIssue, error) {
		idle := []api.IdleIssue{}
		today := t.Today()
		for _, issue := range t.Issues().Unsettled() {
			if !IdleFor(t, atLeast, &issue, today) {
				continue
			}
			days := int(t.Now.Sub(issue.ActiveAt()) / (24 * time.Hour))
			idle = append(idle, api.IdleIssue{Brief: BriefOf(&issue), ActiveAt: issue.ActiveAt(), Days: days})
		}
		slices.SortStableFunc(idle, func(a, b api.IdleIssue) int { return a.ActiveAt.Compare(b.ActiveAt) })
		return idle, nil
	})
}

// IdleFor reports whether nothing has happened to an issue for at least a length of time. An issue that is closed,
// or deferred until a later day, is not expected to move, and so is never idle.
func IdleFor(t *engine.Txn, atLeast time.Duration, issue *todo.Issue, today todo.Date) bool {
	expectedToMove := issue.Status != todo.Closed && !issue.Deferred(today)
	return expectedToMove && t.Now.Sub(issue.ActiveAt()) >= atLeast
}
