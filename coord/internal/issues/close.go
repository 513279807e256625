package issues

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/reviewing"
	"github.com/tandem/tandem/coord/internal/submissions"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/review"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// Close closes issues. Work that someone implemented is done only by review; it
// may be abandoned or superseded without one, given a reason.
func Close(ctx context.Context, p *engine.Project, req api.Close) ([]api.Result, error) {
	return engine.Each(ctx, p, "close", req.Issues, func(t *engine.Txn, issue *todo.Issue) (api.Result, error) {
		return CloseOne(t, issue, req)
	})
}

func CloseOne(t *engine.Txn, issue *todo.Issue, req api.Close) (api.Result, error) {
	tag, err := todo.ParseOutcomeTag(string(cmp.Or(req.Tag, todo.Done)))
	if err = cmp.Or(err, text.Check("the outcome", req.Outcome)); err != nil {
		return api.Result{}, err
	}
	if issue.Status == todo.Closed {
		if was := cmp.Or(issue.OutcomeTag, todo.Done); req.Tag != "" && tag != was {
			return api.Result{}, fault.New(fault.WrongStatus, "cannot close %s as %s: it is closed as %s", issue.ID, tag, was).
				WithHint("open it again first: td reopen %s", issue.ID)
		}
		return t.ReportRepeat(api.Closed, issue), nil
	}
	issue.Outcome = cmp.Or(req.Outcome, issue.Outcome)
	req.Reason = cmp.Or(req.Reason, req.Outcome)
	if tag == todo.Done && issue.Status == todo.InReview {
		result, err := reviewing.ApproveOne(t, issue, api.Verdict{Reason: req.Reason})
		result.Action = api.Closed
		return result, err
	}
	if err := mayCloseUnreviewed(t, issue, tag, req.Move); err != nil {
		return api.Result{}, err
	}
	if err := submissions.RecordLeftCommits(t, issue); err != nil {
		return api.Result{}, err
	}
	t.RecordText(issue, journal.Closed, req.Reason)
	t.Finish(issue, tag)
	if tag != todo.Done {
		tellDependents(t, issue, "closed as "+string(tag)+", without review"+engine.ReasonSuffix(req.Reason))
	}
	return t.SaveAndReport(api.Closed, issue), nil
}

func mayCloseUnreviewed(t *engine.Txn, issue *todo.Issue, tag todo.OutcomeTag, move api.Move) error {
	switch {
	case ClosesFreely(t, issue) && tag == todo.Done:
		return requireUntouchedWorkspace(t, issue)
	case ClosesFreely(t, issue):
		return nil
	case tag != todo.Done:
		return cmp.Or(t.Overrule(issue, move, "closed"), engine.RequireReason(move, "closing as "+string(tag)))
	}
	if _, err := t.Policy().Judge(review.PartyOf(t.Me), issue.Implementers); err != nil {
		refusal := fault.From(err)
		refusal.Message = "cannot close " + string(issue.ID) + " as done: " + refusal.Message
		return refusal.WithHint("submit it for someone else to review: td review %s", issue.ID)
	}
	if err := t.Overrule(issue, move, "closed"); err != nil {
		return err
	}
	return fault.New(fault.ReviewRequired, "%s is done only when reviewed, and it has not been submitted", issue.ID).
		WithHint("its implementer submits it with: td review %s", issue.ID)
}

func ClosesFreely(t *engine.Txn, issue *todo.Issue) bool {
	return len(issue.Implementers) == 0 && !issue.Claim.Held() && t.Policy() == review.Default
}

// requireUntouchedWorkspace refuses to call an issue done when its workspace holds
// work that nobody claimed, which would then be neither reviewed nor landed.
func requireUntouchedWorkspace(t *engine.Txn, issue *todo.Issue) error {
	if t.Project.RootOf(issue.Workspace) == "" || issue.Workspace == session.MainWorktree {
		return nil
	}
	at, err := t.Snapshot(issue.Workspace)
	if err != nil {
		return err
	}
	unmerged, err := t.BaseLacks(issue.Workspace, at.Commit)
	if err != nil || !unmerged && len(at.Dirty) == 0 {
		return err
	}
	return fault.New(fault.ReviewRequired, "%s is done only when reviewed: its workspace at %s holds work", issue.ID, t.Project.RootOf(issue.Workspace)).
		WithHint("commit it there, and submit it with: td review %s", issue.ID)
}

// tellDependents warns the issues that waited for one that it was not done.
func tellDependents(t *engine.Txn, issue *todo.Issue, what string) {
	for _, id := range t.Issues().Dependents(issue.ID) {
		t.RecordEntry(journal.Entry{Issue: id, Type: journal.Audit, Text: fmt.Sprintf("dependency %s was %s", issue.ID, what)})
	}
}

// Reopen makes closed issues open again. Their implementers stay on record.
func Reopen(ctx context.Context, p *engine.Project, move api.Move) ([]api.Result, error) {
	return engine.Each(ctx, p, "reopen", move.Issues, func(t *engine.Txn, issue *todo.Issue) (api.Result, error) {
		return ReopenOne(t, issue, move)
	})
}

func ReopenOne(t *engine.Txn, issue *todo.Issue, move api.Move) (api.Result, error) {
	if issue.Status == todo.Open {
		return t.ReportRepeat(api.Reopened, issue), nil
	}
	if err := issue.Allows(todo.Reopen); err != nil {
		return api.Result{}, err
	}
	issue.Status, issue.Outcome, issue.OutcomeTag, issue.Landing = todo.Open, "", "", ""
	issue.ClosedAt, issue.ClosedBy, issue.Submission = time.Time{}, "", review.Submission{}
	t.ReleaseClaim(issue)
	t.RecordText(issue, journal.Reopened, move.Reason)
	return t.SaveAndReport(api.Reopened, issue), nil
}

// Delete hides issues. Nothing is erased, and Restore brings them back.
func Delete(ctx context.Context, p *engine.Project, move api.Move) ([]api.Result, error) {
	return eachEvenDeleted(ctx, p, "delete", move.Issues, func(t *engine.Txn, issue *todo.Issue) (api.Result, error) {
		return DeleteOne(t, issue, move)
	})
}

func DeleteOne(t *engine.Txn, issue *todo.Issue, move api.Move) (api.Result, error) {
	if issue.Deleted() {
		return t.ReportRepeat(api.Deleted, issue), nil
	}
	if err := t.Overrule(issue, move, "deleted"); err != nil {
		return api.Result{}, err
	}
	if err := submissions.RecordLeftCommits(t, issue); err != nil {
		return api.Result{}, err
	}
	if !issue.Settled() {
		tellDependents(t, issue, "deleted"+engine.ReasonSuffix(move.Reason))
	}
	if issue.DeletedAt = t.Now; issue.Status == todo.InProgress {
		issue.Status = todo.Open
	}
	t.ReleaseClaim(issue)
	t.RecordText(issue, journal.Audit, "deleted"+engine.ReasonSuffix(move.Reason))
	return t.SaveAndReport(api.Deleted, issue), nil
}

// Restore brings back deleted issues.
func Restore(ctx context.Context, p *engine.Project, refs []string) ([]api.Result, error) {
	return eachEvenDeleted(ctx, p, "restore", refs, func(t *engine.Txn, issue *todo.Issue) (api.Result, error) {
		return restoreOne(t, issue), nil
	})
}

func restoreOne(t *engine.Txn, issue *todo.Issue) api.Result {
	if !issue.Deleted() {
		return t.ReportRepeat(api.Restored, issue)
	}
	issue.DeletedAt = time.Time{}
	t.RecordText(issue, journal.Audit, "restored")
	return t.SaveAndReport(api.Restored, issue)
}

func eachEvenDeleted(ctx context.Context, p *engine.Project, command string, refs []string, use func(*engine.Txn, *todo.Issue) (api.Result, error)) ([]api.Result, error) {
	return engine.Write(ctx, p, command, func(t *engine.Txn) ([]api.Result, error) { return t.EachFound(refs, t.FindIssueEvenDeleted, use) })
}
