package submissions

import (
	"slices"

	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/rules/landing"
	"github.com/tandem/tandem/todo"
)

// A branch may be rebased after it was submitted, and other work stacked on the result.
// The submitted commit is still the one that lands, so the upper work rests on copies of
// it. Unless those are on record, the upper work is merged as if the lower had never
// landed: a line that both edit conflicts, and a file that it deletes stays. A clean merge
// of the base into the branch is recorded in the same way, since it too adds no change.

// RecordCopiesOnBranch records the commits of an issue's branch as copies of its
// submission, if they are a clean rebase of it.
func RecordCopiesOnBranch(t *engine.Txn, issue *todo.Issue) error {
	tip, err := t.TipOf(issue)
	if err != nil || tip.Commit == "" || tip.Commit == issue.Submission.Commit {
		return err
	}
	_, err = recordCopies(t, issue, tip.Commit)
	return err
}

// recordCopiesBelow looks among the commits that a submission would show for clean
// rebases of other issues' submissions. It reports whether it has recorded any.
func recordCopiesBelow(t *engine.Txn, s *Survey, owners map[string]todo.ID) (bool, error) {
	found := false
	for _, id := range otherOwners(s.Issue, owners) {
		lower, _ := t.Issues().Get(id)
		theirs := landing.Set{}
		for commit, owner := range owners {
			if owner == id {
				theirs[commit] = true
			}
		}
		for _, tip := range s.Graph.Tips(theirs) {
			recorded, err := recordCopies(t, &lower, tip)
			if err != nil {
				return false, err
			}
			found = found || recorded
		}
	}
	return found, nil
}

// recordCopies records the commits up to tip as copies of an issue's present
// submission, if they are a clean rebase of it. It reports whether it did.
func recordCopies(t *engine.Txn, issue *todo.Issue, tip string) (bool, error) {
	submitted := issue.Submission
	records := t.Issues().Submissions(issue.ID)
	present := PresentRecord(issue, records)
	if present < 0 || slices.Contains(records[present].Copies, tip) {
		return false, nil
	}
	rebased, err := TakeSurvey(t, issue, submitted.Worktree, tip)
	if err != nil || !rebased.Graph.Has(tip) || tip == submitted.Commit {
		return false, err
	}
	sameChange, err := OnlyCaughtUp(t, issue, tip)
	if err != nil || !sameChange {
		return false, err
	}
	copies := landing.ToShow(rebased.Facts).Without(rebased.Graph.Reach(submitted.Commit))
	if !copies[tip] {
		return false, nil
	}
	records[present].Copies = append(records[present].Copies, copies.Sorted()...)
	t.Issues().PutSubmissions(issue.ID, records)
	return true, nil
}

// addCopies adds the copies of a submission that the survey's graph has. They share its
// state, but have no submitted commit, so they never land in its place.
func addCopies(s *Survey, original landing.Submission, record landing.Record) {
	copies := landing.Set{}
	for _, commit := range record.Copies {
		if s.Graph.Has(commit) {
			copies[commit] = true
		}
	}
	// To the issue itself they are its own commits, which it may submit again.
	if len(copies) == 0 || original.Issue == s.Issue {
		return
	}
	for commit := range copies {
		s.Owners[commit] = original.Issue
	}
	original.Commit, original.Shown = "", copies
	s.Submissions = append(s.Submissions, original)
}
