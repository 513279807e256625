package hook

import (
	"bufio"
	"cmp"
	"io"
	"os"

	"github.com/tidwall/gjson"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/agent"
	"github.com/tandem/tandem/internal/agent/caller"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/session"
)

// Options tells coord that the event's agent is calling, from where it works. They
// leave the session's notices untold, for a caller that can pass them on.
func (e Event) Options(opts coord.Options) coord.Options {
	opts.Source = journal.FromHook
	opts.Notify = nil
	opts.Agent = session.Actor{Kind: e.Host, Conversation: e.Conversation, Origin: e.forkOrigin()}
	opts.Milestone = e.milestone()
	opts.Dir = cmp.Or(opts.Dir, caller.Env(opts.Env).Get("TD_WORK_DIR"), e.Dir)
	return opts
}

func (e Event) milestone() session.Milestone {
	starts, ends := e.Moment == agent.SessionStart, e.Moment == agent.SessionEnd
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

// forkOrigin is the parent of a fork that is starting, or the fork itself if the host does not name one.
func (e Event) forkOrigin() string {
	if e.Moment != agent.SessionStart || e.Cause != "fork" {
		return ""
	}
	return cmp.Or(e.ForkedFrom, e.parentInTranscript(), e.Conversation)
}

func (e Event) parentInTranscript() string {
	const maxFirstLine = 1 << 20
	path := agent.Of(e.Host).Dialect.ForkParent
	info, err := os.Stat(e.Transcript)
	if path == "" || err != nil || !info.Mode().IsRegular() {
		return ""
	}
	transcript, err := os.Open(e.Transcript)
	if err != nil {
		return ""
	}
	defer transcript.Close()
	// The id comes early in the line, so one that was cut short will do.
	line, _ := bufio.NewReader(io.LimitReader(transcript, maxFirstLine)).ReadString('\n')
	return gjson.Get(line, path).Str
}
