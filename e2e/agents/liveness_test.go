//go:build linux

package agents

import "testing"

// A sandboxed shell cannot see the agent's process, so these agents use nothing but their shell.

func TestAgentThatExitedIsStaleAndItsRestartCarriesOn(t *testing.T) {
	forEach(t, everyAgent(), func(t *testing.T, a agent) {
		restartCarriesOn(t, a, (*conversation).finish)
	})
}

func TestAgentThatWasKilledIsStaleAndItsRestartCarriesOn(t *testing.T) {
	forEach(t, everyAgent(), func(t *testing.T, a agent) {
		restartCarriesOn(t, a, (*conversation).kill)
	})
}

func restartCarriesOn(t *testing.T, a agent, end func(*conversation)) {
	p := newProject(t, a)
	first := p.launch("work")
	first.claim()
	first.run("td lock free.txt", "LOCKED")
	session := first.session()
	if p.isStale(session) {
		t.Fatal("the session is stale while its agent runs")
	}

	end(first)
	// The lease is two hours, so only the end of the process can bring this about.
	p.eventually("the session is stale", func() bool { return p.isStale(session) })

	// This one has no launcher to vouch for its process.
	second := p.start(first.worktree, a.headless)
	second.run("td log 'Carrying on'", "LOGGED "+p.issue)
	if restarted := second.session(); restarted != session {
		t.Errorf("the restart is session %s, want %s", restarted, session)
	}
	if p.isStale(session) {
		t.Error("the session is stale while its restart runs")
	}

	end(second)
	p.eventually("the session is stale again", func() bool { return p.isStale(session) })
	p.repo.With("TD_SESSION_ID=third").TD("lock", "free.txt")
}
