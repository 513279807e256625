package planning

import (
	"context"
	"slices"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/lists"
	"github.com/tandem/tandem/todo"
)

// CriticalPath finds the longest chain of unsettled work, what can start now, and what holds up the most.
func CriticalPath(ctx context.Context, p *engine.Project) (api.Outlook, error) {
	return engine.Read(ctx, p, func(t *engine.Txn) (api.Outlook, error) {
		unsettled := t.Issues().Unsettled()
		byUrgency := lists.Pointers(unsettled)
		slices.SortFunc(byUrgency, todo.ByUrgency)
		graph := todo.NewGraph(byUrgency)

		path := graph.CriticalPath()
		weight := 0
		for _, issue := range path {
			weight += issue.Weight()
		}
		ready := lists.IDsOf(Ranked(t, unsettled))
		slices.SortStableFunc(ready, func(a, b todo.ID) int { return graph.Unblocks(b) - graph.Unblocks(a) })

		return api.Outlook{
			CriticalPath: lists.IDsOf(path),
			Weight:       weight,
			ReadyToStart: ready,
			Bottlenecks:  bottlenecks(graph, byUrgency),
			Unfinished:   byUrgency,
		}, nil
	})
}

// bottlenecks lists the issues that others wait for, starting with the one that holds up the most.
func bottlenecks(graph *todo.Graph, unsettled []*todo.Issue) []api.Bottleneck {
	found := []api.Bottleneck{}
	for _, issue := range unsettled {
		unblocks := graph.Unblocks(issue.ID)
		if unblocks > 0 {
			found = append(found, api.Bottleneck{ID: issue.ID, Unblocks: unblocks})
		}
	}
	slices.SortStableFunc(found, func(a, b api.Bottleneck) int { return b.Unblocks - a.Unblocks })
	return found
}
