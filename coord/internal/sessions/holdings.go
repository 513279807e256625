package sessions

import (
	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/finding"
	"github.com/tandem/tandem/internal/rules/talk"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// HolderDied reports whether an issue's agent ended in the middle of the work. An author
// from imported history was never alive here, and so did not die.
func HolderDied(t *engine.Txn, issue *todo.Issue) bool {
	if issue.Status != todo.InProgress || !talk.AtWork(issue.Claim.Phase) {
		return false
	}
	return !t.Alive(issue.Claim.Session) && t.Sessions().Has(issue.Claim.Session)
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
