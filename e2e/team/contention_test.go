//go:build unix

package team

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/tandem/tandem/internal/tdtest"
	"github.com/tandem/tandem/internal/tdtest/scratchdb"
)

// A writer that is suspended during its turn holds up neither another clone nor its own. When it wakes, it writes
// after them, once. A writer that waited for it would fail after two minutes.
func TestASuspendedWriterBlocksNobodyForLong(t *testing.T) {
	t.Parallel()
	server := startServer(t)
	for way, port := range map[string]int{"direct": server.Port, "pooled": startPooler(t, server).Port} {
		t.Run(way, func(t *testing.T) {
			t.Parallel()
			network := startNetwork(t, port)
			url := scratchdb.URL(network.Port, newDatabase(t, server))
			clones := newTeam(t, url, url)
			id := clones[0].Create("Parse dates")

			sleeper := clones[0].Command("td", "log", id, "from the sleeper")
			startAndSuspendAt(t, sleeper, network, "pg_advisory_xact_lock")

			clones[1].TD("log", id, "from another clone")
			clones[0].TD("log", id, "from the same clone")
			must(t, sleeper.Process.Signal(syscall.SIGCONT))
			must(t, sleeper.Wait())

			exported := clones[1].TD("export").Stdout
			last := strings.Index(exported, "from the sleeper") > strings.Index(exported, "from the same clone")
			if !last || strings.Count(exported, "from the sleeper") != 1 {
				t.Errorf("the sleeper's note should be last, and there once:\n%s", exported)
			}
		})
	}
}

// A read hears the leases, and then reads a replica that its clone may have extended meanwhile. An agent that began
// in between is alive, though the read has heard of no lease for it. A run would take over its issue.
func TestAReadDoesNotTakeANewAgentForDead(t *testing.T) {
	t.Parallel()
	server := startServer(t)
	database := newDatabase(t, server)
	network := startNetwork(t, server.Port)
	clones := newTeam(t, scratchdb.URL(network.Port, database), scratchdb.URL(server.Port, database))
	var stdout strings.Builder
	reader := clones[0].Command("td", "locks", "--json")
	reader.Stdout = &stdout
	startAndSuspendAt(t, reader, network, "FROM tandem.leases")

	clones[1].With("TD_SESSION_ID=newcomer").TD("lock", "dates.go")
	clones[0].TD("list")
	must(t, reader.Process.Signal(syscall.SIGCONT))
	must(t, reader.Wait())
	if locks := (tdtest.Result{Stdout: stdout.String()}); locks.Get("0.state").Str != "held" {
		t.Errorf("the newcomer's lock should be held: %s", locks.Stdout)
	}
}

// startAndSuspendAt returns once a command is suspended, with the answer to some statement on its way to it.
func startAndSuspendAt(t *testing.T, cmd *exec.Cmd, network *scratchdb.Network, words string) {
	t.Helper()
	started := make(chan *os.Process, 1)
	suspended := make(chan error)
	network.OnNextAnswer(words, func() { suspended <- suspend(<-started) })
	must(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Process.Kill() })
	started <- cmd.Process
	must(t, <-suspended)
}

// suspend returns once a child has stopped. On a busy machine, its threads run on for a while after the signal.
func suspend(child *os.Process) error {
	if err := child.Signal(syscall.SIGSTOP); err != nil {
		return err
	}
	_, err := syscall.Wait4(child.Pid, nil, syscall.WUNTRACED, nil)
	return err
}

// Of agents in several clones that all ask for work at once, each gets an issue, and no two the same one.
func TestEveryClaimHasOneWinner(t *testing.T) {
	t.Parallel()
	const agents = 16
	server := startServer(t)
	url := scratchdb.URL(startPooler(t, server).Port, newDatabase(t, server))
	clones := newTeam(t, url, url, url, url)
	for n := range agents {
		clones[0].Create(fmt.Sprint("Issue ", n))
	}
	results := make([]tdtest.Result, agents)
	var all sync.WaitGroup
	for n := range agents {
		shell := clones[n%len(clones)].With(fmt.Sprint("TD_SESSION_ID=agent-", n))
		all.Go(func() { results[n] = shell.Try("next", "--claim", "--json") })
	}
	all.Wait()
	claimed := map[string]bool{}
	for _, result := range results {
		id := result.Get("id").Str
		if id == "" || claimed[id] {
			t.Errorf("an agent got no issue of its own: %v", result)
		}
		claimed[id] = true
	}
}

// An import that takes many lines, and more memory than news may, reaches the other clones whole or not at all.
func TestALargeImportIsAllOrNothing(t *testing.T) {
	t.Parallel()
	server := startServer(t)
	database := newDatabase(t, server)
	network := startNetwork(t, server.Port)
	clones := newTeam(t, scratchdb.URL(network.Port, database), scratchdb.URL(server.Port, database))
	const issues = 300
	var file strings.Builder
	for n := range issues {
		const line = `{"id":"bd-%d","title":"Issue %d","status":"open","priority":2,"issue_type":"task","description":%q}`
		fmt.Fprintf(&file, line+"\n", n, n, strings.Repeat("words ", 3000))
	}
	clones[0].Write("../issues.jsonl", file.String())
	count := func() int64 { return clones[1].TD("list", "--json", "--limit", "0").Get("#").Int() }

	network.Set(scratchdb.LoseCommitThenDown)
	failed := clones[0].Try("import", "../issues.jsonl", "--json")
	if failed.ErrorCode() != "outcome_unknown" || count() != 0 {
		t.Fatalf("an import whose commit was lost left %d issues: %v", count(), failed)
	}
	network.Set(scratchdb.LoseReply)
	clones[0].TD("import", "../issues.jsonl")
	if got := count(); got != issues {
		t.Errorf("the other clone has %d issues, want %d", got, issues)
	}
	clones[1].Must("cmp", ".todos/log.jsonl", clones[0].Path(".todos/log.jsonl"))
}
