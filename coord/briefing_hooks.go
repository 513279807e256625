package coord

import (
	"context"

	"github.com/tandem/tandem/internal/agent"
	"github.com/tandem/tandem/session"
)

// TakeBriefing reports whether the hook from one agent's settings is the one to brief the caller.
// Cursor and Copilot run Claude Code's hooks beside their own, and whichever asks first briefs from then on.
func (h Hooks) TakeBriefing(settings session.Kind) bool {
	who, err := h.p.identified()
	return err != nil || h.p.store.ChooseBriefer(who.Actor, settings) == settings
}

// Rebrief is [Hooks.Start] for an agent that reports no start after a compaction. It has the
// briefing the first time that it is called after one, and is otherwise empty.
func (h Hooks) Rebrief(ctx context.Context, budget int) (string, error) {
	who, err := h.p.identified()
	if err != nil || !h.p.store.TakeCompaction(who.Actor) {
		return "", err
	}
	return h.Start(ctx, budget)
}

// noteCompaction leaves word for [Hooks.Rebrief].
func (h Hooks) noteCompaction() {
	who, err := h.p.identified()
	if err == nil && agent.Of(who.Actor.Kind).Dialect.SilentAfterCompaction {
		h.p.store.MarkCompaction(who.Actor)
	}
}
