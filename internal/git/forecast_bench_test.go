package git_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/tandem/tandem/internal/git/gittest"
)

// BenchmarkForecast compares 16 worktrees of 20,000 files. Each has committed and
// uncommitted work, and shares a file with one other. "x-status" is the time taken
// over that of running `git status` in each worktree in turn.
func BenchmarkForecast(b *testing.B) {
	file := func(n int) string { return fmt.Sprintf("pkg%d/file%d", n%200, n) }
	main := gittest.Init(b)
	for n := range 20_000 {
		main.Write(file(n), lines(0, ""))
	}
	main.Git("add", ".")
	main.Git("commit", "--quiet", "--message", "Add the files")
	worktrees := []gittest.Dir{main}
	for n := 1; n < 16; n++ {
		w := main.Worktree(fmt.Sprint("w", n))
		w.Commit(file(100+n), "committed")
		w.Write(file(n/2), lines(1+n%9, "uncommitted"))
		worktrees = append(worktrees, w)
	}
	main.Commit("README", "moved on")
	statusOfEach := func() time.Duration {
		start := time.Now()
		for _, w := range worktrees {
			w.Git("status", "--porcelain")
		}
		return time.Since(start)
	}
	time.Sleep(time.Second) // git rereads files that are as new as its index
	statusOfEach()

	var status time.Duration
	for b.Loop() {
		equal(b, "collisions", len(forecast(b, main)), 7)
		b.StopTimer()
		status += statusOfEach()
		b.StartTimer()
	}
	b.ReportMetric(float64(b.Elapsed())/float64(status), "x-status")
}
