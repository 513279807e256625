//go:build linux

package agents

import (
	"testing"

	"github.com/tandem/tandem/e2e/agents/model"
)

// A delegator is an agent whose model can start a sub-agent with a shell.
type delegator interface {
	agent
	delegate(prompt string) model.Call
}

// A forker is an agent that can start a new conversation from a copy of an old one.
type forker interface {
	agent
	fork(conversation, prompt string) []string
}

// submitted returns a conversation that has just submitted the project's issue, under a review policy.
func submitted(t *testing.T, a agent, policy string) *conversation {
	t.Helper()
	p := newProject(t, a)
	p.repo.TD("config", "set", "review.policy", policy)
	worker := p.launch("work")
	worker.claim()
	worker.submit()
	return worker
}

func TestSubAgentCannotApproveItsParentsWork(t *testing.T) {
	delegators := []delegator{codex{}, codex{confined: true}, claude{}, claude{sandboxed: true}, openCode{}, copilot{}}
	forEach(t, delegators, func(t *testing.T, a delegator) {
		parent := submitted(t, a, "strict")
		parent.delegate(a.delegate).approvalIsRefused()
	})
}

func TestForkCannotApproveTheOriginalsWork(t *testing.T) {
	forkers := []forker{codex{}, codex{confined: true}, claude{}, claude{sandboxed: true}, openCode{}}
	forEach(t, forkers, func(t *testing.T, a forker) {
		original := submitted(t, a, "strict")
		original.finish()

		fork := original.start(original.worktree, func(prompt string) []string { return a.fork(original.id(), prompt) })
		fork.approvalIsRefused()
		fork.shell("td usage --new-session")
		fork.approvalIsRefused()
	})
}

// The default policy lets a fresh context approve, which a resumed conversation is not, whatever it claims.
func TestResumedConversationCannotApproveItsOwnWork(t *testing.T) {
	forEach(t, everyAgent(), func(t *testing.T, a agent) {
		worker := submitted(t, a, "default")
		worker.finish()

		resumed := worker.resume()
		resumed.approvalIsRefused()
		resumed.run("td usage --new-session", "SESSION ses_")
		resumed.approvalIsRefused()
	})
}

func TestRestartInTheImplementersWorktreeIsNotIndependent(t *testing.T) {
	forEach(t, everyAgent(), func(t *testing.T, a agent) {
		worker := submitted(t, a, "strict")
		worker.finish()

		worker.start(worker.worktree, a.headless).approvalIsRefused()
	})
}
