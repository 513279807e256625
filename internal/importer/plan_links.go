package importer

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/tandem/tandem/todo"
)

// edge is a dependency or a parent link of a new issue.
type edge struct {
	to   todo.ID
	name string
	// kind is what the edge is counted as.
	kind Kind
}

// planLinks turns the parents and dependencies of new issues into our ids, and drops those that lead nowhere or would
// close a cycle. Issues that are already here gain no links, so no cycle can pass through them.
func (p *planner) planLinks(issues []*placedDraft) {
	parents, dependencies := map[todo.ID][]edge{}, map[todo.ID][]edge{}
	for _, d := range issues {
		var had existingIssue
		if d.existing != nil {
			had = *d.existing
		}
		if d.source.parent != "" {
			p.addEdge(parents, d, Parents, d.source.parent, []todo.ID{had.parent})
		}
		for _, old := range d.source.dependsOn {
			p.addEdge(dependencies, d, Dependencies, old, had.dependsOn)
		}
		for _, old := range d.source.implied {
			p.addEdge(dependencies, d, uncounted, old, had.dependsOn)
		}
		p.blockIfWaitingForAbsent(d)
	}
	p.dropCycles(issues, parents)
	p.dropCycles(issues, dependencies)

	for _, d := range issues {
		for _, e := range parents[d.id] {
			d.parent = e.to
		}
		for _, e := range dependencies[d.id] {
			d.dependsOn = append(d.dependsOn, e.to)
		}
	}
}

// addEdge adds a link from d to the issue that the source calls old, or notes in the account why it does not. had lists
// the links of that sort which d has in the store.
func (p *planner) addEdge(edges map[todo.ID][]edge, d *placedDraft, kind Kind, old todo.ID, had []todo.ID) {
	to, found := p.resolve(old)
	name := fmt.Sprintf("%s → %s", d.name, old)
	switch {
	case !found:
		p.skip(kind, name, "the link leads to an issue that is neither in the file nor here")
	case slices.Contains(had, to):
		p.countKept(kind, false)
	case d.existing != nil:
		p.skip(kind, name, issueIsHere)
	case slices.ContainsFunc(edges[d.id], func(e edge) bool { return e.to == to }):
		p.skip(kind, name, "the link is in the file twice")
	default:
		edges[d.id] = append(edges[d.id], edge{to: to, name: name, kind: kind})
	}
}

// blockIfWaitingForAbsent keeps an issue from being handed out while it waits for one that cannot be linked,
// such as an open issue of another repository.
func (p *planner) blockIfWaitingForAbsent(d *placedDraft) {
	for _, old := range d.source.openDependencies {
		_, found := p.resolve(old)
		if found || d.status != todo.Open {
			continue
		}
		d.status = todo.Blocked
		if d.existing == nil {
			p.adjust(fmt.Sprintf("%s → %s", d.name, old),
				"it waits for an open issue that is not here: blocked (td unblock ID frees it)")
		}
	}
}

// dropCycles removes the edges that would close a cycle, and counts the others as imported. It walks depth first, and
// an edge closes a cycle if it leads back to an issue on the path that the walk is on.
func (p *planner) dropCycles(issues []*placedDraft, edges map[todo.ID][]edge) {
	visited := map[todo.ID]bool{}
	onPath := map[todo.ID]bool{}
	var walk func(from todo.ID)
	walk = func(from todo.ID) {
		if visited[from] || len(edges[from]) == 0 {
			return
		}
		visited[from] = true
		onPath[from] = true
		var kept []edge
		for _, e := range edges[from] {
			if onPath[e.to] {
				p.skip(e.kind, e.name, "the link would close a cycle")
				continue
			}
			p.countKept(e.kind, true)
			kept = append(kept, e)
			walk(e.to)
		}
		edges[from] = kept
		delete(onPath, from)
	}
	for _, d := range issues {
		walk(d.id)
	}
}

// planFiles picks those of a new issue's linked files that are to be stored.
func (p *planner) planFiles(d *placedDraft, files []todo.Link) {
	seen := map[string]bool{}
	for n, link := range files {
		name := link.Path + " of " + d.name
		switch {
		case !filepath.IsLocal(link.Path):
			p.skip(Files, name, "the linked path is not relative to the repository and inside it")
		case seen[link.Path]:
			p.skip(Files, name, "the link is in the file twice")
		default:
			p.countKept(Files, true)
			seen[link.Path] = true
			d.newFiles = append(d.newFiles, n)
		}
	}
}
