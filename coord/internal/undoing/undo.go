package undoing

import (
	"context"
	"slices"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/issues"
	"github.com/tandem/tandem/coord/internal/submissions"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/store"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

// Undo appends to the log the inverse of the caller's last command that is not yet
// undone, and returns that command.
func Undo(ctx context.Context, p *engine.Project) (api.Deed, error) {
	return engine.Write(ctx, p, undoCommand, func(t *engine.Txn) (api.Deed, error) {
		command, found := lastToUndo(t)
		if !found {
			return api.Deed{}, fault.New(fault.NotFound, "this session has nothing to undo")
		}
		if !command.reversible() {
			refusal := fault.New(fault.Conflict, "your last action was %s, which cannot be undone", command.Command)
			return api.Deed{}, refusal.WithHint("see what you did with: td last -n 5")
		}
		if err := refuseIfBuiltOn(t, command); err != nil {
			return api.Deed{}, err
		}
		command.Undone = true
		return command.Deed, revert(t, command)
	})
}

// lastToUndo finds the caller's last command that is not undone.
func lastToUndo(t *engine.Txn) (last pastCommand, found bool) {
	for command := range history(t) {
		if !command.Undone {
			return command, true
		}
	}
	return pastCommand{}, false
}

// refuseIfBuiltOn refuses to undo a command that another session has relied on, and names the first to do so.
func refuseIfBuiltOn(t *engine.Txn, command pastCommand) error {
	seq, builtOn := firstToBuildOn(t, command)
	if !builtOn {
		return nil
	}
	var later pastCommand
	for later = range commands(t.History(), func(r store.Record) bool { return r.Seq-r.Part == seq }) {
		break
	}
	return fault.New(fault.Conflict, "cannot undo %s of %s: %s has since built on it (%s of %s)",
		command.Command, command.Subject, t.DescribeSession(later.Session), later.Command, later.Subject).
		WithHint("make the change you want with its own command")
}

// firstToBuildOn finds where the earliest transaction of another session starts that relies on a command.
func firstToBuildOn(t *engine.Txn, command pastCommand) (seq int64, found bool) {
	concerned := slices.Clone(command.Issues)
	for _, issue := range t.LoadIssues(command.Issues) {
		if issue.Settled() {
			// Someone may have started one of these because the command settled what it waited for.
			concerned = append(concerned, t.Issues().Dependents(issue.ID)...)
		}
	}
	buildsOnIt := func(c store.Change) bool { return command.builtOnBy(c, concerned) }
	own := t.Sessions().Line(t.Me.Line)
	for record := range t.History() {
		if record.Seq <= command.Seq {
			break
		}
		byAnother := !slices.Contains(own, record.Session)
		if byAnother && slices.ContainsFunc(pastCommandOf(record).changes, buildsOnIt) {
			seq, found = record.Seq-record.Part, true
		}
	}
	return seq, found
}

// revert takes back a command's changes, the last one first, and notes that on its issues.
func revert(t *engine.Txn, command pastCommand) error {
	for _, c := range slices.Backward(command.changes) {
		if err := revertChange(t, c); err != nil {
			return err
		}
	}
	// A dependency that is put back may close a cycle with one that was added since.
	// That can be judged only now that all of the command's changes are reverted.
	for _, issue := range t.LoadIssues(command.Issues) {
		if err := issues.RefuseCycles(t, &issue); err != nil {
			return err
		}
		t.RecordText(&issue, journal.Audit, "undid "+command.Command)
	}
	return nil
}

// revertChange takes back one change. Entries and issues are never removed, so
// a new entry is dismissed and a new issue is deleted.
func revertChange(t *engine.Txn, c store.Change) error {
	switch {
	case c.Table == store.LockTable:
		return nil // locks follow the issue's claim; see restoreClaim
	case c.Table == store.EntryTable && c.Creates():
		entry, _ := t.Entries().Get(journal.EntryID(c.Key))
		entry.Dismissed = true
		t.Entries().Put(entry)
		return nil
	case c.Table == store.IssueTable && c.Creates():
		issue, _ := t.Issues().Get(todo.ID(c.Key))
		_, err := issues.DeleteOne(t, &issue, api.Move{})
		return err
	case c.Table == store.IssueTable:
		return revertIssue(t, c)
	default:
		return t.Revert(c)
	}
}

func revertIssue(t *engine.Txn, c store.Change) error {
	before, _ := t.Issues().Get(todo.ID(c.Key))
	// The implementers stay. Otherwise an agent could undo its start and then approve its own work.
	if err := t.Revert(c, "implementers", "implementer_session"); err != nil {
		return err
	}
	issue, _ := t.Issues().Get(before.ID)
	// To undo a reopening closes the issue as done again, so the caller must be allowed to approve it.
	approvesAgain := issue.Approved() && before.Status != todo.Closed
	if approvesAgain && issue.NeedsReview(t.Policy()) {
		if _, err := submissions.Judge(t, &issue); err != nil {
			return err
		}
	}
	if err := restoreClaim(t, &issue, before.Claim); err != nil {
		return err
	}
	t.Save(&issue)
	return nil
}

// restoreClaim does what goes with a change of holder, when a revert has made one:
// the session that loses the issue loses its focus, and the one that gets it back
// is told and gets its locks.
func restoreClaim(t *engine.Txn, issue *todo.Issue, beforeUndo todo.Claim) error {
	restored := issue.Claim
	if holder, ok := t.Sessions().Get(restored.Session); ok && holder.Ended() {
		restored.Session, _ = t.LivingSuccessor(holder.ID)
	}
	holderChanges := restored.Session != beforeUndo.Session
	if holderChanges {
		issue.Claim = beforeUndo
		t.ReleaseClaim(issue)
	}
	issue.Claim = restored
	if !holderChanges || !restored.Held() {
		return nil
	}
	t.LeaveNotice(restored.Session, "%s is yours again: %s undid its change", issue.ID, t.DescribeSession(t.Me.ID))
	return t.LockTouches(issue)
}
