package submissions

import (
	"context"
	"fmt"
	"slices"

	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/git"
	"github.com/tandem/tandem/internal/rules/landing"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/review"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// This file is what submitting and approving need from the rules of landing.

// RecordSubmission works out which commits a new submission's diff shows, puts them
// on record, and returns the commit that the diff starts from.
func RecordSubmission(t *engine.Txn, issue *todo.Issue, commit string) (since string, err error) {
	worktree := issue.Claim.Worktree
	if commit == "" || !Lands(t, issue, worktree) {
		return issue.Claim.Commit, nil
	}
	s, err := TakeSurvey(t, issue, worktree, commit)
	if err != nil {
		return "", err
	}
	if len(s.Graph) == 0 { // committed straight to the base
		return issue.Claim.Commit, nil
	}
	shown := landing.ToShow(s.Facts)
	owners, err := findOwners(t, s, submittedWork{issue, worktree, commit}, shown)
	if err != nil {
		return "", err
	}
	foundCopies, err := recordCopiesBelow(t, s, owners)
	if err != nil {
		return "", err
	}
	if foundCopies { // they are left to the review of their own issue, so the diff shows less
		return RecordSubmission(t, issue, commit)
	}
	since, err = diffStart(t, s, shown)
	if err != nil {
		return "", err
	}
	// A start that was joined from several commits is on no branch, and `td diff` needs it for good.
	if since != "" && since != commit && !slices.Contains(s.Graph.Beneath(shown), since) {
		if err := Keep(t, diffStartRefs(issue.ID), since); err != nil {
			return "", err
		}
	}
	if err := Keep(t, SubmittedRefs(issue.ID), commit); err != nil {
		return "", err
	}
	for _, owner := range otherOwners(issue.ID, owners) {
		if other, _ := t.Issues().Get(owner); !other.Settled() {
			t.Warn("%s includes commits of %s, so it cannot land until that is approved too", issue.ID, owner)
		}
	}
	warnOfUnpushed(t, s, shown)
	addRecord(t, issue.ID, landing.Record{
		Commit: commit, Since: since, Owners: owners, BaseAt: s.Base.Tip, UpstreamAt: s.Base.Upstream.Tip,
	})
	return since, nil
}

// diffStart is the commit to compare with, for a diff that shows just some commits.
func diffStart(t *engine.Txn, s *Survey, shown landing.Set) (string, error) {
	if len(shown) == 0 {
		return s.Commit, nil
	}
	return join(t, s.Graph.Beneath(shown))
}

// SubmittedRefs names the group of refs that keep an issue's submitted commits alive.
func SubmittedRefs(id todo.ID) string { return "submitted/" + string(id) }

func diffStartRefs(id todo.ID) string { return "since/" + string(id) }

// Keep saves a commit from git gc, whatever becomes of its branch. A sandbox may
// forbid writing to the git directory, and that is no reason to refuse a review.
func Keep(t *engine.Txn, group, commit string) error {
	problem, err := engine.Fact(t, "keep "+group+commit, func(ctx context.Context) (string, error) {
		if err := t.Project.Repo.Keep(ctx, group, commit); err != nil {
			return err.Error(), ctx.Err()
		}
		return "", nil
	})
	if problem != "" {
		t.Warn("no ref keeps commit %.7s, so do not delete its branch before it lands: %s", commit, problem)
	}
	return err
}

// KeepUntilLanded makes sure that a ref keeps an approved commit if it waits to land,
// and that none is left if its base has it already.
func KeepUntilLanded(t *engine.Txn, issue *todo.Issue) error {
	group := SubmittedRefs(issue.ID)
	if issue.Landing == todo.AwaitsLanding {
		// The submission may have come from a sandbox, or from an older td, and have no ref yet.
		return Keep(t, group, issue.Submission.Commit)
	}
	commit := issue.Submission.Commit
	_, err := engine.Fact(t, "stop keeping "+group+commit, func(ctx context.Context) (struct{}, error) {
		_ = t.Project.Repo.StopKeeping(ctx, group, []string{commit}) // a ref too many does no harm
		return struct{}{}, ctx.Err()
	})
	return err
}

// RequireNoOwnCommits refuses an approver who worked on another issue, if the
// submission shows commits of that issue which have not landed.
func RequireNoOwnCommits(t *engine.Txn, issue *todo.Issue) error {
	submitted := issue.Submission
	if !Lands(t, issue, submitted.Worktree) {
		return nil
	}
	records := t.Issues().Submissions(issue.ID)
	present := PresentRecord(issue, records)
	if present >= 0 && len(barredOwners(t, issue.ID, records[present])) == 0 {
		return nil // the usual case, which needs no git
	}
	s, err := TakeSurvey(t, issue, submitted.Worktree, submitted.Commit)
	if err != nil {
		return err
	}
	unlanded := landing.Record{Owners: map[string]todo.ID{}}
	for commit := range s.PresentlyShown().Without(s.InBase()) {
		if s.Graph.Has(commit) {
			unlanded.Owners[commit] = s.Owners[commit]
		}
	}
	barred := barredOwners(t, issue.ID, unlanded)
	if len(barred) == 0 {
		return nil
	}
	return fault.New(fault.CannotSelfApprove, "cannot approve %s: it includes commits of %s, which you worked on",
		issue.ID, barred[0]).
		WithHint("leave it for another reviewer, and take other work with: td next --claim")
}

// barredOwners lists the other issues that have commits in a record, and that the caller may not approve.
func barredOwners(t *engine.Txn, id todo.ID, record landing.Record) []todo.ID {
	return slices.DeleteFunc(otherOwners(id, record.Owners), func(owner todo.ID) bool {
		other, _ := t.Issues().Get(owner)
		_, err := t.Policy().Judge(review.PartyOf(t.Me), other.Implementers)
		return err == nil
	})
}

// showsOwnCommits makes the test of RequireNoOwnCommits cheaply enough for a list. It
// runs no git, so it counts another issue's commits as landed only if that issue is.
func showsOwnCommits(t *engine.Txn, issue *todo.Issue) bool {
	if issue.Submission.Commit == "" || !Lands(t, issue, issue.Submission.Worktree) {
		return false
	}
	records := t.Issues().Submissions(issue.ID)
	present := PresentRecord(issue, records)
	return present >= 0 && slices.ContainsFunc(barredOwners(t, issue.ID, records[present]), func(owner todo.ID) bool {
		other, _ := t.Issues().Get(owner)
		return other.Landing != todo.Landed
	})
}

// OnlyCaughtUp reports whether a branch has moved from the submitted commit to tip
// by a rebase or a merge that left the submission's change as it was.
func OnlyCaughtUp(t *engine.Txn, issue *todo.Issue, tip string) (bool, error) {
	submitted := issue.Submission
	was, err := TakeSurvey(t, issue, submitted.Worktree, submitted.Commit)
	if err != nil || was.Base.Tip == "" {
		return false, err
	}
	now, err := TakeSurvey(t, issue, submitted.Worktree, tip)
	if err != nil {
		return false, err
	}
	// It is the submitted commit that would land, so the branch must not have dropped what that rests on.
	restsOn := was.Graph.Reach(submitted.Commit).Without(was.PresentlyShown()).Without(was.InBase())
	if len(restsOn.Without(now.Graph.Reach(tip))) > 0 {
		return false, nil
	}
	start, err := diffStart(t, now, landing.ToShow(now.Facts))
	if err != nil || start == "" || start == submitted.Since {
		return false, err
	}
	key := fmt.Sprint("same change ", submitted.Since, submitted.Commit, start, tip)
	return engine.Fact(t, key, func(ctx context.Context) (bool, error) {
		replayed, err := t.Project.Repo.Merge(ctx, git.Base{Tip: start, Squashed: submitted.Since}, submitted.Commit)
		if err != nil || len(replayed.Conflicts) > 0 {
			return false, err
		}
		tree, err := t.Project.Repo.TreeOf(ctx, tip)
		return tree == replayed.Tree, err
	})
}

// PresentlyShown returns the commits that the surveyed submission's diff shows.
func (s *Survey) PresentlyShown() landing.Set {
	for _, submission := range slices.Backward(s.Submissions) {
		if submission.Issue == s.Issue && submission.Commit == s.Commit {
			return submission.Shown
		}
	}
	return nil
}

// IsRejection reports whether an entry is a verdict that sent work back.
func IsRejection(e journal.Entry) bool {
	return e.Type == journal.Reviewed && e.Verdict.Decision == review.Rejected
}

// Lands reports whether an issue's code has to be merged before others have it.
// Work in the main checkout is where everyone looks already, unless work lands on a remote.
func Lands(t *engine.Txn, issue *todo.Issue, from session.Worktree) bool {
	return issue.Workspace != "" || !from.IsMain() || t.LandMode().Remote()
}
