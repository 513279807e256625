package finding

import (
	"context"
	"slices"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/lists"
	"github.com/tandem/tandem/todo"
)

// Tree returns an issue's descendants, oldest first. A depth of 0 means all of them.
func Tree(ctx context.Context, p *engine.Project, ref string, depth int) (api.Tree, error) {
	return engine.Read(ctx, p, func(t *engine.Txn) (api.Tree, error) {
		root, err := t.FindIssueOrFocus(ref)
		if err != nil {
			return api.Tree{}, err
		}
		return subtree(t, &root, 0, depth), nil
	})
}

// subtree builds the tree under an issue that is level steps below the root.
func subtree(t *engine.Txn, issue *todo.Issue, level, depth int) api.Tree {
	tree := api.Tree{Brief: BriefOf(issue), DependsOn: issue.DependsOn, Children: []api.Tree{}}
	if depth > 0 && level == depth {
		return tree
	}
	children := lists.Pointers(t.LoadIssues(t.Issues().Children(issue.ID)))
	slices.SortStableFunc(children, func(a, b *todo.Issue) int { return a.CreatedAt.Compare(b.CreatedAt) })
	for _, child := range children {
		tree.Children = append(tree.Children, subtree(t, child, level+1, depth))
	}
	return tree
}

// Epics lists the epics, most urgent first. With all, it includes those that are closed or deferred.
func Epics(ctx context.Context, p *engine.Project, all bool) ([]api.Epic, error) {
	return engine.Read(ctx, p, func(t *engine.Txn) ([]api.Epic, error) {
		issues, err := collectMatching(t, api.Filter{Types: []todo.Type{todo.Epic}, All: all})
		if err != nil {
			return nil, err
		}
		slices.SortFunc(issues, todo.ByUrgency)
		epics := make([]api.Epic, len(issues))
		for n, issue := range issues {
			epics[n] = api.Epic{Issue: *issue, Progress: progressOf(t, issue.ID)}
		}
		return epics, nil
	})
}

// progressOf counts the work at any depth under an epic. A nested epic only groups work, so it is not counted itself.
func progressOf(t *engine.Txn, epic todo.ID) api.Progress {
	var progress api.Progress
	for id := range descendants(t, epic) {
		issue, _ := t.Issues().Get(id)
		if issue.Type == todo.Epic {
			continue
		}
		progress.Total++
		progress.Points += issue.Points
		if issue.Landing == todo.AwaitsLanding {
			progress.ToLand++
		}
		if issue.Status == todo.Closed {
			progress.Closed++
			progress.PointsClosed += issue.Points
		}
	}
	return progress
}

// descendants returns the set of an issue's children, their children, and so on.
func descendants(t *engine.Txn, ancestor todo.ID) map[todo.ID]bool {
	found := map[todo.ID]bool{}
	for queue := []todo.ID{ancestor}; len(queue) > 0; queue = queue[1:] {
		for _, child := range t.Issues().Children(queue[0]) {
			if !found[child] {
				found[child] = true
				queue = append(queue, child)
			}
		}
	}
	return found
}
