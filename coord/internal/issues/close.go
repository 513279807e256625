package issues

import (
	"cmp"
	"context"
	"fmt"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/reviewing"
	"github.com/tandem/tandem/coord/internal/submissions"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/review"
	"github.com/tandem/tandem/todo"
)

// Close closes issues with an outcome tag, which is "done" unless the request gives another.
func Close(ctx context.Context, p *engine.Project, req api.Close) ([]api.Result, error) {
	return engine.Each(ctx, p, "close", req.Issues, func(t *engine.Txn, issue *todo.Issue) (api.Result, error) {
		return CloseOne(t, issue, req)
	})
}

// CloseOne closes one issue. To close as done an issue that is in review is to approve it.
func CloseOne(t *engine.Txn, issue *todo.Issue, req api.Close) (api.Result, error) {
	tag, err := todo.ParseOutcomeTag(string(cmp.Or(req.Tag, todo.Done)))
	if err != nil {
		return api.Result{}, err
	}
	if err := text.Check("the outcome", req.Outcome); err != nil {
		return api.Result{}, err
	}
	if issue.Status == todo.Closed {
		was := cmp.Or(issue.OutcomeTag, todo.Done)
		if req.Tag != "" && tag != was {
			refusal := fault.New(fault.WrongStatus, "cannot close %s as %s: it is closed as %s", issue.ID, tag, was)
			return api.Result{}, refusal.WithHint("open it again first: td reopen %s", issue.ID)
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
	return closeWithoutReview(t, issue, tag, req.Move)
}

func closeWithoutReview(t *engine.Txn, issue *todo.Issue, tag todo.OutcomeTag, move api.Move) (api.Result, error) {
	if err := allowClosingWithoutReview(t, issue, tag, move); err != nil {
		return api.Result{}, err
	}
	if err := submissions.RecordLeftCommits(t, issue); err != nil {
		return api.Result{}, err
	}
	submissions.WarnOfOpenRequest(t, issue)
	t.RecordText(issue, journal.Closed, move.Reason)
	t.Finish(issue, tag)
	if tag != todo.Done {
		tellDependents(t, issue, "closed as "+string(tag)+", without review"+engine.ReasonSuffix(move.Reason))
	}
	return t.SaveAndReport(api.Closed, issue), nil
}

// allowClosingWithoutReview refuses to close as done an issue that needs a review. Such an
// issue may still be abandoned or superseded, with a reason, by a caller who may overrule its holder.
func allowClosingWithoutReview(t *engine.Txn, issue *todo.Issue, tag todo.OutcomeTag, move api.Move) error {
	needsReview := issue.NeedsReview(t.Policy())
	if tag == todo.Done {
		if needsReview {
			return refuseUnreviewed(t, issue, move)
		}
		return requireUntouchedWorkspace(t, issue)
	}
	if !needsReview {
		return nil
	}
	if err := t.Overrule(issue, move, "closed"); err != nil {
		return err
	}
	return engine.RequireReason(move, "closing as "+string(tag))
}

// refuseUnreviewed always fails. It picks the refusal that best tells the caller what to do next.
func refuseUnreviewed(t *engine.Txn, issue *todo.Issue, move api.Move) error {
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

// requireUntouchedWorkspace refuses to call an issue done when its workspace holds
// work that nobody claimed, which would then be neither reviewed nor landed.
func requireUntouchedWorkspace(t *engine.Txn, issue *todo.Issue) error {
	if t.Project.IsElsewhere(issue.Workspace) {
		return fault.New(fault.ReviewRequired, "%s is done only when reviewed: its workspace %s may hold work",
			issue.ID, t.Project.PlaceOf(issue.Workspace)).
			WithHint("submit or close it there, or first: td workspace unlink %s", issue.ID)
	}
	root := t.Project.RootOf(issue.Workspace)
	if root == "" || issue.Workspace.IsMain() {
		return nil
	}
	at, err := t.Snapshot(issue.Workspace)
	if err != nil {
		return err
	}
	unmerged, err := t.BaseLacks(issue.Workspace, at.Commit)
	if err != nil {
		return err
	}
	if !unmerged && len(at.Dirty) == 0 {
		return nil
	}
	return fault.New(fault.ReviewRequired,
		"%s is done only when reviewed: its workspace at %s holds work", issue.ID, root).
		WithHint("commit it there, and submit it with: td review %s", issue.ID)
}

// tellDependents notes, in the timeline of each issue that waited for this one, that it ended without being done.
func tellDependents(t *engine.Txn, issue *todo.Issue, what string) {
	note := fmt.Sprintf("dependency %s was %s", issue.ID, what)
	for _, id := range t.Issues().Dependents(issue.ID) {
		t.RecordEntry(journal.Entry{Issue: id, Type: journal.Audit, Text: note})
	}
}

// Reopen makes closed issues open again.
func Reopen(ctx context.Context, p *engine.Project, move api.Move) ([]api.Result, error) {
	return engine.Each(ctx, p, "reopen", move.Issues, func(t *engine.Txn, issue *todo.Issue) (api.Result, error) {
		return ReopenOne(t, issue, move)
	})
}

// ReopenOne makes one closed issue open again.
func ReopenOne(t *engine.Txn, issue *todo.Issue, move api.Move) (api.Result, error) {
	if issue.Status == todo.Open {
		return t.ReportRepeat(api.Reopened, issue), nil
	}
	if err := issue.Allows(todo.Reopen); err != nil {
		return api.Result{}, err
	}
	submissions.WarnOfOpenRequest(t, issue)
	t.ReleaseClaim(issue)
	issue.Reopen()
	t.RecordText(issue, journal.Reopened, move.Reason)
	return t.SaveAndReport(api.Reopened, issue), nil
}
