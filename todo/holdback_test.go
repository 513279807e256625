package todo_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tandem/tandem/todo"
)

// plan is a project written as one line for each issue: its id, and then words such as "in:PARENT" or "after:DEPENDENCY".
type plan map[todo.ID]*todo.Issue

func planOf(lines ...string) plan {
	p := plan{}
	for _, line := range lines {
		words := strings.Fields(line)
		issue := &todo.Issue{ID: todo.ID(words[0]), Status: todo.Open, Type: todo.Task}
		for _, word := range words[1:] {
			key, value, _ := strings.Cut(word, ":")
			switch key {
			case "in":
				issue.Parent = todo.ID(value)
			case "after":
				issue.DependsOn = append(issue.DependsOn, todo.ID(value))
			case "until":
				issue.DeferUntil = todo.Date(value)
			case "epic":
				issue.Type = todo.Epic
			case "deleted":
				issue.DeletedAt = time.Unix(1, 0)
			case "unlanded":
				issue.Status, issue.Landing = todo.Closed, todo.AwaitsLanding
			default:
				issue.Status = todo.Status(key)
			}
		}
		p[issue.ID] = issue
	}
	return p
}

func (p plan) Issue(id todo.ID) *todo.Issue { return p[id] }

func (p plan) Unfinished(id todo.ID) bool { return p[id] != nil && !p[id].Settled() }

func (p plan) Children(id todo.ID) []todo.ID {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(p)), func(child todo.ID) bool { return p[child].Parent != id })
}

// sparsePlan leaves out every child that Relations.Children is allowed to.
type sparsePlan struct{ plan }

func (p sparsePlan) Children(id todo.ID) []todo.ID {
	return slices.DeleteFunc(p.plan.Children(id), func(id todo.ID) bool {
		child := p.plan[id]
		hasNeeds := child.Type == todo.Epic || len(child.DependsOn) > 0
		return child.Settled() || !hasNeeds
	})
}

func TestLeavingOutSimpleChildrenChangesNoHoldback(t *testing.T) {
	states := []string{"open", "open", "epic", "epic", "epic blocked", "closed", "epic unlanded"}
	for seed := range uint64(3000) {
		random := rand.New(rand.NewPCG(seed, 0))
		const size = 9
		// Parents go by one order and dependencies by another, so that only the two together make loops.
		ids := random.Perm(size)
		var lines []string
		for n, id := range ids {
			line := fmt.Sprint(id, " ", states[random.IntN(len(states))])
			if id > 0 && random.IntN(4) > 0 {
				line += fmt.Sprint(" in:", random.IntN(id))
			}
			if n > 0 && random.IntN(2) == 0 {
				line += fmt.Sprint(" after:", ids[random.IntN(n)])
			}
			lines = append(lines, line)
		}
		p := planOf(lines...)
		whole, sparse := todo.NewHoldbacks(p, "2027-01-10"), todo.NewHoldbacks(sparsePlan{p}, "2027-01-10")
		for _, id := range slices.Sorted(maps.Keys(p)) {
			got, want := fmt.Sprint(sparse.Of(p[id])), fmt.Sprint(whole.Of(p[id]))
			if got != want {
				t.Fatalf("%s in %q: got %s, want %s", id, lines, got, want)
			}
		}
	}
}

func TestWhatHoldsBackTheIssuesBelowIt(t *testing.T) {
	const today = "2027-01-10"
	for name, c := range map[string]struct {
		plan plan
		want []string
	}{
		"an open epic":   {planOf("e epic", "a in:e"), nil},
		"a missing epic": {planOf("a in:e"), nil},
		"a blocked epic, at any depth": {
			planOf("e epic blocked", "a in:e", "b in:a", "other"),
			[]string{"a under e, which is blocked", "b under e, which is blocked"},
		},
		"a parent that is no epic": {planOf("p blocked", "a in:p"), []string{"a under p, which is blocked"}},
		"a deferred epic": {
			planOf("e epic until:2027-01-11", "a in:e"), []string{"a under e, which is deferred until 2027-01-11"},
		},
		"an epic whose day has come": {planOf("e epic until:2027-01-10", "a in:e"), nil},
		"a later phase": {
			planOf("one epic", "a in:one", "two epic after:one", "b in:two"), []string{"b under two, which waits for one"},
		},
		"met dependencies":      {planOf("x closed", "y deleted", "e epic after:x after:y after:gone", "a in:e"), nil},
		"code that is unlanded": {planOf("x unlanded", "e epic after:x", "a in:e"), []string{"a under e, which waits for x"}},
		"a closed or deleted epic": {
			planOf("x", "e epic closed after:x until:2030-01-01", "a in:e", "f epic blocked deleted", "b in:f"), nil,
		},
		"through a closed parent": {
			planOf("e epic blocked", "p closed in:e", "a in:p"),
			[]string{"a under e, which is blocked", "p under e, which is blocked"},
		},
		"every reason, nearest first": {
			planOf("x", "e epic blocked after:x", "p in:e until:2030-01-01", "a in:p"),
			[]string{
				"a under p, which is deferred until 2030-01-01", "a under e, which is blocked and waits for x",
				"p under e, which is blocked and waits for x",
			},
		},
		"a dependency on its own descendants": {planOf("e epic after:a after:c", "a in:e", "b in:e", "c in:b"), nil},
		"its own child, and another issue": {
			planOf("x", "e epic after:a after:x", "a in:e"), []string{"a under e, which waits for x"},
		},
		"a dependency that waits for one child": {
			planOf("e epic after:x", "x after:a", "a in:e", "b in:e"), []string{"b under e, which waits for x"},
		},
		"an earlier phase that needs a task of the later": {
			planOf("one epic", "a in:one after:b", "two epic after:one", "b in:two", "c in:two"),
			[]string{"c under two, which waits for one"},
		},
		"two epics that wait for each other's child": {
			planOf("e epic after:b", "a in:e", "f epic after:a", "b in:f", "c in:f"), []string{"c under f, which waits for a"},
		},
		"a loop lifts no block": {
			planOf("e epic blocked after:x", "x after:a", "a in:e"), []string{"a under e, which is blocked"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			rule := todo.NewHoldbacks(c.plan, today)
			var got []string
			for _, id := range slices.Sorted(maps.Keys(c.plan)) {
				for _, holdback := range rule.Of(c.plan[id]) {
					got = append(got, string(id)+" "+holdback.String())
				}
			}
			if !slices.Equal(got, c.want) {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}
