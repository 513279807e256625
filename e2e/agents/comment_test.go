//go:build linux

package agents

import (
	"strings"
	"testing"
)

// The agent only edits, and runs no td command, so nothing but its hook can bring the comment.
func TestACommentReachesAWorkingAgentThroughItsHook(t *testing.T) {
	forEach(t, fiveAgents(), func(t *testing.T, a agent) {
		const comment = "Keep the old spelling working too"
		p := newProject(t, a)
		worker := p.launch("work")
		worker.claim()

		p.repo.With("TD_SESSION_ID=owner").TD("comment", p.issue, comment)
		worker.edit("free.txt")
		if !strings.Contains(worker.request.Body, comment) {
			t.Fatal("the model was not told of the comment")
		}
		if again := worker.shell("td whoami"); strings.Contains(again, comment) {
			t.Errorf("it was told a second time:\n%s", again)
		}
	})
}
