package planning

import (
	"context"
	"slices"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/lists"
	"github.com/tandem/tandem/todo"
)

// CriticalPath finds the longest chain of unfinished work, what can start now,
// and what holds up the most.
func CriticalPath(ctx context.Context, p *engine.Project) (api.Outlook, error) {
	return engine.Read(ctx, p, func(t *engine.Txn) (api.Outlook, error) {
		unsettled := t.Issues().Unsettled()
		issues := lists.Pointers(unsettled)
		slices.SortFunc(issues, todo.ByUrgency)
		graph := todo.NewGraph(issues)
		path := graph.CriticalPath()
		outlook := api.Outlook{
			CriticalPath: lists.IDsOf(path), ReadyToStart: lists.IDsOf(Ranked(t, unsettled)), Bottlenecks: []api.Bottleneck{}, Unfinished: issues,
		}
		for _, issue := range path {
			outlook.Weight += issue.Weight()
		}
		for _, issue := range issues {
			if n := graph.Unblocks(issue.ID); n > 0 {
				outlook.Bottlenecks = append(outlook.Bottlenecks, api.Bottleneck{ID: issue.ID, Unblocks: n})
			}
		}
		slices.SortStableFunc(outlook.Bottlenecks, func(a, b api.Bottleneck) int { return b.Unblocks - a.Unblocks })
		slices.SortStableFunc(outlook.ReadyToStart, func(a, b todo.ID) int { return graph.Unblocks(b) - graph.Unblocks(a) })
		return outlook, nil
	})
}
