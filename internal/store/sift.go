package store

import (
	"slices"

	"github.com/tandem/tandem/todo"
)

// Sift returns, by id, the unsettled issues that keep accepts and the unsettled
// issues that those wait for directly. Only they take memory.
func (t Issues) Sift(keep func(*todo.Issue) bool) []todo.Issue {
	rows := t.tx.index.rows(openRows)
	ids, wanted := make([]todo.ID, len(rows)), make([]bool, len(rows))
	var awaited []todo.ID
	var issue todo.Issue
	for n, row := range rows {
		decodeRow(row, &issue)
		if ids[n], wanted[n] = issue.ID, keep(&issue); wanted[n] {
			awaited = append(awaited, issue.DependsOn...)
		}
	}
	for _, id := range awaited {
		if n, unsettled := slices.BinarySearch(ids, id); unsettled {
			wanted[n] = true
		}
	}
	kept := rows[:0]
	for n, row := range rows {
		if wanted[n] {
			kept = append(kept, row)
		}
	}
	issues := make([]todo.Issue, len(kept))
	for n, row := range kept {
		decodeRow(row, &issues[n])
	}
	return issues
}
