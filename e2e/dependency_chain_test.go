//go:build unix

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tandem/tandem/internal/tdtest"
)

func TestAChainOfFiveThousandDependencies(t *testing.T) {
	t.Parallel()
	const length = 5000
	id := func(n int) string { return fmt.Sprintf("td-%06x", 0x100000+n*0x100) }
	records := make([]string, length)
	for n := range records {
		waitsFor := ""
		if n > 0 {
			waitsFor = `"` + id(n-1) + `"`
		}
		records[n] = fmt.Sprintf(`{"issue":{"id":%q,"title":"Step %d","status":"open"},"dependencies":[%s]}`, id(n), n, waitsFor)
	}
	repo := tdtest.NewRepo(t)
	repo.Write("chain.json", "["+strings.Join(records, ",")+"]")
	repo.TD("import", "chain.json")
	head, tail := id(0), id(length-1)

	outlook := repo.TD("critical-path", "--json")
	for path, want := range map[string]string{
		"critical_path.#": "5000", "critical_path.4999": tail, "ready_to_start": `["` + head + `"]`, "bottleneck_ranking.0.unblocks": "4999",
	} {
		if got := outlook.Get(path).String(); got != want {
			t.Errorf("%s is %s, want %s", path, got, want)
		}
	}
	if got := repo.TD("blocked-by", head, "--json").Get("all.#").Int(); got != length-1 {
		t.Errorf("%d wait for the first, want %d", got, length-1)
	}
	if refusal := repo.Try("dep", "add", head, tail, "--json"); refusal.ErrorCode() != "cycle" || len(refusal.Stdout) > 1000 {
		t.Errorf("closing the ring gave %.1000s", refusal)
	}
}
