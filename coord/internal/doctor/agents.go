package doctor

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/agent"
	"github.com/tandem/tandem/internal/agent/setup"
	"github.com/tandem/tandem/internal/store"
	"github.com/tandem/tandem/session"
)

// checkAgents reports, for each agent that is installed, whether its settings have what td setup puts there.
func checkAgents(p *engine.Project) []api.Finding {
	const check checkName = "agents"
	var findings []api.Finding
	for _, status := range p.AgentSettings().Check() {
		health := api.HealthNotice
		switch status.State {
		case setup.Complete:
			health = api.HealthOK
		case setup.Broken:
			health = api.HealthProblem
		}
		f := check.finding(health, "%s: %s", status.Agent, status.Detail)
		findings = append(findings, withHint(f, "%s", status.Fix))
	}
	if len(findings) > 0 {
		return findings
	}
	return []api.Finding{check.ok("none is installed")}
}

// checkHooksRan looks for agents that call td while none of their hooks runs. Several agents silently skip the hooks
// of a folder that the user has not trusted.
func checkHooksRan(p *engine.Project) []api.Finding {
	const check checkName = "hooks"
	const detail = "%s has been calling td while none of its hooks ran, so its edits are not checked against locks"
	var findings []api.Finding
	conversations := p.Store.Conversations()
	for _, a := range agent.All() {
		last := lastRunWithoutHooks(p, a.Kind, conversations)
		if last.IsZero() {
			continue
		}
		f := check.notice(detail, a.Kind)
		hint := "run td setup %s if you have not since, and start it again"
		if p.AgentSettings().HookedBefore(a.Kind, last) {
			// The hooks were installed when the conversation began, so the agent must have skipped them.
			f.Health = api.HealthProblem
			hint = "have it trust this folder and its hooks, as td setup %s says, and start it again"
		}
		findings = append(findings, withHint(f, hint, a.Kind))
	}
	return findings
}

// lastRunWithoutHooks returns when an agent last began a conversation in which no hook has run, or else the zero
// time. The agent's latest conversation counts for a week. An earlier one counts only while it is still running,
// since a later conversation with hooks shows that the cause was put right.
func lastRunWithoutHooks(p *engine.Project, kind session.Kind, conversations []store.NotedConversation) time.Time {
	const recent = 7 * 24 * time.Hour
	var latest store.NotedConversation
	var latestRunning time.Time
	for _, c := range conversations {
		if c.Actor.Kind != kind {
			continue
		}
		if c.At.After(latest.At) {
			latest = c
		}
		if !c.Hooked && c.At.After(latestRunning) && c.Pulse(p.PulseOf) == session.PulseRunning {
			latestRunning = c.At
		}
	}
	if !latest.Hooked && p.Options.Now().Sub(latest.At) < recent {
		return latest.At
	}
	return latestRunning
}

// checkPath checks that the td which agents find on PATH is the program that is running now, or a copy of it.
func checkPath(p *engine.Project, program string) api.Finding {
	const check checkName = "path"
	first, found := tdOnPath(p.Getenv("PATH"))
	switch {
	case !found:
		f := check.notice("td is not on PATH, where agents and hooks look for it")
		return withHint(f, "add %s to PATH", filepath.Dir(program))
	case !sameContent(first, program):
		f := check.problem("another td, %s, comes first on PATH, so agents and hooks run it and not this one", first)
		return withHint(f, "remove it, or put %s before it on PATH", filepath.Dir(program))
	default:
		return check.ok("td is %s", first)
	}
}

// tdOnPath finds the first td in the caller's PATH. It skips relative entries, whose meaning depends on where an
// agent happens to run.
func tdOnPath(path string) (string, bool) {
	for _, dir := range filepath.SplitList(path) {
		if !filepath.IsAbs(dir) {
			continue
		}
		if program, err := exec.LookPath(filepath.Join(dir, "td")); err == nil {
			return program, true
		}
	}
	return "", false
}

func sameContent(a, b string) bool {
	first, errA := os.ReadFile(a)
	second, errB := os.ReadFile(b)
	return errA == nil && errB == nil && bytes.Equal(first, second)
}
