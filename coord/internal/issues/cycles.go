package issues

import (
	"slices"

	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/todo"
)

// RefuseCycles fails if one of an issue's dependencies, or its parent, leads back to it.
func RefuseCycles(t *engine.Txn, issue *todo.Issue) error {
	for _, id := range issue.DependsOn {
		if err := refuseDependencyCycle(t, issue.ID, id); err != nil {
			return err
		}
	}
	return refuseParentCycle(t, issue)
}

func refuseDependencyCycle(t *engine.Txn, issue, dependency todo.ID) error {
	if !t.Issues().Has(issue) {
		return nil // it is being created, so nothing can wait for it yet
	}
	dependenciesOf := func(id todo.ID) []todo.ID {
		other, _ := t.Issues().Get(id)
		return other.DependsOn
	}
	return RefuseCycle("dependencies", todo.Cycle(issue, dependency, dependenciesOf))
}

func refuseParentCycle(t *engine.Txn, issue *todo.Issue) error {
	if issue.Parent == "" {
		return nil
	}
	parentOf := func(id todo.ID) []todo.ID {
		other, _ := t.Issues().Get(id)
		if other.Parent == "" {
			return nil
		}
		return []todo.ID{other.Parent}
	}
	return RefuseCycle("parents", todo.Cycle(issue.ID, issue.Parent, parentOf))
}

// RefuseCycle turns what [todo.Cycle] found, if anything, into an error. links says what
// the cycle is made of, such as "parents". Of a long cycle, only the two ends are shown.
func RefuseCycle(links string, cycle []todo.ID) error {
	if cycle == nil {
		return nil
	}
	const shownAtEachEnd = 10
	if len(cycle) > 3*shownAtEachEnd {
		cycle = slices.Concat(cycle[:shownAtEachEnd], []todo.ID{"…"}, cycle[len(cycle)-shownAtEachEnd:])
	}
	return fault.New(fault.Cycle, "that would make a cycle of %s: %s", links, text.Join(cycle, " → ")).
		WithHint("remove one of those links first")
}
