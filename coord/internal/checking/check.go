package checking

import (
	"cmp"
	"context"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/submissions"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/git"
	"github.com/tandem/tandem/internal/lists"
	"github.com/tandem/tandem/internal/rules/checks"
	"github.com/tandem/tandem/review"
	"github.com/tandem/tandem/todo"
)

// Check runs land.check on an issue's work merged with its base, and keeps the result with the merged tree.
func Check(ctx context.Context, p *engine.Project, req api.CheckRequest) (api.Check, error) {
	// A check can take many minutes, and its result could not be kept with a team's database away.
	s, err := engine.Read(ctx, p.Online(), func(t *engine.Txn) (subject, error) { return findSubject(t, req.Issue) })
	if err != nil {
		return api.Check{}, err
	}
	check := api.Check{ID: s.id, State: api.CheckNone, Commit: s.work.Commit, Base: s.base.Name()}
	merge, err := s.merge(ctx, p.Repo)
	if err != nil {
		return check, err
	}
	if len(merge.Conflicts) > 0 {
		check.Conflicts = merge.Conflicts
		conflict := fault.New(fault.MergeConflict, "%s conflicts with %s in %s",
			s.id, s.base.Name(), lists.JoinFirst(5, merge.Conflicts, ", "))
		check.Error = s.withRemedy(conflict, "merges "+s.base.Name()+" into its branch, mends it")
		return check, nil
	}
	check.Tree = merge.Tree
	if s.script == "" {
		return check, nil
	}
	commit, err := p.Repo.TrialMerge(ctx, merge.Tree, s.base.Tip, s.work.Commit)
	if err != nil {
		return check, err
	}
	run, err := Run(ctx, p, Job{Commit: commit, Script: s.script, Issue: s.id, Output: req.Output})
	if err != nil {
		return check, err
	}
	result := checks.Result{Commit: s.work.Commit, Tree: merge.Tree, Command: s.script, Passed: run.Failure == nil}
	if result.Passed {
		check.State = api.CheckPassed
		return check, keep(ctx, p, s.id, result)
	}
	blamed, err := Blame(ctx, p, run, s.baseline(merge))
	if err != nil {
		return check, err
	}
	check.Error, check.BaseFails = s.withNextStep(blamed.Cause), blamed.Base.Failure != nil
	if blamed.Cause.Code == fault.CheckBroken && !check.BaseFails {
		return check, nil // a full disk or a missing submodule says nothing of the tree
	}
	check.State = api.CheckFailed
	result.BaseFails, result.Failure = check.BaseFails, run.Failure.Error()
	return check, keep(ctx, p, s.id, result)
}

func (s subject) withNextStep(cause *fault.Error) *fault.Error {
	if cause.Code == fault.CheckFailed {
		return s.withRemedy(cause, "mends it and commits")
	}
	return cause.WithHint("%s, then: td check %s", cause.Hint, s.id)
}

// withRemedy hints at what the implementer must do. Approved work cannot be submitted again until it is sent back.
func (s subject) withRemedy(cause *fault.Error, remedy string) *fault.Error {
	if s.approved {
		return cause.WithHint("it is approved, and a landing would send it back; to mend it first: td reopen %s", s.id)
	}
	return cause.WithHint("its implementer %s, then: td review %s --check", remedy, s.id)
}

// subject is the work to be checked.
type subject struct {
	id     todo.ID
	work   review.Submission
	base   engine.Base
	script string
	// approved says that it waits to land.
	approved bool
}

func findSubject(t *engine.Txn, ref string) (subject, error) {
	issue, err := t.FindIssueOrFocus(ref)
	if err != nil {
		return subject{}, err
	}
	if err := t.Project.RequireGit(); err != nil {
		return subject{}, err
	}
	s := subject{id: issue.ID, approved: issue.Approved()}
	s.work, err = workToCheck(t, &issue)
	if err != nil {
		return s, err
	}
	s.base, err = submissions.MergeTarget(t, &issue, s.work)
	if err != nil {
		return s, err
	}
	if err := warnIfStale(t, &issue); err != nil {
		return s, err
	}
	s.script, err = t.TrustedCommand(engine.CheckKey)
	return s, err
}

// warnIfStale keeps an implementer that has committed since it submitted from taking the result for its new work's.
func warnIfStale(t *engine.Txn, issue *todo.Issue) error {
	if issue.Status != todo.InReview {
		return nil
	}
	stale, err := submissions.LooksStale(t, issue)
	if stale {
		t.Warn("the check of %s is of what was submitted, %.7s, and leaves out what its branch has gained since; "+
			"to submit and check that: td review %[1]s --check", issue.ID, issue.Submission.Commit)
	}
	return err
}

// workToCheck is an issue's submission or, while it is being worked on, what `td review` would submit.
func workToCheck(t *engine.Txn, issue *todo.Issue) (review.Submission, error) {
	if issue.Settled() {
		return review.Submission{}, fault.New(fault.WrongStatus, "%s is closed, and has nothing left to land", issue.ID)
	}
	work := issue.Submission
	if issue.Status != todo.InReview && issue.Status != todo.Closed {
		worktree := engine.WorktreeOf(issue)
		at, err := t.Snapshot(worktree)
		if err != nil {
			return work, err
		}
		if len(at.Dirty) > 0 {
			t.Warn("the check of %s is of a commit, and leaves out what is uncommitted: %s",
				issue.ID, lists.JoinFirst(5, at.Dirty, ", "))
		}
		work = review.Submission{Commit: at.Commit, Since: issue.Claim.Commit, Worktree: worktree}
	}
	if work.Commit == "" {
		return work, fault.New(fault.WrongStatus, "%s has no commit to check", issue.ID).
			WithHint("its implementer starts it, commits, then: td review %s --check", issue.ID)
	}
	return work, nil
}

// merge merges the work as a landing would. With no base to land on, the work stands for itself.
func (s subject) merge(ctx context.Context, repo *git.Repo) (git.Merge, error) {
	if s.base.Tip != "" {
		return repo.Merge(ctx, s.base.Base, s.work.Commit)
	}
	tree, err := repo.TreeOf(ctx, s.work.Commit)
	return git.Merge{Tree: tree, Empty: true}, err
}

// baseline is the base without the work. Work that was committed straight to the base is compared with where it began.
func (s subject) baseline(merge git.Merge) Baseline {
	without := Baseline{Branch: cmp.Or(s.base.Name(), "its branch"), Commit: s.base.Tip}
	if merge.Empty && !s.work.Empty() {
		without.Commit = s.work.Since
	}
	return without
}

// keep stores a result as an issue's latest.
func keep(ctx context.Context, p *engine.Project, id todo.ID, result checks.Result) error {
	_, err := engine.Write(ctx, p, "check", func(t *engine.Txn) (struct{}, error) {
		issue, _ := t.Issues().Get(id)
		latest, _ := t.Checks().Get(id)
		// A slow check of an earlier commit must not replace the result for the one that has been submitted since.
		submitted := issue.Submission.Commit
		overtaken := issue.Status == todo.InReview && latest.Commit == submitted && result.Commit != submitted
		if !overtaken {
			result.Session, result.At = t.Me.ID, t.Now
			t.Checks().Put(id, result)
		}
		return struct{}{}, nil
	})
	return err
}
