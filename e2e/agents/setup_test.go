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

		p.expect("the doctor's complaints", p.complaintsAboutAgent(), "hook")
	})
}

func TestDoctorIsContentWithAnAgentWhoseHooksRan(t *testing.T) {
	forEach(t, everyAgent(), func(t *testing.T, a agent) {
		p := newProject(t, a)
		worker := p.launch("work")
		worker.claim()

		if complaints := p.complaintsAboutAgent(); complaints != "" {
			t.Errorf("td doctor complains:\n%s", complaints)
		}
	})
}

// complaintsAboutAgent is the findings of `td doctor` that are not ok and that name the agent.
func (p *project) complaintsAboutAgent() string {
	findings := p.repo.Try("doctor", "--json").Get("findings").Array()
	if len(findings) == 0 {
		p.t.Fatal("td doctor reported nothing")
	}
	var complaints []string
	for _, finding := range findings {
		detail := finding.Get("detail").String()
		if finding.Get("status").String() != "ok" && strings.Contains(strings.ToLower(detail), p.agent.program()) {
			complaints = append(complaints, detail)
		}
	}
	return strings.Join(complaints, "\n")
}
