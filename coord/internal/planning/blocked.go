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
				stalled.Reason = lastBlocker(t, issue.ID)
			}
			waits := len(stalled.WaitsFor) > 0 || len(stalled.HeldBackBy) > 0
			if waits || issue.Status == todo.Blocked {
				blocked = append(blocked, stalled)
			}
		}
		return blocked, nil
	})
}

// lastBlocker is the reason that was last given for blocking an issue.
func lastBlocker(t *engine.Txn, id todo.ID) string {
	for _, entry := range slices.Backward(t.Entries().Of(id)) {
		if entry.Type == journal.Blocker && entry.Stands() {
			return entry.Text
		}
	}
	return ""
}
