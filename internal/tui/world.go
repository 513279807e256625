package tui

import (
	"cmp"
	"strings"
	"time"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// world is what was last read, and the words that every view has for it.
type world struct {
	now      time.Time
	request  coord.OverviewRequest
	overview coord.Overview
	sessions map[session.ID]coord.SessionInfo
	survey   survey
}

// since is to the minute, because nothing redraws the screen every second.
func (w *world) since(t time.Time) string {
	if w.now.Sub(t) < time.Minute {
		return "<1m"
	}
	return text.Age(w.now.Sub(t))
}

// age is how long an issue has been where it is.
func (w *world) age(i *todo.Issue) span {
	from := i.CreatedAt
	switch {
	case i.Status == todo.Closed:
		from = i.ClosedAt
	case i.Status == todo.InReview && !i.Submission.At.IsZero():
		from = i.Submission.At
	case i.Status == todo.Blocked:
		from = i.UpdatedAt
	case i.Claim.Held():
		from = i.Claim.At
	}
	return faint.on(w.since(from))
}

// who names a session: by its name, or else by its kind and the start of its id.
func (w *world) who(id session.ID, kind session.Kind) span {
	s := w.sessions[id]
	switch kind = cmp.Or(s.Agent, kind); {
	case s.Current:
		return bold.on("you")
	case s.Name != "":
		return plain.on(s.Name)
	case kind == "":
		return plain.on(string(id))
	default:
		name, _, _ := strings.Cut(string(kind), "-")
		return plain.f("%s %.4s", name, strings.TrimPrefix(string(id), "ses_"))
	}
}

func (w *world) author(e *journal.Entry) span { return w.who(e.Session, e.Agent) }

// holder is empty if nobody holds the issue.
func (w *world) holder(i *todo.Issue) span {
	if !i.Claim.Held() {
		return span{}
	}
	name := w.who(i.Claim.Session, "").text
	switch s, running := w.sessions[i.Claim.Session]; {
	case running && !s.Stale:
		return green.on("● " + name)
	case i.Status == todo.InReview: // it has nothing left to do
		return faint.on("○ " + name)
	default:
		return red.on("○ " + name + " (stale)")
	}
}

// remark is the one thing most worth knowing about an issue, if there is any.
func (w *world) remark(i *todo.Issue) span {
	today := todo.DateOf(w.now)
	switch {
	case i.Landing == todo.AwaitsLanding:
		return green.on("to land")
	case i.Status == todo.Closed:
		return faint.on(cmp.Or(string(i.Landing), string(i.OutcomeTag)))
	case w.survey.endangered[i.ID]:
		return red.on("conflict")
	case i.Rework:
		return yellow.on("rework")
	case i.Due != "" && i.Due < today:
		return red.on("overdue")
	case i.Deferred(today):
		return faint.on("deferred")
	default:
		return span{}
	}
}

func statusName(s todo.Status) string { return strings.ReplaceAll(string(s), "_", " ") }
