package finding

import (
	"context"
	"maps"
	"slices"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/lists"
	"github.com/tandem/tandem/todo"
)

// Tree returns an issue's descendants, oldest first, down to a depth or, for 0,
// all the way.
func Tree(ctx context.Context, p *engine.Project, ref string, depth int) (api.Tree, error) {
	return engine.Read(ctx, p, func(t *engine.Txn) (api.Tree, error) {
		root, err := t.FindIssueOrFocus(ref)
		if err != nil {
			return api.Tree{}, err
		}
		var grow func(issue *todo.Issue, level int) api.Tree
		grow = func(issue *todo.Issue, level int) api.Tree {
			tree := api.Tree{Brief: BriefOf(issue), Children: []api.Tree{}}
			if depth > 0 && level == depth {
				return tree
			}
			children := lists.Pointers(t.LoadIssues(t.Issues().Children(issue.ID)))
			slices.SortStableFunc(children, func(a, b *todo.Issue) int { return a.CreatedAt.Compare(b.CreatedAt) })
			for _, child := range children {
				tree.Children = append(tree.Children, grow(child, level+1))
			}
			return tree
		}
		return grow(&root, 0), nil
	})
}

// Epics lists the epics, most urgent first; with all, the closed and deferred too.
func Epics(ctx context.Context, p *engine.Project, all bool) ([]api.Epic, error) {
	return engine.Read(ctx, p, func(t *engine.Txn) ([]api.Epic, error) {
		issues, err := choose(t, api.Filter{Types: []todo.Type{todo.Epic}, All: all})
		slices.SortFunc(issues, todo.ByUrgency)
		epics := make([]api.Epic, len(issues))
		for n, issue := range issues {
			epics[n] = api.Epic{Issue: *issue, Progress: progress(t, issue.ID)}
		}
		return epics, err
	})
}

func progress(t *engine.Txn, epic todo.ID) (p api.Progress) {
	for _, issue := range t.LoadIssues(slices.Collect(maps.Keys(descendants(t, []todo.ID{epic})))) {
		if issue.Type == todo.Epic {
			continue
		}
		p.Total, p.Points = p.Total+1, p.Points+issue.Points
		if issue.Status == todo.Closed {
			p.Closed, p.PointsClosed = p.Closed+1, p.PointsClosed+issue.Points
		}
	}
	return p
}
