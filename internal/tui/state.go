package tui

import (
	"cmp"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// projectState is what was last read of the project. All views share one, and its
// methods give them the same words for a session, an age or an issue.
type projectState struct {
	now time.Time
	// request has the user's choice of board and filter.
	request  coord.OverviewRequest
	overview coord.Overview
	// sessions are the overview's, by id.
	sessions map[session.ID]coord.SessionInfo
	survey   survey
}

// mySession is the session of the person at the monitor. It is empty if the overview does not list it.
func (p *projectState) mySession() session.ID {
	for _, s := range p.overview.Sessions {
		if s.Current {
			return s.ID
		}
	}
	return ""
}

// hasStaleHolder reports whether an issue is in progress under a session whose agent is gone.
func (p *projectState) hasStaleHolder(issue *todo.Issue) bool {
	return issue.Status == todo.InProgress && p.sessions[issue.Claim.Session].Stale
}

// ago is the time since t, as in "5m". It has no seconds, because nothing redraws the screen that often.
func (p *projectState) ago(t time.Time) string {
	elapsed := p.now.Sub(t)
	if elapsed < time.Minute {
		return "<1m"
	}
	return text.Age(elapsed)
}

// timeInStatus is how long an issue has been in its status.
func (p *projectState) timeInStatus(issue *todo.Issue) span {
	since := issue.CreatedAt
	switch {
	case issue.Status == todo.Closed:
		since = issue.ClosedAt
	case issue.Status == todo.InReview && !issue.Submission.At.IsZero():
		since = issue.Submission.At
	case issue.Status == todo.Blocked:
		since = issue.UpdatedAt
	case issue.Claim.Held():
		since = issue.Claim.At
	}
	return faint.text(p.ago(since))
}

// sessionLabel names a session: "you", its own name, or else its agent and the start of its id, as
// in "claude 3f9a". recordedKind, which may be empty, stands in for the agent of a session that has ended.
func (p *projectState) sessionLabel(id session.ID, recordedKind session.Kind) span {
	s := p.sessions[id]
	kind := cmp.Or(s.Agent, recordedKind)
	switch {
	case s.Current:
		return bold.text("you")
	case s.Name != "":
		return plain.text(s.Name)
	case kind == "":
		return plain.text(string(id))
	default:
		agent, _, _ := strings.Cut(string(kind), "-")
		return plain.textf("%s %.4s", agent, strings.TrimPrefix(string(id), "ses_"))
	}
}

func (p *projectState) sessionName(id session.ID) string { return p.sessionLabel(id, "").text }

func (p *projectState) author(e *journal.Entry) span { return p.sessionLabel(e.Session, e.Agent) }

// presence names a session, with a mark for whether its agent is alive.
func (p *projectState) presence(s coord.SessionInfo) span {
	if s.Stale {
		return staleMark(p.sessionName(s.ID))
	}
	return liveMark(p.sessionName(s.ID))
}

// holder is like presence, for the session that holds an issue. It is empty if nobody does.
func (p *projectState) holder(issue *todo.Issue) span {
	if !issue.Claim.Held() {
		return span{}
	}
	name := p.sessionName(issue.Claim.Session)
	s, listed := p.sessions[issue.Claim.Session]
	switch {
	case listed && !s.Stale:
		return liveMark(name)
	case issue.Status == todo.InReview:
		// An agent that left after it submitted is no cause for alarm.
		return faint.text("○ " + name)
	default:
		return staleMark(name)
	}
}

func liveMark(name string) span  { return green.text("● " + name) }
func staleMark(name string) span { return red.text("○ " + name + staleSuffix) }

const staleSuffix = " (stale)"

// keepingStale shortens the name in a stale session's mark, so that a cut to width does not take the word "stale".
func keepingStale(mark span, width int) span {
	if name, stale := strings.CutSuffix(mark.text, staleSuffix); stale {
		mark.text = ansi.Truncate(name, max(1, width-len(staleSuffix)), "…") + staleSuffix
	}
	return mark
}

// badge is the one word most worth knowing about an issue, such as "conflict". It is empty if there is none.
func (p *projectState) badge(issue *todo.Issue) span {
	today := todo.DateOf(p.now)
	switch {
	case issue.Landing == todo.AwaitsLanding:
		return green.text("to land")
	case issue.Status == todo.Closed:
		return faint.text(cmp.Or(string(issue.Landing), string(issue.OutcomeTag)))
	case p.survey.facesConflict[issue.ID]:
		return red.text("conflict")
	case issue.Rework:
		return yellow.text("rework")
	case issue.Overdue(today):
		return red.text("overdue")
	case issue.Deferred(today):
		return faint.text("deferred")
	default:
		return span{}
	}
}
