//go:build unix

package durability

import (
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tandem/tandem/internal/tdtest"
)

// upheavals are what people do to a checkout while agents write, as shell scripts. Any of them may fail, as git does
// when a file that it is removing or restoring comes back under it.
func upheavals() map[string][]string {
	const (
		clean   = `git clean -fdxq`
		stash   = `git stash -aq`
		pop     = `git stash pop -q || { git clean -fdxq; git stash pop -q; }; git stash clear`
		backUp  = `rm -rf ../backup; cp -R .todos ../backup`
		restore = `mv ../backup/log.jsonl .todos/log.jsonl`
		putBack = `tar -C ../backup -cf - . | tar -C .todos -xf -`
		// Unlike mv and tar, cp writes into the files that are there, and so through the log's link as well.
		copyLog = `cp ../backup/log.jsonl .todos/log.jsonl`
		copyAll = `cp -R ../backup/. .todos`
	)
	return map[string][]string{
		"git clean":            {clean},
		"git stash and pop":    {stash, pop},
		"a restored log":       {backUp, restore},
		"a restored directory": {backUp, putBack},
		"cp of the log":        {backUp, copyLog},
		"cp of the directory":  {backUp, copyAll},
	}
}

func TestUpheavalsUnderWritersLoseNothing(t *testing.T) {
	t.Parallel()
	for name, scripts := range upheavals() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			repo := tdtest.NewRepo(t)
			id := repo.Create("A")
			repo.Git("worktree", "add", "-q", "../side")
			writers := startWriters(t, repo.In("../side"), id)

			r := tdtest.Random(t, 0)
			rounds := tdtest.Effort(5, 150)
			for range rounds {
				for _, script := range scripts {
					writers.awaitWrite()
					time.Sleep(time.Duration(r.Int64N(int64(30 * time.Millisecond))))
					repo.Run("sh", "-c", script)
				}
			}
			acknowledged := writers.stop()

			// No doctor is called: an older copy must never have been written to.
			found := map[string]int{}
			for _, tag := range repo.TD("show", id, "--json").Get("comments.#.text").Array() {
				found[tag.Str]++
			}
			for _, tag := range acknowledged {
				if found[tag] != 1 {
					t.Errorf("write %s was acknowledged, and is there %d times", tag, found[tag])
				}
			}
			if diverged := storeOf(repo).Diverged(); len(diverged) > 0 {
				t.Errorf("the log diverged: %v", diverged)
			}
			repo.TD("rebuild-state") // the last upheaval may have left part of an old index, which no command has met
			mustBeSound(t, repo)
			t.Logf("%d rounds, %d writes acknowledged", rounds, len(acknowledged))
		})
	}
}

// commenters are several sessions that comment on an issue until they are stopped. None of their commands may fail.
type commenters struct {
	all      sync.WaitGroup
	stopping atomic.Bool
	wrote    chan struct{}

	mu           sync.Mutex
	acknowledged []string
}

func startWriters(t *testing.T, where tdtest.Shell, id string) *commenters {
	c := &commenters{wrote: make(chan struct{})}
	for w := range 3 {
		shell := where.With(fmt.Sprint("TD_SESSION_ID=writer-", w))
		c.all.Go(func() {
			for n := 0; !c.stopping.Load(); n++ {
				tag := fmt.Sprintf("w%dn%d", w, n)
				if result := shell.Try("comment", id, tag); result.Status != 0 {
					t.Errorf("write %s failed: %v", tag, result)
				} else {
					c.mu.Lock()
					c.acknowledged = append(c.acknowledged, tag)
					c.mu.Unlock()
				}
				select {
				case c.wrote <- struct{}{}:
				default:
				}
			}
		})
	}
	return c
}

// awaitWrite returns when the next command has ended, so that each upheaval has something to lose.
func (c *commenters) awaitWrite() { <-c.wrote }

func (c *commenters) stop() (acknowledged []string) {
	c.stopping.Store(true)
	c.all.Wait()
	return c.acknowledged
}
