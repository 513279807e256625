package hooks

import (
	"context"
	"time"

	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/finding"
	"github.com/tandem/tandem/coord/internal/landings"
	"github.com/tandem/tandem/coord/internal/sessions"
	"github.com/tandem/tandem/internal/agent"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/session"
)

// TakeBriefing reports whether the hook in one agent's settings should brief the caller. Cursor and Copilot run
// Claude Code's hooks as well as their own, and would be briefed twice, so the hook that asks first gets the job.
func TakeBriefing(p *engine.Project, settings session.Kind) bool {
	who, err := p.Identified()
	return err != nil || p.Store.ChooseBriefer(who.Actor, settings) == settings
}

// Rebrief is [Start] for an agent that runs no start hook after it compacts its conversation. It returns the briefing
// the first time that it is called after a compaction, and "" at any other time.
func Rebrief(ctx context.Context, p *engine.Project, budget int) (string, error) {
	who, err := p.Identified()
	if err != nil || !p.Store.TakeCompaction(who.Actor) {
		return "", err
	}
	return Start(ctx, p, budget)
}

// noteCompaction leaves a mark for [Rebrief], if the caller is an agent that needs one.
func noteCompaction(p *engine.Project) {
	who, err := p.Identified()
	if err == nil && agent.Of(who.Actor.Kind).Dialect.SilentAfterCompaction {
		p.Store.MarkCompaction(who.Actor)
	}
}

// noticeFetch takes at most half of the hook's time, so that a long search cannot cost the agent its briefing.
func noticeFetch(ctx context.Context, p *engine.Project) {
	if deadline, limited := ctx.Deadline(); limited {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, time.Until(deadline)/2)
		defer cancel()
	}
	landings.NoticeUpstream(ctx, p)
}

// Start returns what an agent is told as a conversation begins: its briefing, and the compact pack of its issue, in
// at most budget bytes. It writes to the history only for a fork, and for work that a fetch has shown to be landed.
func Start(ctx context.Context, p *engine.Project, budget int) (string, error) {
	noticeFetch(ctx, p)
	if p.Options.Agent.Origin != "" {
		// An agent names the conversation that it forked from only in this hook, so an empty write puts the session
		// on record. If that fails, the note under run/ still tells the fork's later commands where it came from.
		_, _ = engine.Write(ctx, p, "session", func(*engine.Txn) (struct{}, error) { return struct{}{}, nil })
	}
	return engine.Read(ctx, p, func(t *engine.Txn) (string, error) {
		briefing, err := sessions.BuildBriefing(t)
		if err != nil {
			return "", err
		}
		intro := "This repository's work is coordinated with Tandem, whose command is td.\n" + briefing.Text(true)
		issue, ok := focusOrCurrentWork(t)
		room := budget - len(intro) - len("\n")
		if !ok || room < journal.MinBudget {
			return intro, nil
		}
		pack := t.PackWithPlan(issue)
		pack.Related = finding.Related(t, pack)
		markdown, err := pack.Markdown(journal.Compact, min(room, journal.CompactBudget))
		return intro + "\n" + markdown, err
	})
}
