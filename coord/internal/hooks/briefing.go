package hooks

import (
	"context"

	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/agent"
	"github.com/tandem/tandem/session"
)

// TakeBriefing reports whether the hook from one agent's settings is the one to brief the caller.
// Cursor and Copilot run Claude Code's hooks beside their own, and whichever asks first briefs from then on.
func TakeBriefing(p *engine.Project, settings session.Kind) bool {
	who, err := p.Identified()
	return err != nil || p.Store.ChooseBriefer(who.Actor, settings) == settings
}

// Rebrief is [Hooks.Start] for an agent that reports no start after a compaction. It has the
// briefing the first time that it is called after one, and is otherwise empty.
func Rebrief(ctx context.Context, p *engine.Project, budget int) (string, error) {
	who, err := p.Identified()
	if err != nil || !p.Store.TakeCompaction(who.Actor) {
		return "", err
	}
	return Start(ctx, p, budget)
}

// noteCompaction leaves word for [Hooks.Rebrief].
func noteCompaction(p *engine.Project) {
	who, err := p.Identified()
	if err == nil && agent.Of(who.Actor.Kind).Dialect.SilentAfterCompaction {
		p.Store.MarkCompaction(who.Actor)
	}
}
