//go:build linux

package agents

import (
	"strings"
	"testing"

	"github.com/tandem/tandem/e2e/agents/model"
)

func withAutoCapture() []string { return []string{"--auto-capture", "--backend", "heuristic"} }

func TestEndOfASessionLeavesACheckpoint(t *testing.T) {
	forEach(t, everyAgent(), func(t *testing.T, a agent) {
		p := newProject(t, a)
		worker := p.launch("work")
		worker.claim()
		// Gemini CLI announces a compaction before every request, so the work has to come after the last one.
		worker.worktree.Write("free.txt", "new\n")
		worker.finish()

		p.expect("td context", p.repo.TD("context", p.issue).Stdout, "Automatic checkpoint at the end of the session")
	})
}

// Gemini CLI puts the briefing in front of the prompt that it passes to its hook.
func TestAutoCaptureFilesThePromptAndNotTheBriefing(t *testing.T) {
	forEach(t, fiveAgents(), func(t *testing.T, a agent) {
		p := newProject(t, a, withAutoCapture()...)
		p.launch("work").finish()

		var titles []string
		p.eventually("an issue is opened for the prompt", func() bool {
			titles = nil
			for _, title := range p.repo.TD("list", "--json").Get(`#(title!%"Change the *")#.title`).Array() {
				titles = append(titles, title.String())
			}
			return len(titles) > 0
		})
		// OpenCode puts quotation marks around a prompt that it is given as an argument.
		if len(titles) != 1 || strings.Trim(titles[0], `"`) != "Please do job 001" {
			t.Errorf("auto-capture opened %q, want one issue named after the prompt", titles)
		}
	})
}

// Copilot CLI gives its hook a transcript in place of the reply.
func TestAutoCaptureHearsADecisionInAReply(t *testing.T) {
	forEach(t, fiveAgents(), func(t *testing.T, a agent) {
		p := newProject(t, a, withAutoCapture()...)
		worker := p.launch("work")
		worker.claim()
		worker.finishSaying("We decided to use a table because the formats are fixed.")

		p.eventually("the decision is suggested", func() bool {
			return strings.Contains(p.repo.TD("suggestions", p.issue).Stdout, "use a table")
		})
	})
}

// Gemini CLI is left out: a reported size is not enough to make it compact.
func TestAgentIsBriefedAgainAfterCompaction(t *testing.T) {
	nearlyFull := map[string]int{"codex": 990_000, "claude": 990_000, "opencode": 126_000, "copilot": 126_000}
	forEach(t, []agent{codex{}, claude{}, openCode{}, copilot{}}, func(t *testing.T, a agent) {
		p := newProject(t, a)
		worker := p.launch("work")
		worker.claim()
		// No tool's output has this text, so only a new briefing can bring it to the model.
		p.repo.TD("update", p.issue, "--title", "Retitled behind the agent's back")
		worker.edit("free.txt")

		worker.compact(nearlyFull[a.name()])
		// Copilot CLI can be told something only along with a tool's result.
		worker.shell("td whoami")

		p.expect("the context after compaction", worker.request.Body, "Retitled behind")
	})
}

// compact reports a nearly full context, and plays along until the agent has replaced its history with a summary.
func (c *conversation) compact(tokens int) {
	c.t.Helper()
	for range 10 {
		if !strings.Contains(c.request.Body, "STARTED "+c.issue) {
			return
		}
		c.request.Tokens = tokens
		c.request.Call(c.agent.shell("td whoami"))
		c.await("the next request", func(*model.Request) bool { return true })
	}
	c.t.Fatal("the agent did not compact")
}
