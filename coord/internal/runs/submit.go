package runs

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/locking"
	"github.com/tandem/tandem/coord/internal/reviewing"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/git"
	"github.com/tandem/tandem/internal/lists"
	"github.com/tandem/tandem/internal/rules/attempt"
	"github.com/tandem/tandem/internal/sys/process"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

// concludeWork stores how a worker ended and, if the rule says so, commits what it left and submits it.
func (r *Run) concludeWork(ctx context.Context, a attempt.Attempt, ending attempt.Ending) (attempt.Attempt, error) {
	root := r.p.RootOf(a.Worktree)
	if root == "" && ending.Outcome == "" {
		ending.Outcome, ending.Reason = attempt.Failed, "its workspace is gone"
	}
	worker, err := r.as(context.WithoutCancel(ctx), a, cmp.Or(root, r.p.Dir))
	if err != nil {
		return a, err
	}
	var message, branch string
	a, err = r.advance(ctx, worker, a, func(t *engine.Txn, issue *todo.Issue, a *attempt.Attempt) error {
		record, _ := t.Workspaces().Get(a.Worktree)
		message, branch = fmt.Sprintf("%s (%s)", text.Line(issue.Title), a.Issue), record.Branch
		return noteEnding(t, issue, a, ending)
	})
	if err != nil || !a.Open() {
		return a, err
	}
	// A worker that submitted and then crashed may have left half an edit, which must not be committed.
	if ending.Outcome == "" {
		err = commitWork(ctx, worker.Repo, branch, message)
	}
	if ctx.Err() != nil {
		return a, ctx.Err() // The attempt stays open, and whoever recovers it submits the work.
	}
	if err == nil {
		submitted, submitErr := r.advance(ctx, worker, a, submit)
		if !isWorkersFault(submitErr) {
			return submitted, submitErr
		}
		err = submitErr
	}
	return r.advance(ctx, worker, a, func(t *engine.Txn, issue *todo.Issue, a *attempt.Attempt) error {
		return fail(t, issue, a, "its work was not submitted: "+err.Error())
	})
}

// commitWork commits what a worker left on its workspace's branch. On the one that the worker may have switched to,
// such as main, the commit would have landed with no review. branch is "" in a worktree that is no workspace.
func commitWork(ctx context.Context, repo *git.Repo, branch, message string) error {
	if branch != "" {
		if err := repo.ReturnTo(ctx, repo.Here, branch); err != nil {
			return err
		}
	}
	fromSetup := setupFiles{repo, repo.Here}
	if err := fromSetup.putAside(ctx); err != nil {
		return err
	}
	// A hook may run the tests, and the worker may have made those hang.
	ctx, cancel := process.WithScriptLimit(ctx)
	defer cancel()
	err := repo.CommitAll(ctx, repo.Here, message)
	if err != nil && ctx.Err() != nil {
		return fmt.Errorf("git commit, with its hooks, did not end: %w", context.Cause(ctx))
	}
	return err
}

// isWorkersFault tells a refusal of the work from a failure of the store or the network, which is worth trying again.
func isWorkersFault(err error) bool {
	if err == nil {
		return false
	}
	switch fault.From(err).Code {
	case fault.Locked, fault.UncommittedWork, fault.UnmergedWork, fault.InvalidInput:
		return true
	default:
		return false
	}
}

// noteEnding applies [attempt.AfterWork]. A question that is still open blocks the issue until it is answered.
func noteEnding(t *engine.Txn, issue *todo.Issue, a *attempt.Attempt, ending attempt.Ending) error {
	a.Usage = ending.Usage
	a.Outcome, a.Reason = attempt.AfterWork(workFacts(t, issue, *a), ending)
	if a.Outcome != attempt.Withdrawn {
		if err := blockIfOnBase(t, issue, a, *a); err != nil {
			return err
		}
	}
	if a.Open() {
		a.Stage = attempt.Submitting
	}
	if a.Outcome == attempt.Asked && issue.Status == todo.InProgress && t.HasOpenQuestion(issue.ID) {
		issue.Block()
		t.RecordText(issue, journal.Audit, "blocked until it is answered")
		t.Save(issue)
	}
	return nil
}

// submit puts the workspace's commit up for review, if it changes something and touches nobody's locks.
func submit(t *engine.Txn, issue *todo.Issue, a *attempt.Attempt) error {
	a.Outcome, a.Reason = attempt.AfterWork(workFacts(t, issue, *a), attempt.Ending{Reason: a.Reason})
	if !a.Open() {
		return nil
	}
	head, err := t.Head(a.Worktree)
	if err != nil {
		return err
	}
	files, err := changedFiles(t, *a, head.Commit)
	if err != nil {
		return err
	}
	if !hasNewWork(issue, head.Commit, files) {
		a.Outcome, a.Reason = attempt.NoChange, "it ended without changing anything"+engine.ReasonSuffix(a.Reason)
		return nil
	}
	if err := refuseLocked(t, files); err != nil {
		return err
	}
	a.Outcome = attempt.Submitted
	_, err = reviewing.SubmitOne(t, issue, api.Submit{})
	return err
}

// hasNewWork reports whether there is anything to review. What earlier attempts left counts. A worker that submits
// by itself is believed even with no change, which is how it says that none is needed.
func hasNewWork(issue *todo.Issue, commit string, files []string) bool {
	switch {
	case issue.Status == todo.InReview:
		return true
	case issue.Rework:
		return commit != issue.Submission.Commit
	default:
		return len(files) > 0
	}
}

// changedFiles lists the files that a commit changes, leaving out what it has merged in from its base.
func changedFiles(t *engine.Txn, a attempt.Attempt, commit string) ([]string, error) {
	tip, err := baseTip(t, a.Worktree)
	if err != nil {
		return nil, err
	}
	repo := t.Project.Repo
	return engine.Fact(t, "changed "+tip+commit, func(ctx context.Context) ([]string, error) {
		fork, err := repo.ForkPoint(ctx, commit, tip)
		if err != nil {
			return nil, err
		}
		// It has amended the project's first commit, or begun an orphan branch. No check or landing could merge that.
		if fork == "" && tip != "" {
			return nil, fault.New(fault.UnmergedWork, "it has no history in common with its base; "+
				"to put the same files on top of that: git reset --soft %s", tip)
		}
		return repo.ChangedFiles(ctx, fork, commit)
	})
}

func refuseLocked(t *engine.Txn, files []string) error {
	var locked []string
	for _, obstacle := range locking.ObstaclesTo(t, files...) {
		locked = append(locked, fmt.Sprintf("%s (by %s)", obstacle.Path, obstacle.Lock.Session))
	}
	if len(locked) == 0 {
		return nil
	}
	return fault.New(fault.Locked, "it changes files that another session has locked: %s",
		lists.JoinFirst(10, locked, ", "))
}

// fail ends an attempt whose work cannot be submitted. If the worker had submitted it itself, it goes back.
func fail(t *engine.Txn, issue *todo.Issue, a *attempt.Attempt, why string) error {
	a.Outcome, a.Reason = attempt.Failed, strings.TrimSpace(why)
	if issue.Status != todo.InReview {
		return nil
	}
	return sendBack(t, issue, a.Reason)
}
