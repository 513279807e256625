package sessions

import (
	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/finding"
	"github.com/tandem/tandem/internal/rules/talk"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// DepartureOf describes the holder of an issue that is in progress, if that holder is gone. An author from imported
// history was never here, and so has not left.
func DepartureOf(t *engine.Txn, issue *todo.Issue) (departure talk.Departure, gone bool) {
	if issue.Status != todo.InProgress || t.Alive(issue.Claim.Session) {
		return talk.Departure{}, false
	}
	holder, known := t.Sessions().Get(issue.Claim.Session)
	if !known {
		return talk.Departure{}, false
	}
	lastSeen := t.LastSeen(holder, t.Now)
	return talk.Departure{Claim: issue.Claim, LastSeen: lastSeen, Timeline: t.Entries().Of(issue.ID)}, true
}

// HoldingOf describes an issue with a session that holds it, or did.
func HoldingOf(t *engine.Txn, issue *todo.Issue, holder session.ID) api.Holding {
	s, _ := t.Sessions().Get(holder)
	return api.Holding{
		Brief:        finding.BriefOf(issue),
		Session:      holder,
		Holder:       t.NameOf(holder),
		LastActivity: t.LastSeen(s, t.Now),
		HandedOff:    issue.Claim.Session == holder && issue.Claim.Phase == todo.HandedOff,
	}
}
