package todo_test

import (
	"testing"
	"time"

	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

func TestOverdueAndDeferred(t *testing.T) {
	const today = "2027-01-10"
	for _, c := range []struct {
		date              todo.Date
		overdue, deferred bool
	}{
		{"", false, false},
		{"2027-01-09", true, false},
		{"2027-01-10", false, false},
		{"2027-01-11", false, true},
	} {
		issue := todo.Issue{Due: c.date, DeferUntil: c.date}
		if issue.Overdue(today) != c.overdue || issue.Deferred(today) != c.deferred {
			t.Errorf("%q: overdue=%t, deferred=%t", c.date, issue.Overdue(today), issue.Deferred(today))
		}
	}
}

func TestSettledAndApproved(t *testing.T) {
	for name, c := range map[string]struct {
		issue             todo.Issue
		settled, approved bool
	}{
		"in review": {todo.Issue{Status: todo.InReview}, false, false},
		"deleted":   {todo.Issue{Status: todo.Open, DeletedAt: time.Unix(1, 0)}, true, false},
		"abandoned": {todo.Issue{Status: todo.Closed, OutcomeTag: todo.Abandoned}, true, false},
		"to land":   {todo.Issue{Status: todo.Closed, OutcomeTag: todo.Done, Landing: todo.AwaitsLanding}, false, true},
		"landed":    {todo.Issue{Status: todo.Closed, OutcomeTag: todo.Done, Landing: todo.Landed}, true, true},
	} {
		if c.issue.Settled() != c.settled || c.issue.Approved() != c.approved {
			t.Errorf("%s: settled=%t, approved=%t", name, c.issue.Settled(), c.issue.Approved())
		}
	}
}

func TestHeldByOther(t *testing.T) {
	for holder, want := range map[session.ID]bool{"": false, "me": false, "other": true} {
		issue := todo.Issue{Claim: todo.Claim{Session: holder}}
		if got := issue.HeldByOther("me"); got != want {
			t.Errorf("held by %q: got %t", holder, got)
		}
	}
}
