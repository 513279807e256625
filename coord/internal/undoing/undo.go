package undoing

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/issues"
	"github.com/tandem/tandem/coord/internal/submissions"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/store"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

// Undo appends the inverse of the caller's last deed that is not yet undone, and
// returns that deed. It refuses if someone has built on it, and it takes nobody
// off an issue's implementers.
func Undo(ctx context.Context, p *engine.Project) (api.Deed, error) {
	return engine.Write(ctx, p, undoCommand, func(t *engine.Txn) (api.Deed, error) {
		var since []pastCommand
		for deed := range ownDeeds(t, func(other pastCommand) { since = append(since, other) }) {
			if deed.Undone {
				continue
			}
			if err := cmp.Or(deed.reversible(), refuseIfBuiltOn(t, deed, since)); err != nil {
				return deed.Deed, err
			}
			deed.Undone = true
			return deed.Deed, undo(t, deed)
		}
		return api.Deed{}, fault.New(fault.NotFound, "this session has nothing to undo")
	})
}

// reversible refuses a deed that reaches beyond the store, or that has a rule of
// its own for the way back.
func (d pastCommand) reversible() error {
	tables := []string{store.IssueTable, store.EntryTable, store.LinkTable, store.NoteTable, store.BoardTable, store.WorkSessionTable}
	if len(d.Issues) > 0 {
		tables = append(tables, store.LockTable) // an issue's locks follow its claim
	}
	commands := []string{"import", "redact", "land", "lock", "unlock", "session cleanup"}
	if slices.Contains(commands, d.Command) || strings.HasPrefix(d.Command, "workspace") ||
		slices.ContainsFunc(d.changes, func(c store.Change) bool { return !slices.Contains(tables, c.Table) }) {
		return fault.New(fault.Conflict, "your last action was %s, which cannot be undone", d.Command).
			WithHint("see what you did with: td last -n 5")
	}
	return nil
}

func refuseIfBuiltOn(t *engine.Txn, deed pastCommand, since []pastCommand) error {
	concerned := slices.Clone(deed.Issues)
	for _, issue := range t.LoadIssues(deed.Issues) {
		if issue.Settled() { // what waited for it may have gone ahead
			concerned = append(concerned, t.Issues().Dependents(issue.ID)...)
		}
	}
	buildsOn := func(later store.Change) bool {
		return slices.Contains(concerned, issueChanged(later)) || slices.ContainsFunc(deed.changes, func(c store.Change) bool {
			refers := c.Table == store.IssueTable && c.Creates() && bytes.Contains(later.Set, []byte(`"`+c.Key+`"`))
			return refers || c.Table == later.Table && c.Key == later.Key
		})
	}
	for _, later := range slices.Backward(since) {
		if slices.ContainsFunc(later.changes, buildsOn) {
			return fault.New(fault.Conflict, "cannot undo %s of %s: %s has since built on it (%s of %s)",
				deed.Command, deed.Subject, t.DescribeSession(later.Session), later.Command, later.Subject).
				WithHint("make the change you want with its own command")
		}
	}
	return nil
}

func undo(t *engine.Txn, deed pastCommand) error {
	for _, c := range slices.Backward(deed.changes) {
		var err error
		switch {
		case c.Table == store.LockTable:
		case c.Table == store.EntryTable && c.Creates():
			entry, _ := t.Entries().Get(journal.EntryID(c.Key))
			entry.Dismissed = true
			t.Entries().Put(entry)
		case c.Table == store.IssueTable:
			err = undoIssue(t, c)
		default:
			err = t.Revert(c)
		}
		if err != nil {
			return err
		}
	}
	// Only now are all of the deed's edges as they were.
	for _, issue := range t.LoadIssues(deed.Issues) {
		if err := refuseCycles(t, &issue); err != nil {
			return err
		}
		t.RecordText(&issue, journal.Audit, "undid "+deed.Command)
	}
	return nil
}

func undoIssue(t *engine.Txn, c store.Change) error {
	was, _ := t.Issues().Get(todo.ID(c.Key))
	if c.Creates() {
		_, err := issues.DeleteOne(t, &was, api.Move{})
		return err
	}
	if err := t.Revert(c, "implementers", "implementer_session"); err != nil {
		return err
	}
	issue, _ := t.Issues().Get(was.ID)
	if issue.Status == todo.Closed && was.Status != todo.Closed && issue.OutcomeTag == todo.Done && !issues.ClosesFreely(t, &issue) {
		if _, err := submissions.Judge(t, &issue); err != nil {
			return err
		}
	}
	if err := restoreClaim(t, &issue, was.Claim); err != nil {
		return err
	}
	t.Save(&issue)
	return nil
}

// restoreClaim does for a claim that undo has put back, or taken away, what the
// commands that change one would have done.
func restoreClaim(t *engine.Txn, issue *todo.Issue, was todo.Claim) error {
	claim := issue.Claim
	if holder, ok := t.Sessions().Get(claim.Session); ok && holder.Ended() {
		for _, successor := range t.Sessions().Line(holder.Line) {
			if s, _ := t.Sessions().Get(successor); !s.Ended() {
				claim.Session = s.ID
			}
		}
	}
	if claim.Session == was.Session {
		issue.Claim = claim
		return nil
	}
	issue.Claim = was
	t.ReleaseClaim(issue)
	if issue.Claim = claim; !claim.Held() {
		return nil
	}
	t.LeaveNotice(claim.Session, "%s is yours again: %s undid its change", issue.ID, t.DescribeSession(t.Me.ID))
	return t.LockTouches(issue)
}

func refuseCycles(t *engine.Txn, issue *todo.Issue) error {
	probe := *issue
	probe.DependsOn = nil
	for _, id := range issue.DependsOn {
		if err := issues.Depend(t, &probe, id); err != nil {
			return err
		}
	}
	return issues.RefuseParentCycle(t, issue)
}
