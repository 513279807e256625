package engine

import (
	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/todo"
)

// NoteWorkOn notes that the caller is at work on an issue. If the issue passes to the caller, the
// caller takes it over. If the caller then holds it, its phase becomes working. For anyone else it does
// nothing, unless it is a late write: see [Txn.RefuseLateWrite].
func (t *Txn) NoteWorkOn(issue *todo.Issue) error {
	if err := t.RefuseLateWrite(issue); err != nil {
		return err
	}
	if t.PassesToMe(issue) {
		if err := t.TakeIssue(issue, api.Move{}); err != nil {
			return err
		}
		t.SetFocus(issue.ID)
	}
	if !t.Holds(issue) || issue.Status == todo.InReview {
		return nil
	}
	// After `td workspace new`, the holder may still log from its old worktree. The
	// issue must go on waiting for whoever works in the new one.
	waitsElsewhere := issue.Claim.Phase == todo.Moved && issue.Claim.Worktree != t.Me.Worktree
	if !waitsElsewhere {
		issue.Claim.Phase = todo.Working
	}
	t.AddImplementer(issue)
	t.Issues().Put(*issue)
	return nil
}

// MoveClaimHere notes that an issue's code has moved with its holder to the caller's worktree. It does nothing
// in the main worktree, which the holder may only be visiting, or if the issue has a workspace of its own.
func (t *Txn) MoveClaimHere(issue *todo.Issue) {
	if !t.Me.Worktree.IsMain() && t.Project.RootOf(issue.Workspace) == "" {
		issue.Claim.Worktree = t.Me.Worktree
	}
}

// AddImplementer bars the caller from ever approving an issue.
func (t *Txn) AddImplementer(issue *todo.Issue) {
	issue.AddImplementer(t.Me)
	if t.Holds(issue) {
		issue.Implementer = t.Me.ID
	}
}

// ReleaseClaim ends the claim on an issue. The holder loses its focus on the issue,
// and so does any session that was offered the issue's handoff.
func (t *Txn) ReleaseClaim(issue *todo.Issue) {
	for _, id := range t.Focuses().On(issue.ID) {
		focus, _ := t.Focuses().Get(id)
		if focus.Offered || id == issue.Claim.Session {
			t.Focuses().Delete(id)
		}
	}
	issue.Claim = todo.Claim{}
}

// Finish closes an issue whose closing has been allowed, and warns if it has unfinished children.
func (t *Txn) Finish(issue *todo.Issue, tag todo.OutcomeTag) {
	// The holder hears an issue's news only while it holds it, and an approver's note comes at the very end.
	for _, news := range t.untold(issue.ID, issue.Claim.Session) {
		t.PassOn(issue.Claim.Session, news)
	}
	t.ReleaseClaim(issue)
	issue.Close(tag, t.Me.ID, t.Now)

	unfinished := 0
	for _, child := range t.LoadIssues(t.Issues().Children(issue.ID)) {
		if child.Status != todo.Closed {
			unfinished++
		}
	}
	if unfinished > 0 {
		t.Warn("%s still has %s under it: td tree %s", issue.ID, text.Count(unfinished, "unfinished issue"), issue.ID)
	}
}
