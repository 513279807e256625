//go:build unix

package e2e

import (
	"slices"
	"sync"
	"testing"

	"github.com/tandem/tandem/internal/tdtest"
)

// Each process adds one edge of a ring, so exactly one of them must be refused.
func TestRacingDependenciesNeverCloseACycle(t *testing.T) {
	t.Parallel()
	repo := tdtest.NewRepo(t)
	for round := range 12 {
		ring := make([]string, 2+round%2)
		for n := range ring {
			ring[n] = repo.Create("Link")
		}
		codes := make([]string, len(ring))
		var racers sync.WaitGroup
		for n, id := range ring {
			racers.Go(func() { codes[n] = repo.Try("dep", "add", id, ring[(n+1)%len(ring)], "--json").ErrorCode() })
		}
		racers.Wait()
		for n, id := range ring {
			if stored := repo.TD("depends-on", id, "--json").Get("dependencies.#").Int() > 0; stored != (codes[n] == "") {
				t.Fatalf("%s was answered %q, but stored is %v", id, codes[n], stored)
			}
		}
		if refused := slices.DeleteFunc(codes, func(code string) bool { return code == "" }); !slices.Equal(refused, []string{"cycle"}) {
			t.Fatalf("in a ring of %d the refusals were %v", len(ring), refused)
		}
	}
}
