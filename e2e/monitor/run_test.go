//go:build unix

package monitor_test

import (
	"testing"

	"github.com/tandem/tandem/internal/tdtest"
)

// steppedWorker fails once. The second time, it goes on as the test makes files in $OUT.
const steppedWorker = `await() { while ! test -e $OUT/$1; do sleep 0.05; done; }
if ! test -e $OUT/failed; then touch $OUT/failed; echo the first try broke; exit 1; fi
seq 100; echo reading the code; await one
echo '{"type":"result","subtype":"success","total_cost_usd":0.42}'; echo writing a test; await two
echo the very end; await three; echo done > dates.go`

func TestARunsTableAndOutputAreFollowed(t *testing.T) {
	t.Parallel()
	repo := tdtest.NewRepo(t)
	id := repo.Create("Parse dates")
	screen := open(repo)
	screen.Type("o")
	screen.Shows("No run has taken " + id)
	screen.Type(esc)

	out := repo.In(t.TempDir())
	wait := begin(t, repo.With("OUT="+out.Dir), "run", "--agent-command", steppedWorker, "--reviewer", "none")
	screen.Shows("6 Runs")
	showsRow(screen, id, "working")
	screen.Type("6")
	showsRow(screen, "ISSUE", "STAGE", "TIME", "COST", "LAST ACTION")
	showsRow(screen, id, "working", "command", "reading the code")
	if action := repo.TD("monitor", "--json").Get("runs.0.action").String(); action != "reading the code" {
		t.Errorf("the snapshot has the action %q", action)
	}
	out.Write("one", "")
	showsRow(screen, id, "$0.42", "writing a test")

	screen.Type("o")
	screen.Shows("attempt 2 of 2", "writing a test")
	out.Write("two", "")
	screen.Shows("the very end")
	screen.Type("[")
	screen.Shows("attempt 1 of 2", "failed", "the first try broke")

	out.Write("three", "")
	if err := wait(); err != nil {
		t.Error(err)
	}
	screen.Type(esc)
	screen.Shows("No run is at work", "1 to review")
	screen.Type("s")
	screen.Shows("STATUS")
	screen.Type("G")
	screen.Shows("$0.42, and 1 unmetered")
}
