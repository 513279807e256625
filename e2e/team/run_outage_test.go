//go:build unix

package team

import (
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tandem/tandem/internal/tdtest"
	"github.com/tandem/tandem/internal/tdtest/scratchdb"
)

// outage is a run whose database was taken away at one step.
type outage struct {
	clone   tdtest.Shell
	network *scratchdb.Network
	id      string
	run     *run
}

func startOutage(t *testing.T, step string) outage {
	t.Helper()
	server := startServer(t)
	o := outage{network: startNetwork(t, server.Port)}
	o.clone = newTeam(t, scratchdb.URL(o.network.Port, newDatabase(t, server)))[0]
	gate := gate(t.TempDir())
	stops := map[string]string{step: gate.script()}
	o.clone.TD("config", "set", "workspace.setup", stops["setup"]+"true")
	o.clone.TD("config", "set", "land.check", stops["check"]+"true")
	o.id = o.clone.Create("Parse")
	o.run = startRun(t, o.clone, "--json",
		"--agent-command", stops["work"]+"echo work >> $TD_ISSUE.txt",
		"--reviewer-command", stops["review"]+"td approve; "+stops["approved"]+"true")

	o.run.await(gate.reached)
	o.network.Set(scratchdb.Down)
	must(t, gate.open())
	// This is longer than a run goes on trying a step that fails for any other reason.
	time.Sleep(10 * time.Second)
	return o
}

func TestARunWaitsForADatabaseThatIsAwayAndRedoesNoWork(t *testing.T) {
	t.Parallel()
	for _, step := range []string{"setup", "work", "check", "review", "approved"} {
		t.Run(step, func(t *testing.T) {
			t.Parallel()
			o := startOutage(t, step)
			o.network.Set(scratchdb.Clear)
			o.run.requireSuccess()
			t.Log(&o.run.stderr)
			o.clone.Git("fetch", "-q")
			requireLandedOnce(t, o.clone, o.id)
			if work := o.clone.Git("show", "origin/main:"+o.id+".txt"); work != "work" {
				t.Errorf("the work was done again: %q\n%s", work, &o.run.stderr)
			}
		})
	}
}

func TestARunThatIsEndedWhileItsDatabaseIsAwaySaysWhatWasCutOff(t *testing.T) {
	t.Parallel()
	o := startOutage(t, "work")
	o.run.signal(syscall.SIGTERM)
	<-o.run.ended
	result := tdtest.Result{Stdout: o.run.stdout.String()}
	if o.run.err == nil || !strings.Contains(result.Get("cut_off").String(), o.id) {
		t.Errorf("%v: %s\n%s", o.run.err, &o.run.stdout, &o.run.stderr)
	}
}
