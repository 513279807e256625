package sessions

import (
	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/finding"
	"github.com/tandem/tandem/internal/rules/talk"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// DepartureOf describes the holder of an issue that is in progress, if that holder is gone.
func DepartureOf(t *engine.Txn, issue *todo.Issue) (departure talk.Departure, gone bool) {
	if issue.Status != todo.InProgress || t.Alive(issue.Claim.Session) {
		return talk.Departure{}, false
	}
	holder, known := t.Sessions().Get(issue.Claim.Session)
	if !known {
		return talk.Departure{Claim: issue.Claim, Imported: true}, true
	}
	return talk.Departure{
		Claim:     issue.Claim,
		LastSeen:  t.LastSeen(holder, t.Now),
		Timeline:  t.Entries().Of(issue.ID),
		Dismissed: WasDismissed(t, issue.ID, holder.ID),
	}, true
}

// WasDismissed reports whether a session was a run's worker on an issue, and ended without dying.
func WasDismissed(t *engine.Txn, issue todo.ID, holder session.ID) bool {
	s, _ := t.Sessions().Get(holder)
	return s.Forced != "" && t.Attempts().Of(issue).Dismissed(s.Forced)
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
