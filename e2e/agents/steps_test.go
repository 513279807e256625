//go:build linux

package agents

import (
	"regexp"
	"strings"

	"github.com/tandem/tandem/e2e/agents/model"
)

// shell has the agent run a command. Each agent wraps the output in words of its own.
func (c *conversation) shell(command string) string {
	c.t.Helper()
	return c.call(c.agent.shell(command))
}

// run is shell for a command whose output must contain a text.
func (c *conversation) run(command, want string) {
	c.t.Helper()
	c.expect(command, c.shell(command), want)
}

// mcp has the agent call one of Tandem's MCP tools.
func (c *conversation) mcp(tool string, arguments model.Arguments) string {
	c.t.Helper()
	return c.call(c.agent.mcp(tool, arguments))
}

// tryEdit has the agent replace a line with its own edit tool.
func (c *conversation) tryEdit(file, from, to string) (result string) {
	c.t.Helper()
	for _, call := range c.agent.edit(c.worktree.Path(file), from, to) {
		result = c.call(call)
	}
	return result
}

// edit has the agent change a file's line from "old" to "new".
func (c *conversation) edit(file string) {
	c.t.Helper()
	result := c.tryEdit(file, "old", "new")
	if c.read(c.worktree.Path(file)) != "new\n" {
		c.t.Fatalf("%s was not edited:\n%s", file, result)
	}
}

// editIsDenied checks that the agent cannot edit a file, and is told that it is locked.
func (c *conversation) editIsDenied(file string) {
	c.t.Helper()
	before := c.read(c.worktree.Path(file))
	result := c.tryEdit(file, strings.TrimSpace(before), "trespass")
	if c.read(c.worktree.Path(file)) != before {
		c.t.Fatalf("%s was edited, though another session has locked it:\n%s", file, result)
	}
	c.expect("the edit of "+file, result, "locked by")
}

// delegate has the agent start a sub-agent, and returns the sub-agent's conversation.
func (c *conversation) delegate(tool func(prompt string) model.Call) *conversation {
	c.t.Helper()
	prompt := c.newPrompt()
	id := c.request.Call(tool(prompt))
	child := *c
	child.await("the sub-agent's prompt", func(r *model.Request) bool {
		// Codex gives a sub-agent a copy of its parent's history, with the call that started it marked as aborted.
		result, found := r.Result(id)
		isParent := found && result != "aborted"
		return !isParent && strings.Contains(r.Body, prompt)
	})
	return &child
}

// claim has the agent take the project's issue.
func (c *conversation) claim() {
	c.t.Helper()
	c.run("td next --claim", "STARTED "+c.issue)
}

// commit has the agent edit free.txt and commit it.
func (c *conversation) commit() {
	c.t.Helper()
	c.edit("free.txt")
	c.shell("git add free.txt")
	c.run("git commit -m 'Change the free file'", "1 file changed")
}

// submit has the agent commit, and submit the issue for review.
func (c *conversation) submit() {
	c.t.Helper()
	c.commit()
	c.run("td review "+c.issue, "REVIEW REQUESTED "+c.issue)
}

// approvalIsRefused checks that the agent can approve the issue neither from its shell nor over MCP.
func (c *conversation) approvalIsRefused() {
	c.t.Helper()
	c.run("td approve --json "+c.issue, "cannot_self_approve")
	c.expect("task_approve", c.mcp("task_approve", model.Arguments{"task_id": c.issue}), "cannot_self_approve")
}

// session is the session of the agent's shell.
func (c *conversation) session() string {
	c.t.Helper()
	return c.find(`SESSION: (ses_\w+)`, c.shell("td whoami"))
}

// expect ends the test unless a text contains another.
func (p *project) expect(what, text, want string) {
	p.t.Helper()
	if !strings.Contains(text, want) {
		p.t.Fatalf("%s: want %q in:\n%.3000s", what, want, text)
	}
}

// find returns the first group of a regular expression that the text must match.
func (p *project) find(pattern, text string) string {
	p.t.Helper()
	match := regexp.MustCompile(pattern).FindStringSubmatch(text)
	if match == nil {
		p.t.Fatalf("want %s in:\n%.3000s", pattern, text)
	}
	return match[1]
}
