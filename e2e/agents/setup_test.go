//go:build linux

package agents

import (
	"os"
	"strings"
	"testing"
)

// An agent that rewrites one of set-up's files at start would make every submission fail as uncommitted work.
func TestStartingAnAgentLeavesTheWorktreeClean(t *testing.T) {
	forEach(t, everyAgent(), func(t *testing.T, a agent) {
		p := newProject(t, a)
		worker := p.launch("work")
		worker.claim()
		worker.finish()

		if changes := worker.worktree.Git("status", "--short"); changes != "" {
			t.Errorf("the worktree has changes:\n%s", changes)
		}
	})
}

// `td workspace new -- COMMAND` runs any command, so allowing it would allow everything.
func TestPermissionsDoNotLetTdRunOtherCommands(t *testing.T) {
	forEach(t, []agent{codex{}, claude{}, gemini{}, copilot{withoutFlag: true}}, func(t *testing.T, a agent) {
		p := newProject(t, a)
		worker := p.launch("work")
		worker.run("git commit --allow-empty -m Allowed", "] Allowed")
		worker.shell("td workspace new side -- true")

		if _, err := os.Stat(p.workspace("side").Dir); err == nil {
			t.Error("the agent made a workspace unprompted")
		}
	})
}

// Each of these agents runs without Tandem's hooks, and says nothing of it, if the user skips a trust step.
func TestDoctorReportsAnAgentWhoseHooksNeverRan(t *testing.T) {
	flags := map[string][]string{
		"codex":   {"--trust"}, // the folder, but not its hooks
		"gemini":  {"--skip-trust", "--approval-mode", "yolo"},
		"copilot": {"--allow-all-tools"},
	}
	forEach(t, []agent{codex{}, gemini{}, copilot{}}, func(t *testing.T, a agent) {
		p := newUntrustedProject(t, a)
		p.expect("set-up's advice", strings.ToLower(p.setupOutput), "trust")

		worker := p.start(p.repo, func(prompt string) []string { return append(a.headless(prompt), flags[a.name()]...) })
		if strings.Contains(worker.request.Body, "SESSION ses_") {
			t.Fatal("the hooks ran without being trusted, so this test shows nothing")
		}
		worker.claim()
		worker.finish()

		complaint := p.repo.Try("doctor", "--json").Get(`findings.#(check=="hooks").detail`).String()
		p.expect("td doctor", complaint, a.kind()+" has been calling td while none of its hooks ran")
	})
}

func TestDoctorIsContentWithAnAgentWhoseHooksRan(t *testing.T) {
	forEach(t, everyAgent(), func(t *testing.T, a agent) {
		p := newProject(t, a)
		worker := p.launch("work")
		worker.claim()

		p.expect("td doctor", p.repo.TD("doctor").Stdout, a.kind()+": set up")
	})
}
