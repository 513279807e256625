package tui

import (
	"time"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/rules/attempt"
	"github.com/tandem/tandem/internal/text"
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
	// epics has the progress of those that are neither closed nor deferred.
	epics map[todo.ID]coord.Progress
	// slots are what every td run is doing.
	slots []attempt.Slot
	team  team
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
