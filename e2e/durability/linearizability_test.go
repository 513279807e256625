//go:build unix

package durability

import (
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/tandem/tandem/internal/tdtest"
	"github.com/tandem/tandem/internal/tdtest/turns"
)

// Whatever agents see when they all call at once, they could have seen taking turns.
func TestLinearizable(t *testing.T) {
	t.Parallel()
	const agents, callsEach = 6, 30
	for round := range tdtest.Effort(2, 40) {
		repo := tdtest.NewRepo(t)
		ids := []string{repo.Create("A"), repo.Create("B")}
		// Locks are taken apart from the issues, or they would end with them.
		side := repo.Worktree("side").Dir
		history := turns.NewHistory()
		var all sync.WaitGroup
		for agent := range agents {
			shell := repo.Agent(tdtest.Claude, fmt.Sprint("conversation-", agent))
			r := tdtest.Random(t, round*agents+agent)
			all.Go(func() {
				for range callsEach {
					call := turns.RandomCall(r, agent, ids)
					shell := shell
					if call.Subject == turns.SharedPath {
						shell = shell.In(side)
					}
					began := time.Now()
					history.Add(call, began, call.Answer(shell.Try(call.Args()...)))
				}
			})
		}
		all.Wait()
		history.Check(t)
		mustBeSound(t, repo)
	}
}
