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
}

// link turns the parents and dependencies of new issues into our ids, without
// those that dangle or would close a cycle. Issues that are already here gain no
// links, so no cycle can pass through them.
func (p *planner) link(issues []*placed) {
	parents := p.acyclic(Parents, issues, func(issue *todo.Issue) []todo.ID {
		if issue.Parent == "" {
			return nil
		}
		return []todo.ID{issue.Parent}
	})
	dependencies := p.acyclic(Dependencies, issues, func(issue *todo.Issue) []todo.ID { return issue.DependsOn })
	for _, d := range issues {
		d.Issue.Parent, d.Issue.DependsOn = "", nil
		for _, e := range parents[d.id] {
			d.Issue.Parent = e.to
		}
		for _, e := range dependencies[d.id] {
			d.Issue.DependsOn = append(d.Issue.DependsOn, e.to)
		}
	}
}

// acyclic gives the edges of one kind that can be kept, in one depth-first walk:
// an edge back to an issue on the walk's own path is one that closes a cycle.
func (p *planner) acyclic(kind Kind, issues []*placed, targets func(*todo.Issue) []todo.ID) map[todo.ID][]edge {
	edges := map[todo.ID][]edge{}
	for _, d := range issues {
		for _, old := range targets(&d.Issue) {
			to, found := p.resolve(old)
			name := fmt.Sprintf("%s → %s", d.name, old)
			switch {
			case !found:
				p.skip(kind, name, "the link leads to an issue that is neither in the file nor here")
			case d.existing != nil && slices.Contains(targets(d.existing), to):
				p.take(kind, false)
			case d.existing != nil:
				p.skip(kind, name, issueIsHere)
			case slices.ContainsFunc(edges[d.id], func(e edge) bool { return e.to == to }):
				p.skip(kind, name, "the link is in the file twice")
			default:
				edges[d.id] = append(edges[d.id], edge{to, name})
			}
		}
	}
	onPath := map[todo.ID]bool{} // false once the walk has left it
	var walk func(from todo.ID)
	walk = func(from todo.ID) {
		if _, visited := onPath[from]; visited || len(edges[from]) == 0 {
			return
		}
		onPath[from] = true
		edges[from] = slices.DeleteFunc(edges[from], func(e edge) bool {
			if onPath[e.to] {
				p.skip(kind, e.name, "the link would close a cycle")
				return true
			}
			p.take(kind, true)
			walk(e.to)
			return false
		})
		onPath[from] = false
	}
	for _, d := range issues {
		walk(d.id)
	}
	return edges
}

func (p *planner) planFiles(d *placed) {
	seen := map[string]bool{}
	for _, link := range d.Files {
		switch name := link.Path + " of " + d.name; {
		case !filepath.IsLocal(link.Path):
			p.skip(Files, name, "the linked path is not relative to the repository and inside it")
		case seen[link.Path]:
			p.skip(Files, name, "the link is in the file twice")
		default:
			p.take(Files, true)
			link.Issue, seen[link.Path] = d.id, true
			p.plan.Files = append(p.plan.Files, link)
		}
	}
}
