package issues

import (
	"context"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/submissions"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

// Delete hides issues. Nothing is erased, and Restore brings them back.
func Delete(ctx context.Context, p *engine.Project, move api.Move) ([]api.Result, error) {
	deleteOne := func(t *engine.Txn, issue *todo.Issue) (api.Result, error) { return DeleteOne(t, issue, move) }
	return engine.Write(ctx, p, "delete", func(t *engine.Txn) ([]api.Result, error) {
		return t.EachFound(move.Issues, t.FindIssueEvenDeleted, deleteOne)
	})
}

// DeleteOne hides one issue, and tells the issues that were waiting for it.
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
	note := "deleted" + engine.ReasonSuffix(move.Reason)
	if !issue.Settled() {
		tellDependents(t, issue, note)
	}
	submissions.WarnOfOpenRequest(t, issue)
	t.ReleaseClaim(issue)
	issue.Delete(t.Now)
	t.RecordText(issue, journal.Audit, note)
	return t.SaveAndReport(api.Deleted, issue), nil
}

// Restore brings back deleted issues.
func Restore(ctx context.Context, p *engine.Project, refs []string) ([]api.Result, error) {
	return engine.Write(ctx, p, "restore", func(t *engine.Txn) ([]api.Result, error) {
		return t.EachFound(refs, t.FindIssueEvenDeleted, restoreOne)
	})
}

func restoreOne(t *engine.Txn, issue *todo.Issue) (api.Result, error) {
	if !issue.Deleted() {
		return t.ReportRepeat(api.Restored, issue), nil
	}
	issue.Restore()
	t.RecordText(issue, journal.Audit, "restored")
	return t.SaveAndReport(api.Restored, issue), nil
}
