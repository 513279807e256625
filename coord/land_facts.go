package coord

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/tandem/tandem/internal/git"
	"github.com/tandem/tandem/internal/landing"
	"github.com/tandem/tandem/review"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// This file gathers the facts for the rules in internal/landing. It starts from the
// commits that a piece of work would add, and reads only the issues that they lead to.

// survey is what is known of the commits that one issue's work would add to its base.
type survey struct {
	landing.Facts
	base     base
	upstream git.Upstream
}

// baseOf is the branch that work from a worktree lands on.
func (t *txn) baseOf(worktree session.Worktree) (base, error) {
	layout := t.layout()
	return fact(t, "base "+string(worktree), func(ctx context.Context) (base, error) {
		return layout.base(ctx, worktree)
	})
}

// survey looks at an issue's work up to a commit. Its graph is empty if the
// worktree has no base, or if the base or its upstream has the commit.
func (t *txn) survey(issue *todo.Issue, worktree session.Worktree, commit string) (*survey, error) {
	s := &survey{Facts: landing.Facts{
		Issue: issue.ID, Commit: commit, Owners: map[string]todo.ID{}, Issues: map[todo.ID]landing.Issue{},
	}}
	if err := t.findGraph(s, worktree); err != nil {
		return nil, err
	}
	issues := t.issuesWithCommits(s.Graph, issue)
	for _, other := range issues {
		for _, record := range t.Issues().Submissions(other.ID) {
			maps.Copy(s.Owners, record.Owners)
		}
	}
	for i := range issues {
		if err := t.addSubmissions(s, &issues[i]); err != nil {
			return nil, err
		}
	}
	if err := t.addUnrecordedSquashes(s); err != nil {
		return nil, err
	}
	for _, other := range issues {
		t.addIssue(s, other.ID)
	}
	for _, owner := range s.Owners {
		t.addIssue(s, owner)
	}
	return s, nil
}

func (t *txn) findGraph(s *survey, worktree session.Worktree) (err error) {
	repo := t.p.repo
	s.base, err = t.baseOf(worktree)
	if err != nil || s.base.Tip == "" {
		return err
	}
	s.upstream, err = fact(t, "upstream "+s.base.branch, func(ctx context.Context) (git.Upstream, error) {
		return repo.Upstream(ctx, s.base.branch)
	})
	if err != nil {
		return err
	}
	s.Graph, err = t.graph(s, s.Commit)
	return err
}

// graph has the commits that some tips reach, less those of the survey's base and upstream.
func (t *txn) graph(s *survey, tips ...string) (landing.Graph, error) {
	key := fmt.Sprint("graph ", tips, s.base.Tip, s.upstream.Tip)
	return fact(t, key, func(ctx context.Context) (landing.Graph, error) {
		return t.p.repo.Parents(ctx, tips, s.base.Tip, s.upstream.Tip)
	})
}

// issuesWithCommits returns one issue and all others that have submitted or left
// a commit of the graph, in the order of their submission.
func (t *txn) issuesWithCommits(graph landing.Graph, issue *todo.Issue) []todo.Issue {
	ids := map[todo.ID]bool{}
	for commit := range graph {
		for _, id := range t.Issues().WithCommit(commit) {
			ids[id] = true
		}
	}
	delete(ids, issue.ID)
	issues := []todo.Issue{*issue}
	for _, id := range slices.Sorted(maps.Keys(ids)) {
		other, _ := t.Issues().Get(id)
		issues = append(issues, other)
	}
	slices.SortStableFunc(issues, bySubmissionTime)
	return issues
}

func bySubmissionTime(a, b todo.Issue) int { return a.Submission.At.Compare(b.Submission.At) }

func (t *txn) addIssue(s *survey, id todo.ID) {
	if _, known := s.Issues[id]; known {
		return
	}
	issue, _ := t.Issues().Get(id)
	facts := landing.Issue{Finished: issue.Settled()}
	if !facts.Finished || id == s.Issue {
		facts.WaitsFor = t.unmet(&issue)
	}
	s.Issues[id] = facts
}

// presentRecord is the place in records of the issue's present submission, or -1.
func presentRecord(issue *todo.Issue, records []landing.Record) int {
	submitted := issue.Submission
	for i, record := range slices.Backward(records) {
		if record.Commit != "" && record.Commit == submitted.Commit && record.Since == submitted.Since {
			return i
		}
	}
	return -1
}

// addSubmissions adds what an issue has submitted, now and in the past.
func (t *txn) addSubmissions(s *survey, issue *todo.Issue) error {
	records := t.Issues().Submissions(issue.ID)
	present := presentRecord(issue, records)
	if present < 0 && s.Graph.Has(issue.Submission.Commit) {
		record, err := t.reconstructRecord(s, issue)
		if err != nil {
			return err
		}
		present = len(records)
		records = append(records, record)
	}
	for i, record := range records {
		if !s.concerns(record) {
			continue
		}
		submission := landing.Submission{Issue: issue.ID, Commit: record.Commit, Shown: record.Shown()}
		landed := record.LandedAs != "" || (i == present && issue.Landing == todo.Landed)
		switch {
		case i == present && approvedToLand(issue):
			submission.State = landing.Approved
			submission.ApproverImplements = t.approverImplements(issue, record)
		case landed:
			inBase, err := t.baseHas(s.base.Tip, record)
			if err != nil {
				return err
			}
			submission.State = landing.LandedBefore
			// An issue that was wrongly marked as landed can be reopened, and land after all.
			if inBase && (!record.Unverified || issue.ID != s.Issue) {
				submission.State = landing.InBase
			}
		}
		s.Submissions = append(s.Submissions, submission)
	}
	return nil
}

// concerns reports whether a record is of a submission that has a commit of the graph.
func (s *survey) concerns(record landing.Record) bool {
	return s.Graph.Has(record.Commit) || slices.ContainsFunc(record.Shown().Sorted(), s.Graph.Has)
}

func approvedToLand(issue *todo.Issue) bool {
	return issue.Approved() && !issue.Deleted() && issue.Landing != todo.Landed
}

// reconstructRecord makes the record of a submission that has none: one from the
// main worktree, one that was imported, or one that an older td stored.
func (t *txn) reconstructRecord(s *survey, issue *todo.Issue) (landing.Record, error) {
	submitted := issue.Submission
	key := fmt.Sprint("shown ", submitted.Commit, submitted.Since, s.base.Tip)
	shown, err := fact(t, key, func(ctx context.Context) (landing.Graph, error) {
		return t.p.repo.Parents(ctx, []string{submitted.Commit}, submitted.Since, s.base.Tip, s.upstream.Tip)
	})
	if err != nil {
		return landing.Record{}, err
	}
	work := submittedWork{issue, submitted.Worktree, submitted.Commit}
	owners, err := t.findOwners(s, work, shown.Reach(submitted.Commit))
	return landing.Record{Commit: submitted.Commit, Since: submitted.Since, Owners: owners}, err
}

// addUnrecordedSquashes adds the squashes of which only a workspace knows. An
// older td kept nothing else of an issue that was reopened after it had landed.
func (t *txn) addUnrecordedSquashes(s *survey) error {
	for _, workspace := range t.Workspaces().All() {
		commit := workspace.Squashed
		recorded := slices.ContainsFunc(s.Submissions, func(submission landing.Submission) bool {
			return submission.Commit == commit && submission.State >= landing.LandedBefore
		})
		if recorded || !s.Graph.Has(commit) {
			continue
		}
		inBase, err := t.baseHas(s.base.Tip, landing.Record{Commit: commit})
		if err != nil {
			return err
		}
		if inBase {
			s.Submissions = append(s.Submissions, landing.Submission{
				Commit: commit, Shown: s.Graph.Reach(commit), State: landing.InBase,
			})
		}
	}
	return nil
}

// baseHas reports whether work that has landed is in the history of a base. If the
// commit that landed it is not, as after a rebase of the base, its changes may be.
func (t *txn) baseHas(tip string, record landing.Record) (bool, error) {
	repo := t.p.repo
	key := fmt.Sprint("base has ", tip, record.Commit, record.Since, record.LandedAs)
	return fact(t, key, func(ctx context.Context) (bool, error) {
		// Git may have collected any of these commits, which is an error to it and a "no" to us.
		if record.LandedAs != "" {
			if found, _ := repo.IsAncestor(ctx, record.LandedAs, tip); found {
				return true, nil
			}
		}
		takenAt, _ := t.p.takenAt(ctx, git.Base{Tip: tip, Squashed: record.Since}, record.Commit)
		return takenAt != "", ctx.Err()
	})
}

// approverImplements lists the other issues that have a commit in an approved
// submission, and that its approver worked on.
func (t *txn) approverImplements(issue *todo.Issue, record landing.Record) []todo.ID {
	approver, found := t.Sessions().Get(issue.Reviewer)
	if !found {
		return nil
	}
	var implemented []todo.ID
	for _, id := range otherOwners(issue.ID, record.Owners) {
		owner, _ := t.Issues().Get(id)
		if _, apart := review.PartyOf(approver).Standing(owner.Implementers); !apart {
			implemented = append(implemented, id)
		}
	}
	return implemented
}

// otherOwners lists the issues, but for one, that own any of some commits.
func otherOwners(except todo.ID, owners map[string]todo.ID) []todo.ID {
	ids := slices.Compact(slices.Sorted(maps.Values(owners)))
	return slices.DeleteFunc(ids, func(id todo.ID) bool { return id == except })
}

// squashedBelow returns the survey's base, knowing which of the work's commits it has by a squash.
func (t *txn) squashedBelow(s *survey) (base, error) {
	squashed, err := t.join(s.Graph.Tips(s.InBase()))
	b := s.base
	b.Squashed = squashed
	return b, err
}

// join returns one commit that stands for several.
func (t *txn) join(commits []string) (string, error) {
	switch len(commits) {
	case 0:
		return "", nil
	case 1:
		return commits[0], nil
	}
	return fact(t, fmt.Sprint("join ", commits), func(ctx context.Context) (string, error) {
		return t.p.repo.Join(ctx, commits)
	})
}
