//go:build linux

package agents

import (
	"testing"

	"github.com/tandem/tandem/e2e/agents/model"
)

// briefedSession finds the session that a briefing names.
const briefedSession = `SESSION (ses_\w+)`

// TestMainJob takes an issue from the backlog to main: one conversation claims,
// edits, commits and submits, and another reviews. CI runs it.
func TestMainJob(t *testing.T) {
	forEach(t, everyAgent(), func(t *testing.T, a agent) {
		p := newProject(t, a)

		worker := p.launch("work")
		p.expect("the instructions", worker.request.Body, "This project tracks its work with")
		briefed := p.find(briefedSession, worker.request.Body)
		worker.claim()
		worker.mcp("event_add", model.Arguments{"event_type": "finding", "text": "Sent over MCP"})
		worker.editIsDenied("locked.txt")
		// The edit hook lets this file be edited only if it is the same session as the shell that locks it.
		worker.run("td lock free.txt", "LOCKED")
		worker.submit()
		worker.approvalIsRefused()
		worker.finish()

		session := p.show("implementer_session").String()
		if briefed != session {
			t.Errorf("the briefing names %s, but the shell is %s", briefed, session)
		}
		if overMCP := p.show(`logs.#(message=="Sent over MCP").session`).String(); overMCP != session {
			t.Errorf("the MCP server is %q, but the shell is %s", overMCP, session)
		}
		p.expect("the files that the edit hook linked", p.show("files").Raw, "free.txt")

		reviewer := p.launch("review")
		reviewer.run("td diff "+p.issue, "+new")
		reviewer.run("td approve "+p.issue, "APPROVED "+p.issue)
		reviewer.finish()
		if independence := p.show("review_history.0.independence").String(); independence != "independent" {
			t.Errorf("the review is %q, want independent", independence)
		}

		p.repo.TD("land", p.issue)
		if landed := p.repo.Git("show", "main:free.txt"); landed != "new" {
			t.Errorf("free.txt on main holds %q, want the agent's edit", landed)
		}
	})
}
