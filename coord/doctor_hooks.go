package coord

import (
	"time"

	"github.com/tandem/tandem/internal/agent"
	"github.com/tandem/tandem/internal/setup"
	"github.com/tandem/tandem/internal/store"
	"github.com/tandem/tandem/session"
)

// checkHooksRan looks for agents that call td while none of their hooks runs. Several
// agents skip the hooks of a folder that the user has not trusted, and say nothing of it.
func (p *Project) checkHooksRan() []Finding {
	const check = "hooks"
	const detail = "%s has been calling td while none of its hooks ran, so its edits are not checked against locks"
	var findings []Finding
	conversations := p.store.Conversations()
	for _, a := range agent.All() {
		if !p.runsWithoutHooks(a.Kind, conversations) {
			continue
		}
		if p.isSetUp(a.Kind) {
			findings = append(findings, finding(check, HealthProblem, detail, a.Kind).
				advise("have it trust this folder and its hooks, as td setup %s says, and start it again", a.Kind))
		} else {
			findings = append(findings, finding(check, HealthNotice, detail, a.Kind).advise("td setup %s", a.Kind))
		}
	}
	return findings
}

// runsWithoutHooks reports whether one of an agent's running conversations has had no hook,
// or its latest had none. A later one with hooks shows that the user has mended the cause.
func (p *Project) runsWithoutHooks(kind session.Kind, conversations []store.NotedConversation) bool {
	const recent = 7 * 24 * time.Hour
	var latest store.NotedConversation
	for _, c := range conversations {
		if c.Actor.Kind != kind {
			continue
		}
		if !c.Hooked && c.Pulse(p.pulseOf) == session.PulseRunning {
			return true
		}
		if c.At.After(latest.At) {
			latest = c
		}
	}
	return !latest.Hooked && p.opts.Now().Sub(latest.At) < recent
}

func (p *Project) isSetUp(kind session.Kind) bool {
	for _, status := range p.agentSettings().Check() {
		if status.Agent == kind {
			return status.State != setup.Absent
		}
	}
	return false
}
