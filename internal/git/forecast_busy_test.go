package git_test

import (
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/tandem/tandem/internal/git"
	"github.com/tandem/tandem/internal/git/gittest"
)

func TestForecastReadsFilesThatNeverHoldStill(t *testing.T) {
	main := gittest.Init(t)
	busy := main.Worktree("busy")
	main.Worktree("idle").Write("f", "idle")
	busy.Write("f", "busy")
	var done atomic.Bool
	var writing sync.WaitGroup
	defer writing.Wait()
	defer done.Store(true)
	writing.Go(func() {
		for !done.Load() {
			busy.Write("small", "a line")
			busy.Write("large", strings.Repeat("a line\n", 20_000))
			busy.Write("fleeting", "a line")
			check(os.Remove(busy.Sub("fleeting").Path))
		}
	})
	for range 15 {
		equal(t, "forecast", forecast(t, main), []string{"idle busy f true"})
	}
}

func TestForecastPassesOverAWorktreeThatIsRemovedMeanwhile(t *testing.T) {
	main := gittest.Init(t)
	for _, name := range []string{"a", "b", "gone"} {
		main.Worktree(name).Commit("f", name)
	}
	repo := open(t, main)
	base := git.Base{Tip: main.Git("rev-parse", "HEAD")}
	var sides []git.Side
	for _, w := range must(repo.Worktrees())[1:] {
		sides = append(sides, git.Side{Worktree: w, Head: must(repo.Head(t.Context(), w)), Base: base})
	}
	main.Git("worktree", "remove", "../gone")

	pairs := []git.Pair{{A: 0, B: 1}, {A: 0, B: 2}, {A: 1, B: 2}}
	found, _, err := repo.Forecast(t.Context(), sides, pairs, git.Merging{})
	check(err)
	equal(t, "collisions", found, []git.Collision{{Pair: git.Pair{A: 0, B: 1}, Path: "f", Conflict: true}})
}
