package hook

import (
	"cmp"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/agent"
	"github.com/tandem/tandem/internal/capture"
	"github.com/tandem/tandem/internal/sys/environ"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/session"
)

// Options returns opts with the event's agent as the caller, in the directory where it works.
//
// Notify is cleared, because a session is told each notice only once, and at most
// events the agent would never see it. [Run] sets it for the events where it would.
func (e Event) Options(opts coord.Options) coord.Options {
	opts.Source = journal.FromHook
	opts.Notify = nil
	opts.Agent = session.Actor{Kind: e.Host, Conversation: e.Conversation, Origin: e.forkOrigin()}
	opts.Milestone = e.milestone()
	opts.Dir = cmp.Or(opts.Dir, environ.Env(opts.Env).Get("TD_WORK_DIR"), e.Dir)
	return opts
}

// milestone says whether the event begins or ends a conversation. Hosts also report a
// start after a compaction, but that is the same conversation going on.
func (e Event) milestone() session.Milestone {
	starts := e.Moment == agent.SessionStart
	ends := e.Moment == agent.SessionEnd
	switch {
	case starts && e.Cause == "clear":
		return session.BeganAfterClear
	case starts && e.Cause != "compact":
		return session.Began
	case ends && e.Cause == "clear":
		return session.EndedByClear
	case ends:
		return session.Ended
	default:
		return ""
	}
}

// forkOrigin is the conversation that a starting fork was copied from. If the host does
// not say, it is the fork's own id, which still marks it as a fork. For other events it is empty.
func (e Event) forkOrigin() string {
	if e.Moment != agent.SessionStart || e.Cause != "fork" {
		return ""
	}
	if e.ForkedFrom != "" {
		return e.ForkedFrom
	}
	return cmp.Or(capture.ForkParent(e.Host, e.Transcript), e.Conversation)
}
