package coord

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

// Issues creates, changes and finds issues.
type Issues struct{ p *Project }

// Issues returns the handle.
func (p *Project) Issues() Issues { return Issues{p} }

// Fields are the parts of an issue that people set. One that is nil is left as it
// is, or takes its default; one that points at a zero value is emptied.
type Fields struct {
	Title       *string
	Description *string
	Acceptance  *string
	Goal        *string
	Sprint      *string
	Type        *todo.Type
	Priority    *todo.Priority
	Points      *int
	Minor       *bool
	Labels      *[]string
	Parent      *string
	DependsOn   *[]string
	// Touches are the files that the work will change, as [Locks] takes them.
	Touches *[]string
	// Blocks are the issues that wait for this one.
	Blocks     *[]string
	DeferUntil *todo.Date
	Due        *todo.Date
}

// Create makes an open issue: a P2 task, unless the fields say otherwise.
func (i Issues) Create(ctx context.Context, fields Fields) (Result, error) {
	return write(ctx, i.p, "create", func(t *txn) (Result, error) {
		issue, err := t.create(fields)
		if err != nil {
			return Result{}, err
		}
		return t.withRelated(t.result(Created, &issue)), nil
	})
}

func (t *txn) create(fields Fields) (todo.Issue, error) {
	issue := todo.Issue{
		ID: todo.NewID(t.Issues().Has), Status: todo.Open, Type: todo.Task, Priority: todo.P2,
		Creator: t.me.ID, CreatedBranch: t.caller.Branch, CreatedAt: t.now,
	}
	if err := t.edit(&issue, fields); err != nil {
		return issue, err
	}
	// An agent that misreads the answer asks again.
	for _, twin := range t.Issues().Titled(issue.Title) {
		if twin != issue.ID {
			t.warn("%s already has this title; if this is a duplicate: td delete %s", twin, issue.ID)
			break
		}
	}
	t.note(&issue, journal.Opened, "")
	return issue, nil
}

// edit sets fields on an issue and stores it.
func (t *txn) edit(issue *todo.Issue, f Fields) error {
	if f.DeferUntil != nil && issue.DeferUntil != "" && *f.DeferUntil > issue.DeferUntil {
		issue.DeferCount++
	}
	assign(&issue.Title, f.Title)
	assign(&issue.Description, f.Description)
	assign(&issue.Acceptance, f.Acceptance)
	assign(&issue.Goal, f.Goal)
	assign(&issue.Sprint, f.Sprint)
	assign(&issue.Type, f.Type)
	assign(&issue.Priority, f.Priority)
	assign(&issue.Points, f.Points)
	assign(&issue.Minor, f.Minor)
	assign(&issue.Labels, f.Labels)
	assign(&issue.DeferUntil, f.DeferUntil)
	assign(&issue.Due, f.Due)
	issue.Title, issue.Labels = strings.TrimSpace(issue.Title), distinct(issue.Labels)
	if err := cmp.Or(t.setParent(issue, f.Parent), t.setDependencies(issue, f.DependsOn),
		t.setTouches(issue, f.Touches), issue.Validate()); err != nil {
		return err
	}
	t.save(issue)
	return t.setDependents(issue, f.Blocks)
}

func assign[V any](field, value *V) {
	if value != nil {
		*field = *value
	}
}

func (t *txn) setParent(issue *todo.Issue, ref *string) error {
	if ref == nil {
		return nil
	}
	if issue.Parent = ""; *ref == "" {
		return nil
	}
	parent, err := t.issue(*ref)
	if err != nil {
		return err
	}
	issue.Parent = parent.ID
	return t.refuseParentCycle(issue)
}

func (t *txn) refuseParentCycle(issue *todo.Issue) error {
	if issue.Parent == "" {
		return nil
	}
	return refuseCycle("parents", todo.Cycle(issue.ID, issue.Parent, func(id todo.ID) []todo.ID {
		ancestor, _ := t.Issues().Get(id)
		return distinct([]todo.ID{ancestor.Parent})
	}))
}

func (t *txn) setDependencies(issue *todo.Issue, refs *[]string) error {
	if refs == nil {
		return nil
	}
	ids, err := t.issueIDs(distinct(*refs))
	if err != nil {
		return err
	}
	issue.DependsOn = nil
	for _, id := range ids {
		if err := t.depend(issue, id); err != nil {
			return err
		}
	}
	return nil
}

// depend makes an issue wait for another. Every route to a dependency comes here.
func (t *txn) depend(issue *todo.Issue, on todo.ID) error {
	if slices.Contains(issue.DependsOn, on) {
		return nil
	}
	issue.DependsOn = append(slices.Clip(issue.DependsOn), on)
	if !t.Issues().Has(issue.ID) {
		return nil // nothing can wait for it yet
	}
	return refuseCycle("dependencies", todo.Cycle(issue.ID, on, func(id todo.ID) []todo.ID {
		next, _ := t.Issues().Get(id)
		return next.DependsOn
	}))
}

func (t *txn) setDependents(issue *todo.Issue, refs *[]string) error {
	if refs == nil {
		return nil
	}
	ids, err := t.issueIDs(distinct(*refs))
	if err != nil {
		return err
	}
	for _, former := range t.load(t.Issues().Dependents(issue.ID)) {
		if !slices.Contains(ids, former.ID) {
			former.DependsOn = slices.DeleteFunc(former.DependsOn, func(id todo.ID) bool { return id == issue.ID })
			t.save(&former)
		}
	}
	for _, dependent := range t.load(ids) {
		if err := cmp.Or(t.depend(&dependent, issue.ID), dependent.Validate()); err != nil {
			return err
		}
		t.save(&dependent)
	}
	return nil
}

func refuseCycle(of string, loop []todo.ID) error {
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
