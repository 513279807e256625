//go:build unix

package team

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tandem/tandem/internal/tdtest"
	"github.com/tandem/tandem/internal/tdtest/scratchdb"
)

// outage is a run that stops at a gate, so that its database can be taken away at just that step.
type outage struct {
	t       *testing.T
	clone   tdtest.Shell
	network *scratchdb.Network
	gates   string
	id      string
	run     run
}

// gate stops a script the first time that it is at the step named in $STOP_AT.
func gate(step string) string {
	return `if test $STOP_AT = ` + step + `; then touch $GATES/reached; until test -e $GATES/open; do sleep 0.05; done; fi; `
}

func startOutage(t *testing.T, step string) *outage {
	t.Parallel()
	server := startServer(t)
	o := &outage{t: t, network: startNetwork(t, server.Port), gates: t.TempDir()}
	o.clone = newTeam(t, scratchdb.URL(o.network.Port, newDatabase(t, server)))[0].With("GATES="+o.gates, "STOP_AT="+step)
	o.clone.TD("config", "set", "workspace.setup", gate("setup")+"true")
	o.clone.TD("config", "set", "land.check", gate("check")+"true")
	o.id = o.clone.Create("Parse")
	o.run.Cmd = o.clone.Command("td", "run", "--json",
		"--agent-command", gate("work")+"echo work >> $TD_ISSUE.txt",
		"--reviewer-command", gate("review")+"td approve; "+gate("approved")+"true")
	o.run.Stdout, o.run.Stderr = &o.run.stdout, &o.run.stderr
	must(t, o.run.Start())
	t.Cleanup(func() { endIfRunning(o.run.Cmd) })

	for deadline := time.Now().Add(3 * time.Minute); !o.reached(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("the run never reached %s", step)
		}
	}
	o.network.Set(scratchdb.Down)
	must(t, os.WriteFile(filepath.Join(o.gates, "open"), nil, 0o644))
	// This is longer than a run goes on trying a step that fails for any other reason.
	time.Sleep(10 * time.Second)
	return o
}

func (o *outage) reached() bool {
	_, err := os.Stat(filepath.Join(o.gates, "reached"))
	return err == nil
}

func endIfRunning(cmd *exec.Cmd) {
	if cmd.ProcessState == nil {
		_ = cmd.Process.Signal(syscall.SIGTERM)
		_ = cmd.Wait()
	}
}

func TestARunWaitsForADatabaseThatIsAwayAndRedoesNoWork(t *testing.T) {
	for _, step := range []string{"setup", "work", "check", "review", "approved"} {
		t.Run(step, func(t *testing.T) {
			o := startOutage(t, step)
			o.network.Set(scratchdb.Clear)
			if err := o.run.Wait(); err != nil {
				t.Fatalf("%v: %s\n%s", err, &o.run.stdout, &o.run.stderr)
			}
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
	o := startOutage(t, "work")
	must(t, o.run.Process.Signal(syscall.SIGTERM))
	err := o.run.Wait()
	result := tdtest.Result{Stdout: o.run.stdout.String()}
	if err == nil || !strings.Contains(result.Get("cut_off").String(), o.id) {
		t.Errorf("%v: %s\n%s", err, &o.run.stdout, &o.run.stderr)
	}
}
