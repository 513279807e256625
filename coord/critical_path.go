package coord

import (
	"context"
	"slices"

	"github.com/tandem/tandem/todo"
)

// Outlook is what the dependencies say about the unfinished work.
type Outlook struct {
	// CriticalPath is the heaviest chain, first step first, and Weight its sum of
	// [todo.Issue.Weight].
	CriticalPath []todo.ID `json:"critical_path"`
	Weight       int       `json:"weight"`
	// ReadyToStart and Bottlenecks each begin with what unblocks the most.
	ReadyToStart []todo.ID    `json:"ready_to_start"`
	Bottlenecks  []Bottleneck `json:"bottleneck_ranking"`
	// Unfinished is every issue that is not settled, most urgent first.
	Unfinished []*todo.Issue `json:"-"`
}

// Bottleneck is an issue that others wait for.
type Bottleneck struct {
	ID todo.ID `json:"id"`
	// Unblocks counts the issues that wait for it, directly or through others.
	Unblocks int `json:"unblocks"`
}

// CriticalPath finds the longest chain of unfinished work, what can start now,
// and what holds up the most.
func (d Dependencies) CriticalPath(ctx context.Context) (Outlook, error) {
	return read(ctx, d.p, func(t *txn) (Outlook, error) {
		unsettled := t.Issues().Unsettled()
		issues := pointers(unsettled)
		slices.SortFunc(issues, todo.ByUrgency)
		graph := todo.NewGraph(issues)
		path := graph.CriticalPath()
		outlook := Outlook{
			CriticalPath: idsOf(path), ReadyToStart: idsOf(t.ranked(unsettled)), Bottlenecks: []Bottleneck{}, Unfinished: issues,
		}
		for _, issue := range path {
			outlook.Weight += issue.Weight()
		}
		for _, issue := range issues {
			if n := graph.Unblocks(issue.ID); n > 0 {
				outlook.Bottlenecks = append(outlook.Bottlenecks, Bottleneck{issue.ID, n})
			}
		}
		slices.SortStableFunc(outlook.Bottlenecks, func(a, b Bottleneck) int { return b.Unblocks - a.Unblocks })
		slices.SortStableFunc(outlook.ReadyToStart, func(a, b todo.ID) int { return graph.Unblocks(b) - graph.Unblocks(a) })
		return outlook, nil
	})
}
