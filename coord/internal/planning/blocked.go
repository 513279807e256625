package planning

import (
	"context"
	"slices"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/lists"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

// Blocked lists the issues whose status is blocked, and those not yet submitted
// that have an unmet dependency or that an ancestor holds back, most urgent first.
func Blocked(ctx context.Context, p *engine.Project) ([]api.StalledIssue, error) {
	return engine.Read(ctx, p, func(t *engine.Txn) ([]api.StalledIssue, error) {
		unsettled := lists.Pointers(t.Issues().Unsettled())
		slices.SortFunc(unsettled, todo.ByUrgency)
		graph := todo.NewGraph(unsettled)
		holdbacks := t.Holdbacks()
		blocked := []api.StalledIssue{}
		for _, issue := range unsettled {
			if issue.Status == todo.InReview || issue.Status == todo.Closed {
				continue
			}
			stalled := api.StalledIssue{
				Issue: *issue, WaitsFor: lists.NonNil(graph.Unmet(issue)), HeldBackBy: holdbacks.Of(issue),
			}
			if issue.Status == todo.Blocked {
				stalled.Reason = whyBlocked(t, issue.ID)
			}
			waits := len(stalled.WaitsFor) > 0 || len(stalled.HeldBackBy) > 0
			if waits || issue.Status == todo.Blocked {
				blocked = append(blocked, stalled)
			}
		}
		return blocked, nil
	})
}

// whyBlocked is the reason that was last given for blocking an issue, or else its open question, over which a run
// blocks it. A reason from before it was last unblocked no longer holds.
func whyBlocked(t *engine.Txn, id todo.ID) string {
	question := ""
	unblockedSince := false
	for _, entry := range slices.Backward(t.Entries().Of(id)) {
		switch {
		case !entry.Stands():
		case entry.Type == journal.Unblocked:
			unblockedSince = true
		case entry.Type == journal.Blocker && entry.Text != "" && !unblockedSince:
			return entry.Text
		case entry.Type == journal.Question && entry.Open:
			question = entry.Text
		}
	}
	return question
}
