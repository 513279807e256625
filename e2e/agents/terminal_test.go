//go:build linux

package agents

import (
	"testing"

	"github.com/tandem/tandem/e2e/agents/model"
	"github.com/tandem/tandem/internal/tdtest"
)

// Interactive Codex runs all of a user's conversations in one background
// server, which is the parent of their hooks and outlives their terminals.

// openTerminal runs an interactive command, with a prompt as its last argument, in the main worktree.
// worktree is where that command puts the agent.
func (p *project) openTerminal(worktree tdtest.Shell, program string, args ...string) *conversation {
	p.t.Helper()
	prompt := p.newPrompt()
	size := tdtest.Terminal{Width: 160, Height: 50}
	screen := p.repo.With(p.variables...).OpenProgram(size, program, append(args, prompt)...)
	c := &conversation{project: p, worktree: worktree, screen: screen}
	c.awaitText(prompt)
	return c
}

// quit ends the turn, and leaves interactive Codex as a user does.
func (c *conversation) quit() {
	c.t.Helper()
	c.request.Say("That is all from me.")
	c.screen.Shows("That is all from me.")
	// Pasted, because Codex takes an Enter that follows very fast typing for a line break.
	c.screen.Type("\x1b[200~/quit\x1b[201~")
	c.screen.Shows("/quit")
	c.screen.Type("\r")
	if status := c.screen.Wait(); status != 0 {
		c.t.Fatalf("Codex quit with status %d:\n%s", status, c.screen)
	}
}

func TestTwoCodexTerminalsInOneWorktreeAreTwoSessions(t *testing.T) {
	t.Parallel()
	p := newProject(t, codex{})
	first := p.openTerminal(p.repo, p.agentPath())
	first.claim()
	first.run("td lock free.txt", "LOCKED")
	first.edit("free.txt")
	session := first.session()

	second := p.openTerminal(p.repo, p.agentPath())
	if p.find(briefedSession, second.request.Body) == session {
		t.Error("the second terminal was briefed as the first one's session")
	}
	second.editIsDenied("free.txt")
	if second.session() == session {
		t.Error("the second terminal's shell is the first one's session")
	}
	if p.find(briefedSession, second.mcp("briefing", model.Arguments{})) == session {
		t.Error("the second terminal's MCP server is the first one's session")
	}

	first.run("td log 'Still mine'", "LOGGED "+p.issue)
}

func TestEachCodexTerminalKeepsItsOwnSessionName(t *testing.T) {
	t.Parallel()
	p := newProject(t, codex{})
	for _, name := range []string{"first", "second"} {
		launch := []string{"workspace", "new", name, "--", "env", "TD_SESSION_ID=" + name, p.agentPath()}
		terminal := p.openTerminal(p.workspace(name), "td", launch...)
		terminal.run("td whoami", "NAME: "+name)
	}
}

func TestQuittingACodexTerminalMakesOnlyItsSessionStale(t *testing.T) {
	t.Parallel()
	p := newProject(t, codex{})
	staying := p.openTerminal(p.repo, p.agentPath())
	staying.run("td lock other.txt", "LOCKED")
	leaving := p.openTerminal(p.repo, p.agentPath())
	leaving.claim()
	session := leaving.session()

	leaving.quit()
	p.eventually("the session is stale", func() bool { return p.isStale(session) })
	if p.repo.With("TD_SESSION_ID=third").Try("lock", "other.txt").Status == 0 {
		t.Error("the lock of the terminal that is still open was taken")
	}
}
