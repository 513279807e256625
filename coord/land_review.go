package coord

import (
	"context"
	"fmt"
	"slices"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/git"
	"github.com/tandem/tandem/internal/landing"
	"github.com/tandem/tandem/review"
	"github.com/tandem/tandem/todo"
)

// This file is what submitting and approving need from the rules of landing.

// recordSubmission works out which commits a new submission's diff shows, puts them
// on record, and returns the commit that the diff starts from.
func (t *txn) recordSubmission(issue *todo.Issue, commit string) (since string, err error) {
	worktree := issue.Claim.Worktree
	if commit == "" || !lands(issue, worktree) {
		return issue.Claim.Commit, nil
	}
	s, err := t.survey(issue, worktree, commit)
	if err != nil {
		return "", err
	}
	if len(s.Graph) == 0 { // committed straight to the base
		return issue.Claim.Commit, nil
	}
	shown := landing.ToShow(s.Facts)
	owners, err := t.findOwners(s, submittedWork{issue, worktree, commit}, shown)
	if err != nil {
		return "", err
	}
	since, err = t.diffStart(s, shown)
	if err != nil {
		return "", err
	}
	// A start that was joined from several commits is on no branch, and `td diff` needs it for good.
	if since != "" && since != commit && !slices.Contains(s.Graph.Beneath(shown), since) {
		if err := t.keep(diffStartRefs(issue.ID), since); err != nil {
			return "", err
		}
	}
	if err := t.keep(submittedRefs(issue.ID), commit); err != nil {
		return "", err
	}
	for _, owner := range otherOwners(issue.ID, owners) {
		if other, _ := t.Issues().Get(owner); !other.Settled() {
			t.warn("%s includes commits of %s, so it cannot land until that is approved too", issue.ID, owner)
		}
	}
	t.addRecord(issue.ID, landing.Record{Commit: commit, Since: since, Owners: owners})
	return since, nil
}

// diffStart is the commit to compare with, for a diff that shows just some commits.
func (t *txn) diffStart(s *survey, shown landing.Set) (string, error) {
	if len(shown) == 0 {
		return s.Commit, nil
	}
	return t.join(s.Graph.Beneath(shown))
}

func submittedRefs(id todo.ID) string { return "submitted/" + string(id) }
func diffStartRefs(id todo.ID) string { return "since/" + string(id) }

// keep saves a commit from git gc, whatever becomes of its branch. A sandbox may
// forbid writing to the git directory, and that is no reason to refuse a review.
func (t *txn) keep(group, commit string) error {
	problem, err := fact(t, "keep "+group+commit, func(ctx context.Context) (string, error) {
		if err := t.p.repo.Keep(ctx, group, commit); err != nil {
			return err.Error(), ctx.Err()
		}
		return "", nil
	})
	if problem != "" {
		t.warn("no ref keeps commit %.7s, so do not delete its branch before it lands: %s", commit, problem)
	}
	return err
}

// keepUntilLanded makes sure that a ref keeps an approved commit if it waits to land,
// and that none is left if its base has it already.
func (t *txn) keepUntilLanded(issue *todo.Issue) error {
	group := submittedRefs(issue.ID)
	if issue.Landing == todo.AwaitsLanding {
		// The submission may have come from a sandbox, or from an older td, and have no ref yet.
		return t.keep(group, issue.Submission.Commit)
	}
	commit := issue.Submission.Commit
	_, err := fact(t, "stop keeping "+group+commit, func(ctx context.Context) (struct{}, error) {
		_ = t.p.repo.StopKeeping(ctx, group, []string{commit}) // a ref too many does no harm
		return struct{}{}, ctx.Err()
	})
	return err
}

// requireNoOwnCommits refuses an approver who worked on another issue, if the
// submission shows commits of that issue which have not landed.
func (t *txn) requireNoOwnCommits(issue *todo.Issue) error {
	submitted := issue.Submission
	if !lands(issue, submitted.Worktree) {
		return nil
	}
	records := t.Issues().Submissions(issue.ID)
	present := presentRecord(issue, records)
	if present >= 0 && len(t.barredOwners(issue.ID, records[present])) == 0 {
		return nil // the usual case, which needs no git
	}
	s, err := t.survey(issue, submitted.Worktree, submitted.Commit)
	if err != nil {
		return err
	}
	unlanded := landing.Record{Owners: map[string]todo.ID{}}
	for commit := range s.presentlyShown().Without(s.InBase()) {
		if s.Graph.Has(commit) {
			unlanded.Owners[commit] = s.Owners[commit]
		}
	}
	barred := t.barredOwners(issue.ID, unlanded)
	if len(barred) == 0 {
		return nil
	}
	return fault.New(fault.CannotSelfApprove, "cannot approve %s: it includes commits of %s, which you worked on",
		issue.ID, barred[0]).
		WithHint("leave it for another reviewer, and take other work with: td next --claim")
}

// barredOwners lists the other issues that have commits in a record, and that the caller may not approve.
func (t *txn) barredOwners(id todo.ID, record landing.Record) []todo.ID {
	return slices.DeleteFunc(otherOwners(id, record.Owners), func(owner todo.ID) bool {
		other, _ := t.Issues().Get(owner)
		_, err := t.policy().Judge(review.PartyOf(t.me), other.Implementers)
		return err == nil
	})
}

// showsOwnCommits is requireNoOwnCommits for lists. It asks nothing of git, and so
// takes an issue's commits to have landed only when the issue has.
func (t *txn) showsOwnCommits(issue *todo.Issue) bool {
	if issue.Submission.Commit == "" || !lands(issue, issue.Submission.Worktree) {
		return false
	}
	records := t.Issues().Submissions(issue.ID)
	present := presentRecord(issue, records)
	return present >= 0 && slices.ContainsFunc(t.barredOwners(issue.ID, records[present]), func(owner todo.ID) bool {
		other, _ := t.Issues().Get(owner)
		return other.Landing != todo.Landed
	})
}

// onlyCaughtUp reports whether a branch has moved from the submitted commit to tip
// by a rebase or a merge that left the submission's change as it was.
func (t *txn) onlyCaughtUp(issue *todo.Issue, tip string) (bool, error) {
	submitted := issue.Submission
	was, err := t.survey(issue, submitted.Worktree, submitted.Commit)
	if err != nil || was.base.Tip == "" {
		return false, err
	}
	now, err := t.survey(issue, submitted.Worktree, tip)
	if err != nil {
		return false, err
	}
	// It is the submitted commit that would land, so the branch must not have dropped what that rests on.
	restsOn := was.Graph.Reach(submitted.Commit).Without(was.presentlyShown()).Without(was.InBase())
	if len(restsOn.Without(now.Graph.Reach(tip))) > 0 {
		return false, nil
	}
	start, err := t.diffStart(now, landing.ToShow(now.Facts))
	if err != nil || start == "" || start == submitted.Since {
		return false, err
	}
	key := fmt.Sprint("same change ", submitted.Since, submitted.Commit, start, tip)
	return fact(t, key, func(ctx context.Context) (bool, error) {
		replayed, err := t.p.repo.Merge(ctx, git.Base{Tip: start, Squashed: submitted.Since}, submitted.Commit)
		if err != nil || len(replayed.Conflicts) > 0 {
			return false, err
		}
		tree, err := t.p.repo.Tree(ctx, tip)
		return tree == replayed.Tree, err
	})
}

// presentlyShown returns the commits that the surveyed submission's diff shows.
func (s *survey) presentlyShown() landing.Set {
	for _, submission := range slices.Backward(s.Submissions) {
		if submission.Issue == s.Issue && submission.Commit == s.Commit {
			return submission.Shown
		}
	}
	return nil
}
