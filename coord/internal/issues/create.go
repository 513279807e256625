package issues

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/finding"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/lists"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

// Create makes an open issue: a P2 task, unless the fields say otherwise.
func Create(ctx context.Context, p *engine.Project, fields api.Fields) (api.Result, error) {
	return engine.Write(ctx, p, "create", func(t *engine.Txn) (api.Result, error) {
		issue, err := CreateOne(t, fields)
		if err != nil {
			return api.Result{}, err
		}
		return finding.WithRelated(t, t.Report(api.Created, &issue)), nil
	})
}

func CreateOne(t *engine.Txn, fields api.Fields) (todo.Issue, error) {
	issue := todo.Issue{
		ID: todo.NewID(t.Issues().Has), Status: todo.Open, Type: todo.Task, Priority: todo.P2,
		Creator: t.Me.ID, CreatedBranch: t.Caller.Branch, CreatedAt: t.Now,
	}
	if err := edit(t, &issue, fields); err != nil {
		return issue, err
	}
	// An agent that misreads the answer asks again.
	for _, twin := range t.Issues().Titled(issue.Title) {
		if twin != issue.ID {
			t.Warn("%s already has this title; if this is a duplicate: td delete %s", twin, issue.ID)
			break
		}
	}
	t.RecordText(&issue, journal.Opened, "")
	return issue, nil
}

// edit sets fields on an issue and stores it.
func edit(t *engine.Txn, issue *todo.Issue, f api.Fields) error {
	if f.DeferUntil != nil && issue.DeferUntil != "" && *f.DeferUntil > issue.DeferUntil {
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
	issue.Title, issue.Labels = strings.TrimSpace(issue.Title), lists.Distinct(issue.Labels)
	if err := cmp.Or(setParent(t, issue, f.Parent), setDependencies(t, issue, f.DependsOn),
		t.SetTouches(issue, f.Touches), issue.Validate()); err != nil {
		return err
	}
	t.Save(issue)
	return setDependents(t, issue, f.Blocks)
}

func setParent(t *engine.Txn, issue *todo.Issue, ref *string) error {
	if ref == nil {
		return nil
	}
	if issue.Parent = ""; *ref == "" {
		return nil
	}
	parent, err := t.FindIssue(*ref)
	if err != nil {
		return err
	}
	issue.Parent = parent.ID
	return RefuseParentCycle(t, issue)
}

func RefuseParentCycle(t *engine.Txn, issue *todo.Issue) error {
	if issue.Parent == "" {
		return nil
	}
	return RefuseCycle("parents", todo.Cycle(issue.ID, issue.Parent, func(id todo.ID) []todo.ID {
		ancestor, _ := t.Issues().Get(id)
		return lists.Distinct([]todo.ID{ancestor.Parent})
	}))
}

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

// Depend makes an issue wait for another. Every route to a dependency comes here.
func Depend(t *engine.Txn, issue *todo.Issue, on todo.ID) error {
	if slices.Contains(issue.DependsOn, on) {
		return nil
	}
	issue.DependsOn = append(slices.Clip(issue.DependsOn), on)
	if !t.Issues().Has(issue.ID) {
		return nil // nothing can wait for it yet
	}
	return RefuseCycle("dependencies", todo.Cycle(issue.ID, on, func(id todo.ID) []todo.ID {
		next, _ := t.Issues().Get(id)
		return next.DependsOn
	}))
}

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
		if err := cmp.Or(Depend(t, &dependent, issue.ID), dependent.Validate()); err != nil {
			return err
		}
		t.Save(&dependent)
	}
	return nil
}

func RefuseCycle(of string, loop []todo.ID) error {
	const ends = 10
	switch {
	case loop == nil:
		return nil
	case len(loop) > 3*ends:
		loop = slices.Concat(loop[:ends], []todo.ID{"…"}, loop[len(loop)-ends:])
	}
	return fault.New(fault.Cycle, "that would make a cycle of %s: %s", of, text.Join(loop, " → ")).
		WithHint("remove one of those links first")
}
