package planning

import (
	"context"
	"slices"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/finding"
	"github.com/tandem/tandem/coord/internal/issues"
	"github.com/tandem/tandem/internal/lists"
	"github.com/tandem/tandem/todo"
)

// Add makes an issue wait for others. It refuses to close a cycle.
func Add(ctx context.Context, p *engine.Project, ref string, on ...string) (api.DependencyResult, error) {
	return engine.Write(ctx, p, "dep add", func(t *engine.Txn) (api.DependencyResult, error) {
		return editDependencies(t, api.DependencyAdded, ref, on, addDependency)
	})
}

// Remove stops an issue waiting for others.
func Remove(ctx context.Context, p *engine.Project, ref string, on ...string) (api.DependencyResult, error) {
	return engine.Write(ctx, p, "dep rm", func(t *engine.Txn) (api.DependencyResult, error) {
		return editDependencies(t, api.DependencyRemoved, ref, on, removeDependency)
	})
}

// dependencyEdit adds or removes the dependency that ref names, and returns its id.
type dependencyEdit func(t *engine.Txn, issue *todo.Issue, ref string) (todo.ID, error)

func addDependency(t *engine.Txn, issue *todo.Issue, ref string) (todo.ID, error) {
	dependency, err := t.FindIssue(ref)
	if err != nil {
		return "", err
	}
	return dependency.ID, issues.Depend(t, issue, dependency.ID)
}

func removeDependency(t *engine.Txn, issue *todo.Issue, ref string) (todo.ID, error) {
	dependency, err := t.FindIssueEvenDeleted(ref)
	if err != nil {
		return "", err
	}
	namedBackwards := slices.Contains(dependency.DependsOn, issue.ID)
	if namedBackwards {
		t.Warn("it is %s that waits for %s; to end that: td dep rm %[1]s %[2]s", dependency.ID, issue.ID)
	}
	issue.DependsOn = slices.DeleteFunc(issue.DependsOn, func(id todo.ID) bool { return id == dependency.ID })
	return dependency.ID, nil
}

// editDependencies makes one edit to an issue for each of the others, and saves it if that changed anything.
func editDependencies(
	t *engine.Txn, action api.Action, ref string, others []string, edit dependencyEdit,
) (api.DependencyResult, error) {
	issue, err := t.FindIssue(ref)
	if err != nil {
		return api.DependencyResult{}, err
	}
	var result api.DependencyResult
	before := len(issue.DependsOn)
	for _, other := range others {
		id, err := edit(t, &issue, other)
		if err != nil {
			return api.DependencyResult{}, err
		}
		result.DependsOn = append(result.DependsOn, id)
	}
	if err := issue.Validate(); err != nil {
		return api.DependencyResult{}, err
	}
	if len(issue.DependsOn) == before {
		result.Result = t.ReportRepeat(action, &issue)
	} else {
		result.Result = t.SaveAndReport(action, &issue)
	}
	return result, nil
}

// Of returns what an issue depends on, leaving out deleted issues.
func Of(ctx context.Context, p *engine.Project, ref string) (api.Prerequisites, error) {
	return engine.Read(ctx, p, func(t *engine.Txn) (api.Prerequisites, error) {
		issue, err := t.FindIssueOrFocus(ref)
		if err != nil {
			return api.Prerequisites{}, err
		}
		dependencies := slices.DeleteFunc(t.LoadIssues(issue.DependsOn), func(i todo.Issue) bool { return i.Deleted() })
		return api.Prerequisites{
			Issue:        issue,
			Dependencies: lists.IDsOf(lists.Pointers(dependencies)),
			Unmet:        lists.NonNil(t.UnmetDependencies(&issue)),
			Issues:       dependencies,
		}, nil
	})
}

// WaitingFor returns what waits for an issue: directly, or through others too. The nearest come first.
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
			awaited := queue[0]
			for _, id := range dependents[awaited] {
				if seen[id] {
					continue
				}
				seen[id] = true
				stalled := api.StalledIssue{Issue: *lists.FindSorted(unsettled, id), WaitsFor: []todo.ID{awaited}}
				found.All = append(found.All, id)
				found.Issues = append(found.Issues, stalled)
				if !directOnly {
					queue = append(queue, id)
				}
			}
		}
		found.DirectCount = len(found.Direct)
		found.TransitiveCount = len(found.All) - len(found.Direct)
		return found, nil
	})
}
