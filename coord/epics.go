package coord

import (
	"context"
	"maps"
	"slices"

	"github.com/tandem/tandem/todo"
)

// Tree is an issue with the issues below it.
type Tree struct {
	Brief
	Children []Tree `json:"children"`
}

// Tree returns an issue's descendants, oldest first, down to a depth or, for 0,
// all the way.
func (i Issues) Tree(ctx context.Context, ref string, depth int) (Tree, error) {
	return read(ctx, i.p, func(t *txn) (Tree, error) {
		root, err := t.issueOrFocus(ref)
		if err != nil {
			return Tree{}, err
		}
		var grow func(issue *todo.Issue, level int) Tree
		grow = func(issue *todo.Issue, level int) Tree {
			tree := Tree{briefOf(issue), []Tree{}}
			if depth > 0 && level == depth {
				return tree
			}
			children := pointers(t.load(t.Issues().Children(issue.ID)))
			slices.SortStableFunc(children, func(a, b *todo.Issue) int { return a.CreatedAt.Compare(b.CreatedAt) })
			for _, child := range children {
				tree.Children = append(tree.Children, grow(child, level+1))
			}
			return tree
		}
		return grow(&root, 0), nil
	})
}

// Epic is an epic and how far its work has come.
type Epic struct {
	todo.Issue
	Progress Progress `json:"progress"`
}

// Progress counts the issues at any depth below an epic, other epics aside.
type Progress struct {
	Total        int `json:"total"`
	Closed       int `json:"closed"`
	Points       int `json:"points"`
	PointsClosed int `json:"points_closed"`
}

// Epics lists the epics, most urgent first; with all, the closed and deferred too.
func (i Issues) Epics(ctx context.Context, all bool) ([]Epic, error) {
	return read(ctx, i.p, func(t *txn) ([]Epic, error) {
		issues, err := t.choose(Filter{Types: []todo.Type{todo.Epic}, All: all})
		slices.SortFunc(issues, todo.ByUrgency)
		epics := make([]Epic, len(issues))
		for n, issue := range issues {
			epics[n] = Epic{*issue, t.progress(issue.ID)}
		}
		return epics, err
	})
}

func (t *txn) progress(epic todo.ID) (p Progress) {
	for _, issue := range t.load(slices.Collect(maps.Keys(t.descendants([]todo.ID{epic})))) {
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
