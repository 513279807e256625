package coord

import (
	"context"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/hooks"
	"github.com/tandem/tandem/session"
)

// Hooks does for an agent what it would forget to do. The agent's own program calls
// td at set moments, such as before an edit, and each method here serves one of them.
type Hooks struct{ p *Project }

// Hooks returns the handle.
func (p *Project) Hooks() Hooks { return Hooks{p} }

// TakeBriefing reports whether this hook is the one that briefs the caller. Cursor and
// Copilot run Claude Code's hooks beside their own, and would otherwise be briefed
// twice. The hook that asks first is the one that briefs from then on.
func (h Hooks) TakeBriefing(settings session.Kind) bool {
	return hooks.TakeBriefing(h.p.engine, settings)
}

// Rebrief is for an agent, such as Copilot, that calls no hook when it starts again
// after a compaction. The first call after a compaction returns what [Hooks.Start]
// does, and any other call returns nothing.
func (h Hooks) Rebrief(ctx context.Context, budget int) (string, error) {
	return hooks.Rebrief(ctx, h.p.engine, budget)
}

// Start returns what an agent is told as a conversation begins: its briefing, and the
// compact pack of its issue, in at most budget bytes. It writes to the history only
// for a fork, because this is the one time that the agent says it is one, and for
// work that a fetch has shown to be landed.
func (h Hooks) Start(ctx context.Context, budget int) (string, error) {
	return hooks.Start(ctx, h.p.engine, budget)
}

// Checkpoint records the git state, the files and the checklist of the caller's
// issue, if work was done since its last handoff or checkpoint. Unlike a handoff,
// it offers the issue to nobody.
func (h Hooks) Checkpoint(ctx context.Context, occasion Checkpoint) error {
	return hooks.Checkpoint(ctx, h.p.engine, occasion)
}

// Edit refuses, with the code locked, an edit that would collide with another
// session's work. Otherwise it links the files to the caller's issue, and says who
// else is on them and what was learnt about them before. An error of any other
// code is no reason to stop the edit.
func (h Hooks) Edit(ctx context.Context, edit Edit) (advice []string, err error) {
	return hooks.Edit(ctx, h.p.engine, edit.Files, edit.Advise)
}

// News returns what others have said or changed that the caller has yet to be told, in at most
// budget bytes. Each piece is given once, and what does not fit stays for later.
// If the hook fired for a sub-agent, subAgent is its id, and the news stays for its parent too.
func (h Hooks) News(ctx context.Context, subAgent string, budget int) ([]string, error) {
	return engine.TakeNews(ctx, h.p.engine, subAgent, budget)
}

// Glance counts what the status line shows. It writes nothing to the history.
func (h Hooks) Glance(ctx context.Context) (Glance, error) {
	return hooks.Glance(ctx, h.p.engine)
}

// Checkpoint is a request for an automatic checkpoint, and says what prompted it.
type Checkpoint = api.Checkpoint

// Edit is a change that an agent is about to make.
type Edit struct {
	Files []string
	// Advise asks for advice. Each piece is given to a session once, so a host
	// that cannot pass it on must not ask.
	Advise bool
}

// Glance is the state of the project in a few numbers.
type Glance = api.Glance
