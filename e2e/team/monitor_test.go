//go:build unix

package team

import (
	"os"
	"strings"
	"testing"

	"github.com/tandem/tandem/internal/tdtest"
	"github.com/tandem/tandem/internal/tdtest/scratchdb"
)

func TestTheMonitorShowsOtherClonesAndOutlastsTheDatabase(t *testing.T) {
	t.Parallel()
	server := startServer(t)
	database := newDatabase(t, server)
	network := startNetwork(t, server.Port)
	impatient := strings.Replace(scratchdb.URL(network.Port, database), "connect_timeout=60", "connect_timeout=8", 1)
	clones := newTeam(t, impatient, scratchdb.URL(server.Port, database))
	here, there := clones[0], clones[1]
	host, err := os.Hostname()
	must(t, err)
	terminal := tdtest.Terminal{Width: 160, Height: 30}
	screen := here.Open(terminal, "monitor")

	id := there.Create("Parse dates")
	startRun(t, there, "--agent-command", gate(t.TempDir()).script(), "--reviewer", "none")
	screen.Shows("6 Runs")
	screen.Type("6")
	screen.Shows("HOST", id, "working", "on "+host)
	screen.Type("2")
	screen.Shows("(clone "+there.TD("team", "status", "--json").Get("clone").String()+") on "+host, "Parse dates")

	const warning = "this clone's replica"
	network.Set(scratchdb.Silent)
	screen.Shows(warning)
	screen.Type("1")
	screen.Hides("(clone ")
	screen.Shows(id)
	screen.Type("\r")
	screen.Until("the journal, and one warning", func(shown string) bool {
		return strings.Contains(shown, "JOURNAL") && strings.Count(shown, warning) == 1
	})
	second := here.Open(terminal, "monitor")
	second.Shows("Parse dates", warning)
	if snapshot := here.TD("monitor"); !strings.Contains(snapshot.Stdout, id) || !strings.Contains(snapshot.Stderr, warning) {
		t.Errorf("the snapshot is %s", snapshot)
	}

	there.Create("Filed meanwhile", "--type", "epic")
	network.Set(scratchdb.Clear)
	second.Shows("Filed meanwhile")
	second.Hides(warning)
}
