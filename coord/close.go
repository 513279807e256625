package coord

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/review"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// Close is a request to close issues.
type Close struct {
	Move
	// Outcome says how it turned out, for later readers.
	Outcome string
	// Tag defaults to done, which for an issue in review is an approval.
	Tag todo.OutcomeTag
}

// Close closes issues. Work that someone implemented is done only by review; it
// may be abandoned or superseded without one, given a reason.
func (i Issues) Close(ctx context.Context, req Close) ([]Result, error) {
	return each(ctx, i.p, "close", req.Issues, func(t *txn, issue *todo.Issue) (Result, error) {
		return t.close(issue, req)
	})
}

func (t *txn) close(issue *todo.Issue, req Close) (Result, error) {
	tag, err := todo.ParseOutcomeTag(string(cmp.Or(req.Tag, todo.Done)))
	if err = cmp.Or(err, text.Check("the outcome", req.Outcome)); err != nil {
		return Result{}, err
	}
	if issue.Status == todo.Closed {
		if was := cmp.Or(issue.OutcomeTag, todo.Done); req.Tag != "" && tag != was {
			return Result{}, fault.New(fault.WrongStatus, "cannot close %s as %s: it is closed as %s", issue.ID, tag, was).
				WithHint("open it again first: td reopen %s", issue.ID)
		}
		return t.repeated(Closed, issue), nil
	}
	issue.Outcome = cmp.Or(req.Outcome, issue.Outcome)
	req.Reason = cmp.Or(req.Reason, req.Outcome)
	if tag == todo.Done && issue.Status == todo.InReview {
		result, err := t.approve(issue, Verdict{Reason: req.Reason})
		result.Action = Closed
		return result, err
	}
	if err := t.mayCloseUnreviewed(issue, tag, req.Move); err != nil {
		return Result{}, err
	}
	if err := t.recordLeftCommits(issue); err != nil {
		return Result{}, err
	}
	t.note(issue, journal.Closed, req.Reason)
	t.finish(issue, tag)
	if tag != todo.Done {
		t.tellDependents(issue, "closed as "+string(tag)+", without review"+because(req.Reason))
	}
	return t.done(Closed, issue), nil
}

func (t *txn) mayCloseUnreviewed(issue *todo.Issue, tag todo.OutcomeTag, move Move) error {
	switch {
	case t.closesFreely(issue) && tag == todo.Done:
		return t.requireUntouchedWorkspace(issue)
	case t.closesFreely(issue):
		return nil
	case tag != todo.Done:
		return cmp.Or(t.overrule(issue, move, "closed"), move.needsReason("closing as "+string(tag)))
	}
	if _, err := t.policy().Judge(review.PartyOf(t.me), issue.Implementers); err != nil {
		refusal := fault.From(err)
		refusal.Message = "cannot close " + string(issue.ID) + " as done: " + refusal.Message
		return refusal.WithHint("submit it for someone else to review: td review %s", issue.ID)
	}
	if err := t.overrule(issue, move, "closed"); err != nil {
		return err
	}
	return fault.New(fault.ReviewRequired, "%s is done only when reviewed, and it has not been submitted", issue.ID).
		WithHint("its implementer submits it with: td review %s", issue.ID)
}

func (t *txn) closesFreely(issue *todo.Issue) bool {
	return len(issue.Implementers) == 0 && !issue.Claim.Held() && t.policy() == review.Default
}

// requireUntouchedWorkspace refuses to call an issue done when its workspace holds
// work that nobody claimed, which would then be neither reviewed nor landed.
func (t *txn) requireUntouchedWorkspace(issue *todo.Issue) error {
	if t.p.root(issue.Workspace) == "" || issue.Workspace == session.MainWorktree {
		return nil
	}
	at, err := t.snapshot(issue.Workspace)
	if err != nil {
		return err
	}
	unmerged, err := t.unmerged(issue.Workspace, at.Commit)
	if err != nil || !unmerged && len(at.Dirty) == 0 {
		return err
	}
	return fault.New(fault.ReviewRequired, "%s is done only when reviewed: its workspace at %s holds work", issue.ID, t.p.root(issue.Workspace)).
		WithHint("commit it there, and submit it with: td review %s", issue.ID)
}

// finish closes an issue whose closing has been allowed.
func (t *txn) finish(issue *todo.Issue, tag todo.OutcomeTag) {
	issue.Status, issue.OutcomeTag, issue.Rework = todo.Closed, tag, false
	issue.ClosedAt, issue.ClosedBy = t.now, t.me.ID
	t.release(issue)
	unfinished := slices.DeleteFunc(t.load(t.Issues().Children(issue.ID)), func(child todo.Issue) bool { return child.Status == todo.Closed })
	if len(unfinished) > 0 {
		t.warn("%s still has %s under it: td tree %s", issue.ID, text.Count(len(unfinished), "unfinished issue"), issue.ID)
	}
}

// tellDependents warns the issues that waited for one that it was not done.
func (t *txn) tellDependents(issue *todo.Issue, what string) {
	for _, id := range t.Issues().Dependents(issue.ID) {
		t.record(journal.Entry{Issue: id, Type: journal.Audit, Text: fmt.Sprintf("dependency %s was %s", issue.ID, what)})
	}
}

// Reopen makes closed issues open again. Their implementers stay on record.
func (i Issues) Reopen(ctx context.Context, move Move) ([]Result, error) {
	return each(ctx, i.p, "reopen", move.Issues, func(t *txn, issue *todo.Issue) (Result, error) {
		return t.reopen(issue, move)
	})
}

func (t *txn) reopen(issue *todo.Issue, move Move) (Result, error) {
	if issue.Status == todo.Open {
		return t.repeated(Reopened, issue), nil
	}
	if err := issue.Allows(todo.Reopen); err != nil {
		return Result{}, err
	}
	issue.Status, issue.Outcome, issue.OutcomeTag, issue.Landing = todo.Open, "", "", ""
	issue.ClosedAt, issue.ClosedBy, issue.Submission = time.Time{}, "", review.Submission{}
	t.release(issue)
	t.note(issue, journal.Reopened, move.Reason)
	return t.done(Reopened, issue), nil
}

// Delete hides issues. Nothing is erased, and Restore brings them back.
func (i Issues) Delete(ctx context.Context, move Move) ([]Result, error) {
	return i.eachEvenDeleted(ctx, "delete", move.Issues, func(t *txn, issue *todo.Issue) (Result, error) {
		return t.delete(issue, move)
	})
}

func (t *txn) delete(issue *todo.Issue, move Move) (Result, error) {
	if issue.Deleted() {
		return t.repeated(Deleted, issue), nil
	}
	if err := t.overrule(issue, move, "deleted"); err != nil {
		return Result{}, err
	}
	if err := t.recordLeftCommits(issue); err != nil {
		return Result{}, err
	}
	if !issue.Settled() {
		t.tellDependents(issue, "deleted"+because(move.Reason))
	}
	if issue.DeletedAt = t.now; issue.Status == todo.InProgress {
		issue.Status = todo.Open
	}
	t.release(issue)
	t.note(issue, journal.Audit, "deleted"+because(move.Reason))
	return t.done(Deleted, issue), nil
}

// Restore brings back deleted issues.
func (i Issues) Restore(ctx context.Context, refs []string) ([]Result, error) {
	return i.eachEvenDeleted(ctx, "restore", refs, func(t *txn, issue *todo.Issue) (Result, error) {
		return t.restore(issue), nil
	})
}

func (t *txn) restore(issue *todo.Issue) Result {
	if !issue.Deleted() {
		return t.repeated(Restored, issue)
	}
	issue.DeletedAt = time.Time{}
	t.note(issue, journal.Audit, "restored")
	return t.done(Restored, issue)
}

func (i Issues) eachEvenDeleted(ctx context.Context, command string, refs []string, use func(*txn, *todo.Issue) (Result, error)) ([]Result, error) {
	return write(ctx, i.p, command, func(t *txn) ([]Result, error) { return t.eachFound(refs, t.anyIssue, use) })
}
