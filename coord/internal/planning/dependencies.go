package planning

import (
	"context"
	"slices"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/finding"
	"github.com/tandem/tandem/coord/internal/issues"
	"github.com/tandem/tandem/internal/lists"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

// Add makes an issue wait for others. It refuses to close a cycle.
func Add(ctx context.Context, p *engine.Project, ref string, on ...string) (api.DependencyResult, error) {
	return change(ctx, p, "dep add", api.DependencyAdded, ref, on, func(t *engine.Txn, issue *todo.Issue, other string) (todo.ID, error) {
		dependency, err := t.FindIssue(other)
		if err != nil {
			return "", err
		}
		return dependency.ID, issues.Depend(t, issue, dependency.ID)
	})
}

// Remove stops an issue waiting for others.
func Remove(ctx context.Context, p *engine.Project, ref string, on ...string) (api.DependencyResult, error) {
	return change(ctx, p, "dep rm", api.DependencyRemoved, ref, on, func(t *engine.Txn, issue *todo.Issue, other string) (todo.ID, error) {
		dependency, err := t.FindIssueEvenDeleted(other)
		if slices.Contains(dependency.DependsOn, issue.ID) {
			t.Warn("it is %s that waits for %s; to end that: td dep rm %[1]s %[2]s", dependency.ID, issue.ID)
		}
		issue.DependsOn = slices.DeleteFunc(issue.DependsOn, func(id todo.ID) bool { return id == dependency.ID })
		return dependency.ID, err
	})
}

func change(ctx context.Context, p *engine.Project, command string, action api.Action, ref string, others []string,
	edit func(t *engine.Txn, issue *todo.Issue, other string) (todo.ID, error),
) (api.DependencyResult, error) {
	return engine.Write(ctx, p, command, func(t *engine.Txn) (result api.DependencyResult, err error) {
		issue, err := t.FindIssue(ref)
		if err != nil {
			return result, err
		}
		before := len(issue.DependsOn)
		for _, other := range others {
			id, err := edit(t, &issue, other)
			if err != nil {
				return result, err
			}
			result.DependsOn = append(result.DependsOn, id)
		}
		if len(issue.DependsOn) == before {
			result.Result = t.ReportRepeat(action, &issue)
		} else {
			result.Result = t.SaveAndReport(action, &issue)
		}
		return result, issue.Validate()
	})
}

// Of returns what an issue depends on, deleted issues aside.
func Of(ctx context.Context, p *engine.Project, ref string) (api.Prerequisites, error) {
	return engine.Read(ctx, p, func(t *engine.Txn) (api.Prerequisites, error) {
		issue, err := t.FindIssueOrFocus(ref)
		issues := slices.DeleteFunc(t.LoadIssues(issue.DependsOn), func(i todo.Issue) bool { return i.Deleted() })
		return api.Prerequisites{Issue: issue, Dependencies: lists.IDsOf(lists.Pointers(issues)), Unmet: lists.NonNil(t.UnmetDependencies(&issue)), Issues: issues}, err
	})
}

// WaitingFor returns what waits for an issue: directly, or through others too.
func WaitingFor(ctx context.Context, p *engine.Project, ref string, directOnly bool) (api.Dependents, error) {
	return engine.Read(ctx, p, func(t *engine.Txn) (api.Dependents, error) {
		issue, err := t.FindIssueOrFocus(ref)
		if err != nil {
			return api.Dependents{}, err
		}
		unsettled := t.Issues().Unsettled()
		dependents := finding.DependentsAmong(unsettled)
		found := api.Dependents{Issue: issue, Direct: lists.NonNil(dependents[issue.ID]), All: []todo.ID{}}
		seen := map[todo.ID]bool{}
		for queue := []todo.ID{issue.ID}; len(queue) > 0; queue = queue[1:] {
			for _, id := range dependents[queue[0]] {
				if seen[id] {
					continue
				}
				seen[id], found.All = true, append(found.All, id)
				found.Issues = append(found.Issues, api.StalledIssue{Issue: *lists.FindSorted(unsettled, id), WaitsFor: []todo.ID{queue[0]}})
				if !directOnly {
					queue = append(queue, id)
				}
			}
		}
		found.DirectCount, found.TransitiveCount = len(found.Direct), len(found.All)-len(found.Direct)
		return found, nil
	})
}

// Blocked lists the issues whose status is blocked, and those not yet submitted
// that have an unmet dependency or that an ancestor holds back, most urgent first.
func Blocked(ctx context.Context, p *engine.Project) ([]api.StalledIssue, error) {
	return engine.Read(ctx, p, func(t *engine.Txn) ([]api.StalledIssue, error) {
		unsettled := lists.Pointers(t.Issues().Unsettled())
		slices.SortFunc(unsettled, todo.ByUrgency)
		graph, holdbacks := todo.NewGraph(unsettled), t.Holdbacks()
		blocked := []api.StalledIssue{}
		for _, issue := range unsettled {
			if issue.Status == todo.InReview || issue.Status == todo.Closed {
				continue
			}
			stalled := api.StalledIssue{Issue: *issue, WaitsFor: lists.NonNil(graph.Unmet(issue)), HeldBackBy: holdbacks.Of(issue)}
			if issue.Status == todo.Blocked {
				stalled.Reason = lastBlocker(t, issue.ID)
			}
			if issue.Status == todo.Blocked || len(stalled.WaitsFor) > 0 || len(stalled.HeldBackBy) > 0 {
				blocked = append(blocked, stalled)
			}
		}
		return blocked, nil
	})
}

func lastBlocker(t *engine.Txn, id todo.ID) string {
	for _, entry := range slices.Backward(t.Entries().Of(id)) {
		if entry.Type == journal.Blocker && entry.Stands() {
			return entry.Text
		}
	}
	return ""
}

// Ready lists the issues that the caller could start now, in the order in which
// [Claims.Next] considers them.
func Ready(ctx context.Context, p *engine.Project, limit int) (api.Listing, error) {
	return engine.Read(ctx, p, func(t *engine.Txn) (api.Listing, error) {
		return finding.Listing(Ranked(t, t.Issues().Unsettled()), limit), nil
	})
}
