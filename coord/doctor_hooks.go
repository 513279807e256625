package coord

import (
	"time"

	"github.com/tandem/tandem/internal/agent"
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
		last := p.lastRunWithoutHooks(a.Kind, conversations)
		if last.IsZero() {
			continue
		}
		if p.agentSettings().HookedBefore(a.Kind, last) {
			findings = append(findings, finding(check, HealthProblem, detail, a.Kind).
				advise("have it trust this folder and its hooks, as td setup %s says, and start it again", a.Kind))
		} else {
			findings = append(findings, finding(check, HealthNotice, detail, a.Kind).
				advise("run td setup %s if you have not since, and start it again", a.Kind))
		}
	}
	return findings
}

// lastRunWithoutHooks is when an agent last began a conversation that has had no hook, or else the
// zero time. One that is over does not count after a later one, which shows that the cause was mended.
func (p *Project) lastRunWithoutHooks(kind session.Kind, conversations []store.NotedConversation) time.Time {
	const recent = 7 * 24 * time.Hour
	var latest, latestRunning store.NotedConversation
	for _, c := range conversations {
		if c.Actor.Kind != kind {
			continue
		}
		if c.At.After(latest.At) {
			latest = c
		}
		if !c.Hooked && c.At.After(latestRunning.At) && c.Pulse(p.pulseOf) == session.PulseRunning {
			latestRunning = c
		}
	}
	if !latest.Hooked && p.opts.Now().Sub(latest.At) < recent {
		return latest.At
	}
	return latestRunning.At
}
