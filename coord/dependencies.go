package coord

import (
	"context"
	"slices"

	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

// Dependencies records which issues wait for which, and says what follows.
type Dependencies struct{ p *Project }

// Dependencies returns the handle.
func (p *Project) Dependencies() Dependencies { return Dependencies{p} }

// The actions on dependencies.
const (
	DependencyAdded   Action = "dependency_added"
	DependencyRemoved Action = "dependency_removed"
)

// DependencyResult is what a write did to an issue's dependencies.
type DependencyResult struct {
	Result
	// DependsOn are the issues that were named.
	DependsOn []todo.ID `json:"depends_on"`
}

// Add makes an issue wait for others. It refuses to close a cycle.
func (d Dependencies) Add(ctx context.Context, ref string, on ...string) (DependencyResult, error) {
	return d.change(ctx, "dep add", DependencyAdded, ref, on, func(t *txn, issue *todo.Issue, other string) (todo.ID, error) {
		dependency, err := t.issue(other)
		if err != nil {
			return "", err
		}
		return dependency.ID, t.depend(issue, dependency.ID)
	})
}

// Remove stops an issue waiting for others.
func (d Dependencies) Remove(ctx context.Context, ref string, on ...string) (DependencyResult, error) {
	return d.change(ctx, "dep rm", DependencyRemoved, ref, on, func(t *txn, issue *todo.Issue, other string) (todo.ID, error) {
		dependency, err := t.anyIssue(other)
		if slices.Contains(dependency.DependsOn, issue.ID) {
			t.warn("it is %s that waits for %s; to end that: td dep rm %[1]s %[2]s", dependency.ID, issue.ID)
		}
		issue.DependsOn = slices.DeleteFunc(issue.DependsOn, func(id todo.ID) bool { return id == dependency.ID })
		return dependency.ID, err
	})
}

func (d Dependencies) change(ctx context.Context, command string, action Action, ref string, others []string,
	edit func(t *txn, issue *todo.Issue, other string) (todo.ID, error),
) (DependencyResult, error) {
	return write(ctx, d.p, command, func(t *txn) (result DependencyResult, err error) {
		issue, err := t.issue(ref)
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
			result.Result = t.repeated(action, &issue)
		} else {
			result.Result = t.done(action, &issue)
		}
		return result, issue.Validate()
	})
}

// Prerequisites are the issues that one waits for directly.
type Prerequisites struct {
	Issue        todo.Issue `json:"issue"`
	Dependencies []todo.ID  `json:"dependencies"`
	// Unmet are those that are not closed, or have yet to land.
	Unmet []todo.ID `json:"unmet"`
	// Issues are the Dependencies themselves.
	Issues []todo.Issue `json:"-"`
}

// Of returns what an issue depends on, deleted issues aside.
func (d Dependencies) Of(ctx context.Context, ref string) (Prerequisites, error) {
	return read(ctx, d.p, func(t *txn) (Prerequisites, error) {
		issue, err := t.issueOrFocus(ref)
		issues := slices.DeleteFunc(t.load(issue.DependsOn), func(i todo.Issue) bool { return i.Deleted() })
		return Prerequisites{issue, idsOf(pointers(issues)), listOf(t.unmet(&issue)), issues}, err
	})
}

// Dependents are the unfinished issues that wait for one.
type Dependents struct {
	Issue       todo.Issue `json:"issue"`
	Direct      []todo.ID  `json:"direct"`
	DirectCount int        `json:"direct_count"`
	// All adds those that wait through others, nearest first. TransitiveCount
	// counts only these.
	All             []todo.ID `json:"all"`
	TransitiveCount int       `json:"transitive_count"`
	// Issues are All themselves, each with the issue that it waits through.
	Issues []StalledIssue `json:"-"`
}

// StalledIssue is an issue that cannot go on, and why.
type StalledIssue struct {
	todo.Issue
	// WaitsFor are its unmet dependencies.
	WaitsFor []todo.ID `json:"waits_for"`
	// Reason is what was said when its status was set to blocked.
	Reason string `json:"reason,omitempty"`
	// HeldBackBy are the ancestors that are blocked, deferred or waiting, nearest first.
	HeldBackBy []todo.Holdback `json:"held_back_by,omitempty"`
}

// WaitingFor returns what waits for an issue: directly, or through others too.
func (d Dependencies) WaitingFor(ctx context.Context, ref string, directOnly bool) (Dependents, error) {
	return read(ctx, d.p, func(t *txn) (Dependents, error) {
		issue, err := t.issueOrFocus(ref)
		if err != nil {
			return Dependents{}, err
		}
		unsettled := t.Issues().Unsettled()
		dependents := dependentsAmong(unsettled)
		found := Dependents{Issue: issue, Direct: listOf(dependents[issue.ID]), All: []todo.ID{}}
		seen := map[todo.ID]bool{}
		for queue := []todo.ID{issue.ID}; len(queue) > 0; queue = queue[1:] {
			for _, id := range dependents[queue[0]] {
				if seen[id] {
					continue
				}
				seen[id], found.All = true, append(found.All, id)
				found.Issues = append(found.Issues, StalledIssue{Issue: *among(unsettled, id), WaitsFor: []todo.ID{queue[0]}})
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
func (d Dependencies) Blocked(ctx context.Context) ([]StalledIssue, error) {
	return read(ctx, d.p, func(t *txn) ([]StalledIssue, error) {
		unsettled := pointers(t.Issues().Unsettled())
		slices.SortFunc(unsettled, todo.ByUrgency)
		graph, holdbacks := todo.NewGraph(unsettled), t.holdbacks()
		blocked := []StalledIssue{}
		for _, issue := range unsettled {
			if issue.Status == todo.InReview || issue.Status == todo.Closed {
				continue
			}
			stalled := StalledIssue{Issue: *issue, WaitsFor: listOf(graph.Unmet(issue)), HeldBackBy: holdbacks.Of(issue)}
			if issue.Status == todo.Blocked {
				stalled.Reason = t.lastBlocker(issue.ID)
			}
			if issue.Status == todo.Blocked || len(stalled.WaitsFor) > 0 || len(stalled.HeldBackBy) > 0 {
				blocked = append(blocked, stalled)
			}
		}
		return blocked, nil
	})
}

func (t *txn) lastBlocker(id todo.ID) string {
	for _, entry := range slices.Backward(t.Entries().Of(id)) {
		if entry.Type == journal.Blocker && entry.Stands() {
			return entry.Text
		}
	}
	return ""
}

// Ready lists the issues that the caller could start now, in the order in which
// [Claims.Next] considers them.
func (d Dependencies) Ready(ctx context.Context, limit int) (Listing, error) {
	return read(ctx, d.p, func(t *txn) (Listing, error) {
		return listing(t.ranked(t.Issues().Unsettled()), limit), nil
	})
}

func dependentsAmong(issues []todo.Issue) map[todo.ID][]todo.ID {
	dependents := map[todo.ID][]todo.ID{}
	for _, issue := range pointers(issues) {
		for _, id := range issue.DependsOn {
			if !issue.Deleted() {
				dependents[id] = append(dependents[id], issue.ID)
			}
		}
	}
	return dependents
}
