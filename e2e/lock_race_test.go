//go:build unix

package e2e

import (
	"fmt"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/tandem/tandem/internal/tdtest"
)

func TestOverlappingRequestsHaveOneWinner(t *testing.T) {
	t.Parallel()
	repo := tdtest.NewRepo(t)
	patterns := []string{"src/a.go", "src/*.go", "src/a*", "src/", "**/a.go"}
	var wg sync.WaitGroup
	for n := range 20 {
		wg.Go(func() {
			worker := repo.With(fmt.Sprint("TD_SESSION_ID=worker", n))
			if got := worker.Try("lock", fmt.Sprintf("own%d.txt", n), patterns[n%len(patterns)], "--json"); got.Status != 0 && got.ErrorCode() != "locked" {
				t.Errorf("got %s", got)
			}
		})
	}
	wg.Wait()
	if locks := repo.TD("locks", "--json"); locks.Get("#").Int() != 2 || locks.Get("0.session").Str != locks.Get("1.session").Str {
		t.Errorf("want the two locks of one session, got %s", locks)
	}
}

func TestWaitersTakeTurns(t *testing.T) {
	t.Parallel()
	repo := tdtest.NewRepo(t)
	var holders atomic.Int32
	var wg sync.WaitGroup
	for n := range 8 {
		wg.Go(func() {
			worker := repo.With(fmt.Sprint("TD_SESSION_ID=worker", n))
			if got := worker.Try("lock", "--wait", "a.go"); got.Status != 0 || holders.Add(1) != 1 {
				t.Errorf("with %d holding it, got %s", holders.Load(), got)
			}
			worker.Try("locks")
			holders.Add(-1)
			worker.Try("unlock")
		})
	}
	wg.Wait()
}

func TestSimultaneousFirstEditsInOneWorktreeHaveOneWinner(t *testing.T) {
	t.Parallel()
	repo := tdtest.NewRepo(t)
	var workers []tdtest.Shell
	for n := range 8 {
		worker := repo.With(fmt.Sprint("TD_SESSION_ID=worker", n))
		worker.TD("start", repo.Create(fmt.Sprint("Issue ", n)))
		workers = append(workers, worker.Stdin(`{"hook_event_name":"PreToolUse","tool_name":"Edit","tool_input":{"file_path":"a.go"}}`))
	}
	var allowed atomic.Int32
	var wg sync.WaitGroup
	for _, worker := range workers {
		wg.Go(func() {
			if worker.Try("ingest-hook").Get("hookSpecificOutput.permissionDecision").Str != "deny" {
				allowed.Add(1)
			}
		})
	}
	wg.Wait()
	if allowed.Load() != 1 {
		t.Errorf("%d edits were let through", allowed.Load())
	}
}
