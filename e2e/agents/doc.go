// Package agents tests td under the real coding agents, in their own sandboxes.
// `make test-agents` runs it, and DEVELOPERS.md says how the agents are isolated.
// Under a plain `go test`, the tests that need an agent are skipped.
//
// A test plays the model. It starts an agent, and then has it use one tool at a time:
//
//	p := newProject(t, codex{})
//	worker := p.launch("work")
//	worker.run("td next --claim", "STARTED "+p.issue)
//	worker.edit("free.txt")
//	worker.finish()
//
// What differs between the agents is behind the interface in agent_test.go, with one file for each.
package agents
