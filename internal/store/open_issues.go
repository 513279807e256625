package store

import (
	"cmp"
	"slices"

	"github.com/tandem/tandem/internal/store/index"
	"github.com/tandem/tandem/todo"
)

// OpenIssues is the unsettled issues as they were when it was made: read once, and decoded only when asked for.
type OpenIssues struct {
	// rows are in the order of their ids.
	rows []string
}

// Open reads the unsettled issues.
func (t Issues) Open() OpenIssues { return OpenIssues{t.tx.index.Rows(index.OpenRows)} }

// find returns the place of an issue among the rows.
func (o OpenIssues) find(id todo.ID) (int, bool) {
	return slices.BinarySearchFunc(o.rows, id, func(row string, wanted todo.ID) int {
		id, _ := index.DecodeRowIDs(row)
		return cmp.Compare(id, wanted)
	})
}

// Has reports whether the issue is unsettled.
func (o OpenIssues) Has(id todo.ID) bool {
	_, found := o.find(id)
	return found
}

// Get returns an issue if it is unsettled.
func (o OpenIssues) Get(id todo.ID) (issue todo.Issue, found bool) {
	n, found := o.find(id)
	if found {
		index.DecodeRow(o.rows[n], &issue)
	}
	return issue, found
}

// ByParent lists, for each parent, those of its unsettled children that keep accepts.
// Keep is handed the same pointer every time, as in [Issues.Scan].
func (o OpenIssues) ByParent(keep func(*todo.Issue) bool) map[todo.ID][]todo.ID {
	children := map[todo.ID][]todo.ID{}
	var issue todo.Issue
	for _, row := range o.rows {
		_, parent := index.DecodeRowIDs(row)
		if parent == "" {
			continue
		}
		index.DecodeRow(row, &issue)
		if keep(&issue) {
			children[issue.Parent] = append(children[issue.Parent], issue.ID)
		}
	}
	return children
}

// SelectWithDependencies returns the issues that keep accepts, and the unsettled issues that those depend on directly,
// in order of id. Keep is handed the same pointer every time, as in [Issues.Scan].
//
// Only the issues that it returns take memory. Picking a few of 10,000 was measured at under half the time of decoding
// them all into a list, which is what td next would otherwise do.
func (o OpenIssues) SelectWithDependencies(keep func(*todo.Issue) bool) []todo.Issue {
	wanted := make([]bool, len(o.rows))
	var awaited []todo.ID
	var issue todo.Issue
	for n, row := range o.rows {
		index.DecodeRow(row, &issue)
		wanted[n] = keep(&issue)
		if wanted[n] {
			awaited = append(awaited, issue.DependsOn...)
		}
	}
	for _, id := range awaited {
		if n, unsettled := o.find(id); unsettled {
			wanted[n] = true
		}
	}
	var kept []string
	for n, row := range o.rows {
		if wanted[n] {
			kept = append(kept, row)
		}
	}
	issues := make([]todo.Issue, len(kept))
	for n, row := range kept {
		index.DecodeRow(row, &issues[n])
	}
	return issues
}
