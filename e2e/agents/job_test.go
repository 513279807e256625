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
		p.landsOnMain()
	})
}

// TestMainJobOverMCP is the same job with MCP tools in place of td's commands,
// none of which anybody is there to approve. CI runs it.
func TestMainJobOverMCP(t *testing.T) {
	agents := []agent{codex{}, claude{}, gemini{}, openCode{}, copilot{withoutFlag: true}}
	forEach(t, agents, func(t *testing.T, a agent) {
		p := newProject(t, a)
		issue := model.Arguments{"task_id": p.issue}

		worker := p.launch("work")
		worker.mcp("task_claim", issue)
		worker.commit()
		worker.mcp("task_submit", issue)
		p.expect("task_approve", worker.mcp("task_approve", issue), "cannot_self_approve")
		worker.finish()

		reviewer := p.launch("review")
		p.expect("task_diff", reviewer.mcp("task_diff", issue), "+new")
		reviewer.mcp("task_approve", issue)
		reviewer.finish()
		p.landsOnMain()
	})
}

// landsOnMain checks the review, and lands the issue as its user would.
func (p *project) landsOnMain() {
	p.t.Helper()
	if independence := p.show("review_history.0.independence").String(); independence != "independent" {
		p.t.Fatalf("the review is %q, want independent", independence)
	}
	p.repo.TD("land", p.issue)
	if landed := p.repo.Git("show", "main:free.txt"); landed != "new" {
		p.t.Errorf("free.txt on main holds %q, want the agent's edit", landed)
	}
}
