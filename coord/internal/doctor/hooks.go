package doctor

import (
	"time"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/agent"
	"github.com/tandem/tandem/internal/store"
	"github.com/tandem/tandem/session"
)

// checkHooksRan looks for agents that call td while none of their hooks runs. Several
// agents skip the hooks of a folder that the user has not trusted, and say nothing of it.
func checkHooksRan(p *engine.Project) []api.Finding {
	const check = "hooks"
	const detail = "%s has been calling td while none of its hooks ran, so its edits are not checked against locks"
	var findings []api.Finding
	conversations := p.Store.Conversations()
	for _, a := range agent.All() {
		last := lastRunWithoutHooks(p, a.Kind, conversations)
		if last.IsZero() {
			continue
		}
		if p.AgentSettings().HookedBefore(a.Kind, last) {
			findings = append(findings, advise(finding(check, api.HealthProblem, detail, a.Kind), "have it trust this folder and its hooks, as td setup %s says, and start it again", a.Kind))
		} else {
			findings = append(findings, advise(finding(check, api.HealthNotice, detail, a.Kind), "run td setup %s if you have not since, and start it again", a.Kind))
		}
	}
	return findings
}

// lastRunWithoutHooks is when an agent last began a conversation that has had no hook, or else the
// zero time. One that is over does not count after a later one, which shows that the cause was mended.
func lastRunWithoutHooks(p *engine.Project, kind session.Kind, conversations []store.NotedConversation) time.Time {
	const recent = 7 * 24 * time.Hour
	var latest, latestRunning store.NotedConversation
	for _, c := range conversations {
		if c.Actor.Kind != kind {
			continue
		}
		if c.At.After(latest.At) {
			latest = c
		}
		if !c.Hooked && c.At.After(latestRunning.At) && c.Pulse(p.PulseOf) == session.PulseRunning {
			latestRunning = c
		}
	}
	if !latest.Hooked && p.Options.Now().Sub(latest.At) < recent {
		return latest.At
	}
	return latestRunning.At
}
