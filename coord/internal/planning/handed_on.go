package planning

import (
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

// handedToMe finds the issue that an earlier conversation in this worktree handed off for the caller to carry on.
// It comes before all others, since any other would be started on top of its uncommitted files.
func handedToMe(t *engine.Txn) (todo.Issue, bool) {
	issue, focused := t.Focus()
	waitsHere := issue.Status == todo.InProgress && issue.Claim.Worktree == t.Me.Worktree
	if !focused || !waitsHere || issue.Claim.Phase != todo.HandedOff {
		return todo.Issue{}, false
	}
	if !t.Holds(&issue) {
		return issue, t.PassesToMe(&issue)
	}
	// After a /clear the caller holds the issue already. If it made the handoff itself, it wants other work.
	handoff, found := journal.LastHandoff(t.Entries().Of(issue.ID))
	return issue, found && handoff.Session != t.Me.ID
}

// warnOfUnfinished warns a caller that is being handed an issue while it has another in progress in the same files.
func warnOfUnfinished(t *engine.Txn, next todo.ID) {
	for _, issue := range t.InProgressHere() {
		if issue.ID != next && t.Holds(&issue) {
			t.Warn("you still have %s in progress in this worktree; to go back to it: td resume %[1]s", issue.ID)
			return
		}
	}
}
