package engine

import (
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

// PackWithPlan is PackOf with the issue's place in the plan: the issues above it, and those that it depends on.
func (t *Txn) PackWithPlan(issue todo.Issue) journal.Pack {
	// Each costs a timeline, and no pack has room for more. Its State line names every dependency.
	const mostParents, mostDependencies = 10, 50
	pack := t.PackOf(issue)
	above := issue.Parent
	for range mostParents {
		parent, ok := t.Issues().Get(above)
		if !ok {
			break
		}
		pack.Parents = t.appendPack(pack.Parents, parent)
		above = parent.Parent
	}
	for _, id := range issue.DependsOn[:min(len(issue.DependsOn), mostDependencies)] {
		if dependency, ok := t.Issues().Get(id); ok {
			pack.Dependencies = t.appendPack(pack.Dependencies, dependency)
		}
	}
	return pack
}

// appendPack adds an issue with its timeline, unless it is deleted.
func (t *Txn) appendPack(packs []journal.Pack, issue todo.Issue) []journal.Pack {
	if issue.Deleted() {
		return packs
	}
	return append(packs, journal.Pack{Issue: issue, Timeline: t.Entries().Of(issue.ID)})
}
