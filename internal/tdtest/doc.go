//go:build unix

// Package tdtest runs the real td binary the way its users do: in real git
// repositories, called by agents, people and scripts, with a scratch HOME and
// a clean environment.
//
// A package that uses it starts with
//
//	func TestMain(m *testing.M) { tdtest.Main(m) }
//
// and then writes tests in Go, around a [Shell],
//
//	repo := tdtest.NewRepo(t)
//	id := repo.Create("Parse dates")
//	ada := repo.Agent(tdtest.Claude, "conversation-1")
//	ada.TD("start", id)
//	if code := ada.Try("approve", id, "--json").ErrorCode(); …
//
// or as scripts, through [RunScripts]. e2e/README.md lists the script commands.
//
// td tells who is calling from its environment, its ancestors and its
// controlling terminal, so the actors are real processes. An agent is a
// long-lived process with that agent's name. A person is the leader of a
// process session on a pseudo-terminal. Each runs commands as its own
// children. Anything else is a script, because [Main] cuts the tests off from
// the terminal or agent that started them.
package tdtest
