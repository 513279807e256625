package issues

import (
	"slices"
	"strings"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/lists"
	"github.com/tandem/tandem/todo"
)

// saveFields sets on an issue each field that is not nil, and stores the issue.
func saveFields(t *engine.Txn, issue *todo.Issue, f api.Fields) error {
	deferredFurther := f.DeferUntil != nil && issue.DeferUntil != "" && *f.DeferUntil > issue.DeferUntil
	if deferredFurther {
		issue.DeferCount++
	}
	lists.Assign(&issue.Title, f.Title)
	lists.Assign(&issue.Description, f.Description)
	lists.Assign(&issue.Acceptance, f.Acceptance)
	lists.Assign(&issue.Goal, f.Goal)
	lists.Assign(&issue.Sprint, f.Sprint)
	lists.Assign(&issue.Type, f.Type)
	lists.Assign(&issue.Priority, f.Priority)
	lists.Assign(&issue.Points, f.Points)
	lists.Assign(&issue.Minor, f.Minor)
	lists.Assign(&issue.Labels, f.Labels)
	lists.Assign(&issue.DeferUntil, f.DeferUntil)
	lists.Assign(&issue.Due, f.Due)
	issue.Title = strings.TrimSpace(issue.Title)
	issue.Labels = lists.Distinct(issue.Labels)

	if err := setParent(t, issue, f.Parent); err != nil {
		return err
	}
	if err := setDependencies(t, issue, f.DependsOn); err != nil {
		return err
	}
	if err := t.SetTouches(issue, f.Touches); err != nil {
		return err
	}
	if err := issue.Validate(); err != nil {
		return err
	}
	// The issue is saved first, so that the search for a cycle can see its dependencies.
	t.Save(issue)
	return setDependents(t, issue, f.Blocks)
}

// setParent moves an issue under another. The empty ref leaves it with no parent.
func setParent(t *engine.Txn, issue *todo.Issue, ref *string) error {
	if ref == nil {
		return nil
	}
	if *ref == "" {
		issue.Parent = ""
		return nil
	}
	parent, err := t.FindIssue(*ref)
	if err != nil {
		return err
	}
	issue.Parent = parent.ID
	return refuseParentCycle(t, issue)
}

// setDependencies replaces the list of issues that this one waits for.
func setDependencies(t *engine.Txn, issue *todo.Issue, refs *[]string) error {
	if refs == nil {
		return nil
	}
	ids, err := t.FindIssueIDs(lists.Distinct(*refs))
	if err != nil {
		return err
	}
	issue.DependsOn = nil
	for _, id := range ids {
		if err := Depend(t, issue, id); err != nil {
			return err
		}
	}
	return nil
}

// setDependents makes exactly the named issues wait for this one, and stores them.
func setDependents(t *engine.Txn, issue *todo.Issue, refs *[]string) error {
	if refs == nil {
		return nil
	}
	ids, err := t.FindIssueIDs(lists.Distinct(*refs))
	if err != nil {
		return err
	}
	for _, former := range t.LoadIssues(t.Issues().Dependents(issue.ID)) {
		if !slices.Contains(ids, former.ID) {
			former.DependsOn = slices.DeleteFunc(former.DependsOn, func(id todo.ID) bool { return id == issue.ID })
			t.Save(&former)
		}
	}
	for _, dependent := range t.LoadIssues(ids) {
		if err := Depend(t, &dependent, issue.ID); err != nil {
			return err
		}
		if err := dependent.Validate(); err != nil {
			return err
		}
		t.Save(&dependent)
	}
	return nil
}

// Depend makes an issue wait for another, unless that would close a cycle. Every
// command that adds a dependency uses it. The caller saves the issue.
func Depend(t *engine.Txn, issue *todo.Issue, on todo.ID) error {
	if slices.Contains(issue.DependsOn, on) {
		return nil
	}
	issue.DependsOn = append(slices.Clip(issue.DependsOn), on)
	return refuseDependencyCycle(t, issue.ID, on)
}
