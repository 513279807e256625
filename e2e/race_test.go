//go:build unix

package e2e

import (
	"fmt"
	"sync"
	"testing"

	"github.com/tandem/tandem/internal/tdtest"
)

// together runs n things at once, and returns how each ended.
func together(n int, run func(i int) tdtest.Result) []tdtest.Result {
	results := make([]tdtest.Result, n)
	var all sync.WaitGroup
	for i := range n {
		all.Go(func() { results[i] = run(i) })
	}
	all.Wait()
	return results
}

func named(s tdtest.Shell, i int) tdtest.Shell {
	return s.With(fmt.Sprint("TD_SESSION_ID=worker-", i))
}

func TestTwentyAgentsClaimFiveIssues(t *testing.T) {
	t.Parallel()
	repo := tdtest.NewRepo(t)
	for i := range 5 {
		repo.Create(fmt.Sprint("Issue ", i))
	}
	var agents []tdtest.Shell
	for i := range 20 {
		agents = append(agents, repo.Agent(tdtest.Claude, fmt.Sprint("conversation-", i)))
	}

	winners := map[string]int{}
	for i, result := range together(20, func(i int) tdtest.Result { return agents[i].Try("next", "--claim", "--json") }) {
		id := result.Get("id").String()
		if _, twice := winners[id]; result.Status == 0 && !twice {
			winners[id] = i
		} else if result.Status != 1 || result.ErrorCode() != "nothing_ready" {
			t.Errorf("agent %d neither won an issue of its own nor was told that none is ready: %v", i, result)
		}
	}
	if len(winners) != 5 {
		t.Errorf("winners: %v, want 5", winners)
	}
	for id, i := range winners {
		if mine := agents[i].TD("list", "--mine", "--json").Get("#.id").Array(); len(mine) != 1 || mine[0].Str != id {
			t.Errorf("agent %d won %s but holds %v", i, id, mine)
		}
	}
}

func TestSixtyFourWritersLoseNothing(t *testing.T) {
	t.Parallel()
	const writers, each = 64, 20
	repo := tdtest.NewRepo(t)
	id := repo.Create("Busy")
	for _, result := range together(writers, func(w int) (last tdtest.Result) {
		for n := 0; n < each && last.Status == 0; n++ {
			last = named(repo, w).Try("log", id, fmt.Sprintf("writer %d entry %d", w, n))
		}
		return last
	}) {
		if result.Status != 0 {
			t.Fatal(result)
		}
	}

	next := make([]int, writers)
	for _, message := range repo.TD("show", id, "--json").Get(`logs.#(message%"writer*")#.message`).Array() {
		var w, n int
		if _, err := fmt.Sscanf(message.Str, "writer %d entry %d", &w, &n); err != nil || n != next[w] {
			t.Fatalf("found %q, want entry %d", message.Str, next[w])
		}
		next[w]++
	}
	for w, count := range next {
		if count != each {
			t.Errorf("writer %d has %d entries, want %d", w, count, each)
		}
	}
}

func TestParallelCreatesAllLand(t *testing.T) {
	t.Parallel()
	repo := tdtest.NewRepo(t)
	results := together(50, func(i int) tdtest.Result { return repo.Try("create", fmt.Sprint("Issue ", i), "--json") })
	listed := repo.TD("list", "--json", "-n", "0")
	for i, result := range results {
		title := listed.Get(fmt.Sprintf("#(id==%q).title", result.Get("id").Str)).Str
		if title != fmt.Sprint("Issue ", i) {
			t.Errorf("issue %d is listed as %q after %v", i, title, result)
		}
	}
}

func TestRacingDependenciesMakeNoCycle(t *testing.T) {
	t.Parallel()
	repo := tdtest.NewRepo(t)
	for round := range 10 {
		ids := []string{repo.Create(fmt.Sprint("A", round)), repo.Create(fmt.Sprint("B", round))}
		results := together(2, func(i int) tdtest.Result {
			return named(repo, i).Try("update", ids[i], "--depends-on", ids[1-i], "--json")
		})
		if codes := results[0].ErrorCode() + results[1].ErrorCode(); codes != "cycle" {
			t.Fatalf("want one success and one cycle, got %v", results)
		}
	}
}

func TestParallelInitsMakeOneStore(t *testing.T) {
	t.Parallel()
	repo := tdtest.New(t)
	repo.Git("init", "-q")
	for _, result := range together(8, func(i int) tdtest.Result {
		return repo.Run("sh", "-c", fmt.Sprintf("td init && td create 'Issue %d'", i))
	}) {
		if result.Status != 0 {
			t.Error(result)
		}
	}
	repo.Git("clean", "-fdxq")
	if n := repo.TD("list", "--json").Get("#").Int(); n != 8 {
		t.Errorf("%d issues, want 8", n)
	}
}
