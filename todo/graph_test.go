package todo_test

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/tandem/tandem/todo"
)

// acyclic draws issues that depend only on earlier ones, and shuffles them.
func acyclic(t *rapid.T) []*todo.Issue {
	var issues []*todo.Issue
	for n := range rapid.IntRange(0, 9).Draw(t, "issues") {
		issue := &todo.Issue{
			ID:     todo.ID(fmt.Sprint("td-", n)),
			Status: rapid.SampledFrom(todo.Statuses()).Draw(t, "status"),
			Type:   rapid.SampledFrom(todo.Types()).Draw(t, "type"),
			Points: rapid.IntRange(0, 5).Draw(t, "points"),
		}
		for _, earlier := range issues {
			if rapid.Bool().Draw(t, "depends") {
				issue.DependsOn = append(issue.DependsOn, earlier.ID)
			}
		}
		issues = append(issues, issue)
	}
	return rapid.Permutation(issues).Draw(t, "order")
}

// explore tries every chain from an issue, noting what it reaches, and gives
// the weight of the heaviest.
func explore(from *todo.Issue, issues []*todo.Issue, reached map[todo.ID]bool) int {
	heaviest := 0
	for _, next := range issues {
		if !next.Settled() && slices.Contains(next.DependsOn, from.ID) {
			reached[next.ID] = true
			heaviest = max(heaviest, explore(next, issues, reached))
		}
	}
	return from.Weight() + heaviest
}

func TestGraphAgreesWithTryingEveryChain(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		issues := acyclic(t)
		graph := todo.NewGraph(issues)
		heaviest := 0
		for _, issue := range issues {
			reached := map[todo.ID]bool{}
			if !issue.Settled() {
				heaviest = max(heaviest, explore(issue, issues, reached))
			}
			if got := graph.Unblocks(issue.ID); got != len(reached) {
				t.Fatalf("%s unblocks %d, want %d", issue.ID, got, len(reached))
			}
		}
		weight, path := 0, graph.CriticalPath()
		for n, issue := range path {
			weight += issue.Weight()
			if issue.Settled() || n > 0 && !slices.Contains(issue.DependsOn, path[n-1].ID) {
				t.Fatalf("step %d, %s, does not continue a chain of unfinished work", n, issue.ID)
			}
		}
		if weight != heaviest {
			t.Fatalf("the critical path weighs %d, want %d", weight, heaviest)
		}
	})
}

func chainOf(length int) []*todo.Issue {
	issues := make([]*todo.Issue, length)
	for n := range issues {
		issues[n] = &todo.Issue{ID: todo.ID(fmt.Sprintf("td-%06x", n)), Status: todo.Open}
		if n > 0 {
			issues[n].DependsOn = []todo.ID{issues[n-1].ID}
		}
	}
	return issues
}

func TestGraphOfALongChain(t *testing.T) {
	issues := chainOf(5000)
	graph := todo.NewGraph(issues)
	if !slices.Equal(graph.CriticalPath(), issues) {
		t.Error("the critical path is not the whole chain")
	}
	for n, issue := range issues {
		if got, want := graph.Unblocks(issue.ID), len(issues)-1-n; got != want {
			t.Fatalf("%s unblocks %d, want %d", issue.ID, got, want)
		}
	}
}

// The time an issue stays level as the chain grows.
func BenchmarkGraphOfAChain(b *testing.B) {
	for _, length := range []int{500, 5000, 50000} {
		b.Run(fmt.Sprint(length), func(b *testing.B) {
			issues := chainOf(length)
			for b.Loop() {
				graph := todo.NewGraph(issues)
				for _, issue := range graph.CriticalPath() {
					graph.Unblocks(issue.ID)
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*length), "ns/issue")
		})
	}
}
