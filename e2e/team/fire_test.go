//go:build unix

package team

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tandem/tandem/internal/tdtest"
	"github.com/tandem/tandem/internal/tdtest/scratchdb"
	"github.com/tandem/tandem/internal/tdtest/turns"
)

// Eight agents in four clones claim, lock and approve, while connections are cut, replies are lost, commands are killed
// and the server crashes. They see nothing that they could not have seen taking turns, and nothing acknowledged is lost.
func TestPromisesHoldUnderFire(t *testing.T) {
	t.Parallel()
	const agents = 8
	server := startServer(t)
	database := newDatabase(t, server)
	pooler := startPooler(t, server)
	var networks []*scratchdb.Network
	var urls []string
	for _, port := range []int{server.Port, server.Port, pooler.Port, pooler.Port} {
		network := startNetwork(t, port)
		networks = append(networks, network)
		urls = append(urls, scratchdb.URL(network.Port, database))
	}
	clones := newTeam(t, urls...)
	fire := &fire{
		t: t, history: turns.NewHistory(), notes: map[string]string{},
		ids: []string{clones[0].Create("A"), clones[0].Create("B")}, journal: clones[0].Create("Notes"),
	}

	var working sync.WaitGroup
	for n := range agents {
		clone := clones[n%len(clones)]
		// An agent is a name here, so that a kill reaches td itself and not the mock of an agent.
		shell := clone.With(fmt.Sprint("TD_SESSION_ID=agent-", n))
		working.Go(func() { fire.work(shell, n) })
	}
	finished := make(chan struct{})
	go func() {
		working.Wait()
		close(finished)
	}()
	crashes := stir(t, server, networks, finished)

	fire.history.Check(t)
	fire.checkNotes(clones)
	t.Logf("%d answers, %d calls with an unknown outcome, %d crashes", fire.answered, fire.unknown, crashes)
}

// stir makes trouble until the agents have finished, and returns how often it crashed the server.
func stir(t *testing.T, server *scratchdb.Server, networks []*scratchdb.Network, finished <-chan struct{}) (crashes int) {
	r := tdtest.Random(t, 0)
	troubles := []scratchdb.Weather{
		scratchdb.Down, scratchdb.LoseCommit, scratchdb.LoseReply, scratchdb.LoseReply, scratchdb.LoseReplyThenDown,
	}
	for step := 1; ; step++ {
		network := networks[r.IntN(len(networks))]
		network.Set(troubles[r.IntN(len(troubles))])
		if step%25 == 5 {
			crashes++
			server.Crash()
			if err := server.Resume(); err != nil {
				t.Error(err)
			}
		}
		time.Sleep(time.Duration(r.IntN(400)) * time.Millisecond)
		network.Set(scratchdb.Clear)
		select {
		case <-finished:
			return crashes
		default:
		}
	}
}

// fire is what the agents share.
type fire struct {
	t       *testing.T
	ids     []string
	journal string
	history *turns.History

	mu sync.Mutex
	// notes has each note that was logged, and how its command ended.
	notes             map[string]string
	answered, unknown int
}

// work makes calls until enough of them have been answered.
func (f *fire) work(shell tdtest.Shell, agent int) {
	r := tdtest.Random(f.t, 1+agent)
	for answers := 0; answers < tdtest.Effort(40, 400) && !f.t.Failed(); {
		call := turns.RandomCall(r, agent, f.ids)
		args := call.Args()
		if call.Verb == "lock" {
			// A lock would otherwise be for the agent's issue, and end with that.
			args = append(args, "--issue", f.journal)
		}
		began := time.Now()
		result := runAndPerhapsKill(f.t, shell, r, args)
		answer := call.Answer(result)
		fromReplica := strings.Contains(result.Stderr, "answering from this clone's replica")
		// A command may read the replica before or after its write, so its success may or may not be the database's word.
		mayHaveWritten := fromReplica && result.Status == 0 && call.Verb != "show"
		unknown := result.Status < 0 || answer == "outcome_unknown" || mayHaveWritten
		offline := answer == "unreachable" || fromReplica
		switch {
		case unknown:
			// The write may still be on its way. It cannot be once a later one has had its turn.
			f.logNote(shell, r)
			f.history.Add(call, began, turns.Unknown)
			f.count(&f.unknown)
		case offline:
			time.Sleep(50 * time.Millisecond)
		default:
			f.history.Add(call, began, answer)
			f.count(&f.answered)
			answers++
		}
		if r.IntN(4) == 0 {
			f.logNote(shell, r)
		}
	}
}

func (f *fire) count(counter *int) {
	f.mu.Lock()
	defer f.mu.Unlock()
	*counter++
}

// logNote logs notes, each unlike any other, until one is acknowledged.
func (f *fire) logNote(shell tdtest.Shell, r *rand.Rand) {
	for !f.t.Failed() {
		note := fmt.Sprintf("note-%016x", r.Uint64())
		result := runAndPerhapsKill(f.t, shell, r, []string{"log", f.journal, note, "--json"})
		ending := result.ErrorCode()
		if result.Status < 0 {
			ending = "outcome_unknown"
		}
		f.mu.Lock()
		f.notes[note] = ending
		f.mu.Unlock()
		if result.Status == 0 {
			return
		}
		if ending != "unreachable" && ending != "outcome_unknown" {
			f.t.Errorf("logging a note: %v", result)
		}
		time.Sleep(50 * time.Millisecond)
	}
}

// checkNotes sees that each note is there once if it was acknowledged, and never if it was refused.
func (f *fire) checkNotes(clones []tdtest.Shell) {
	for _, clone := range clones {
		// After a crash, the pooler refuses everyone for a while.
		for clone.Try("team", "status", "--json").ErrorCode() == "unreachable" {
			time.Sleep(50 * time.Millisecond)
		}
	}
	exported := clones[0].TD("export").Stdout
	for note, ending := range f.notes {
		times := strings.Count(exported, note)
		right := map[string]bool{"": times == 1, "unreachable": times == 0, "outcome_unknown": times <= 1}
		if !right[ending] {
			f.t.Errorf("%s ended with %q, and is stored %d times", note, ending, times)
		}
	}
	for _, clone := range clones {
		clone.TD("show", f.journal)
		clone.Must("cmp", ".todos/log.jsonl", clones[0].Path(".todos/log.jsonl"))
		if health := clone.Try("doctor", "--json").Get(`findings.#(check=="index").status`).Str; health != "ok" {
			f.t.Errorf("the index of %s is %q", clone.Dir, health)
		}
	}
}

// runAndPerhapsKill kills one command in eight, at a random moment.
func runAndPerhapsKill(t *testing.T, shell tdtest.Shell, r *rand.Rand, args []string) tdtest.Result {
	var stdout, stderr strings.Builder
	cmd := shell.Command("td", args...)
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	if err := cmd.Start(); err != nil {
		t.Error(err)
		return tdtest.Result{Status: -1}
	}
	if r.IntN(8) == 0 {
		killing := time.AfterFunc(time.Duration(r.IntN(150))*time.Millisecond, func() { _ = cmd.Process.Kill() })
		defer killing.Stop()
	}
	_ = cmd.Wait()
	return tdtest.Result{Stdout: stdout.String(), Stderr: stderr.String(), Status: cmd.ProcessState.ExitCode()}
}
