package submissions

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/git"
	"github.com/tandem/tandem/internal/rules/landing"
	"github.com/tandem/tandem/review"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// This file gathers the facts for the rules in internal/rules/landing. It starts from the
// commits that a piece of work would add, and reads only the issues that they lead to.

// Survey is what is known of the commits that one issue's work would add to its base.
type Survey struct {
	landing.Facts
	Base engine.Base
}

// BaseOf is the branch that work from a worktree lands on.
func BaseOf(t *engine.Txn, worktree session.Worktree) (engine.Base, error) {
	layout := t.Layout()
	return engine.FactUntilFetch(t, "base "+string(worktree), func(ctx context.Context) (engine.Base, error) {
		return layout.Base(ctx, worktree)
	})
}

// TakeSurvey looks at an issue's work up to a commit. Its graph is empty if the
// worktree has no base, or if the base or its upstream has the commit.
func TakeSurvey(t *engine.Txn, issue *todo.Issue, worktree session.Worktree, commit string) (*Survey, error) {
	s := &Survey{Facts: landing.Facts{
		Issue: issue.ID, Commit: commit, Owners: map[string]todo.ID{}, Issues: map[todo.ID]landing.Issue{},
	}}
	if err := t.RequireWork(issue.ID, worktree, commit); err != nil {
		return nil, err
	}
	if err := findGraph(t, s, worktree); err != nil {
		return nil, err
	}
	if err := findUnpushed(t, s, issue, worktree); err != nil {
		return nil, err
	}
	issues := issuesWithCommits(t, s.Graph, issue)
	for _, other := range issues {
		for _, record := range t.Issues().Submissions(other.ID) {
			maps.Copy(s.Owners, record.Owners)
		}
	}
	for i := range issues {
		if err := addSubmissions(t, s, &issues[i]); err != nil {
			return nil, err
		}
	}
	if err := addUnrecordedSquashes(t, s); err != nil {
		return nil, err
	}
	for _, other := range issues {
		addIssue(t, s, other.ID)
	}
	for _, owner := range s.Owners {
		addIssue(t, s, owner)
	}
	return s, nil
}

// findGraph fills in the survey's base and graph.
func findGraph(t *engine.Txn, s *Survey, worktree session.Worktree) (err error) {
	s.Base, err = BaseOf(t, worktree)
	if err != nil || s.Base.Tip == "" {
		return err
	}
	s.Graph, err = graph(t, s, s.Commit)
	return err
}

// graph has the commits that some tips reach, less those of the survey's base and upstream.
func graph(t *engine.Txn, s *Survey, tips ...string) (landing.Graph, error) {
	key := fmt.Sprint("graph ", tips, s.Base.Tip, s.Base.Upstream.Tip)
	return engine.Fact(t, key, func(ctx context.Context) (landing.Graph, error) {
		return t.Project.Repo.Parents(ctx, tips, s.Base.Tip, s.Base.Upstream.Tip)
	})
}

// issuesWithCommits returns one issue and all others that have submitted or left
// a commit of the graph, in the order of their submission.
func issuesWithCommits(t *engine.Txn, graph landing.Graph, issue *todo.Issue) []todo.Issue {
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
	slices.SortStableFunc(issues, engine.BySubmissionTime)
	return issues
}

// addIssue adds what the rules need to know of an issue, unless the survey has it.
func addIssue(t *engine.Txn, s *Survey, id todo.ID) {
	if _, known := s.Issues[id]; known {
		return
	}
	issue, _ := t.Issues().Get(id)
	facts := landing.Issue{Finished: issue.Settled()}
	if !facts.Finished || id == s.Issue {
		facts.WaitsFor = t.UnmetDependencies(&issue)
	}
	s.Issues[id] = facts
}

// PresentRecord is the place in records of the issue's present submission, or -1.
func PresentRecord(issue *todo.Issue, records []landing.Record) int {
	submitted := issue.Submission
	for i, record := range slices.Backward(records) {
		if record.Commit != "" && record.Commit == submitted.Commit && record.Since == submitted.Since {
			return i
		}
	}
	return -1
}

// addSubmissions adds what an issue has submitted, now and in the past.
func addSubmissions(t *engine.Txn, s *Survey, issue *todo.Issue) error {
	records := t.Issues().Submissions(issue.ID)
	present := PresentRecord(issue, records)
	if present < 0 && s.Graph.Has(issue.Submission.Commit) {
		record, err := reconstructRecord(t, s, issue)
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
		case i == present && ApprovedToLand(issue):
			submission.State = landing.Approved
			submission.ApproverImplements = approverImplements(t, issue, record)
		case landed:
			inBase, err := LatestBaseHas(t, s.Base, record, "survey")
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
		addCopies(s, submission, record)
	}
	return nil
}

// concerns reports whether a record is of a submission that has a commit of the graph.
func (s *Survey) concerns(record landing.Record) bool {
	commits := slices.Concat([]string{record.Commit}, record.Shown().Sorted(), record.Copies)
	return slices.ContainsFunc(commits, s.Graph.Has)
}

// ApprovedToLand reports whether an issue's approval stands and its work has yet to land.
func ApprovedToLand(issue *todo.Issue) bool {
	return issue.Approved() && !issue.Deleted() && issue.Landing != todo.Landed
}

// reconstructRecord makes the record of a submission that has none: one from the
// main worktree, one that was imported, or one that an older td stored.
func reconstructRecord(t *engine.Txn, s *Survey, issue *todo.Issue) (landing.Record, error) {
	submitted := issue.Submission
	key := fmt.Sprint("shown ", submitted.Commit, submitted.Since, s.Base.Tip)
	shown, err := engine.Fact(t, key, func(ctx context.Context) (landing.Graph, error) {
		return t.Project.Repo.Parents(ctx, []string{submitted.Commit}, submitted.Since, s.Base.Tip, s.Base.Upstream.Tip)
	})
	if err != nil {
		return landing.Record{}, err
	}
	work := submittedWork{issue, submitted.Worktree, submitted.Commit}
	owners, err := findOwners(t, s, work, shown.Reach(submitted.Commit))
	return landing.Record{Commit: submitted.Commit, Since: submitted.Since, Owners: owners}, err
}

// addUnrecordedSquashes adds the squashes of which only a workspace knows. An
// older td kept nothing else of an issue that was reopened after it had landed.
func addUnrecordedSquashes(t *engine.Txn, s *Survey) error {
	for _, workspace := range t.Workspaces().All() {
		commit := workspace.Squashed
		recorded := slices.ContainsFunc(s.Submissions, func(submission landing.Submission) bool {
			return submission.Commit == commit && submission.State >= landing.LandedBefore
		})
		if recorded || !s.Graph.Has(commit) {
			continue
		}
		inBase, err := BaseHas(t, s.Base.Tip, landing.Record{Commit: commit})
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

// LatestBaseHas is [BaseHas], but before it says no in a team, it fetches what other clones have landed, once for
// each occasion.
func LatestBaseHas(t *engine.Txn, base engine.Base, record landing.Record, occasion string) (bool, error) {
	inBase, err := BaseHas(t, base.Tip, record)
	if inBase || err != nil {
		return inBase, err
	}
	// After a fetch, the use case starts again with the new base.
	return false, t.RefreshUpstream(base.Upstream, occasion)
}

// BaseHas reports whether work that has landed is in the history of a base. If the
// commit that landed it is not, as after a rebase of the base, its changes may be.
func BaseHas(t *engine.Txn, tip string, record landing.Record) (bool, error) {
	repo := t.Project.Repo
	key := fmt.Sprint("base has ", tip, record.Commit, record.Since, record.LandedAs)
	return engine.FactUntilFetch(t, key, func(ctx context.Context) (bool, error) {
		// Git may have collected any of these commits, which is an error to it and a "no" to us.
		if record.LandedAs != "" {
			if found, _ := repo.IsAncestor(ctx, record.LandedAs, tip); found {
				return true, nil
			}
		}
		takenAt, _ := TakenAt(ctx, t.Project, git.Base{Tip: tip, Squashed: record.Since}, record.Commit)
		return takenAt != "", ctx.Err()
	})
}

// approverImplements lists the other issues that have a commit in an approved
// submission, and that its approver worked on.
func approverImplements(t *engine.Txn, issue *todo.Issue, record landing.Record) []todo.ID {
	approver, found := t.Sessions().Get(issue.Reviewer)
	if !found {
		return nil
	}
	var implemented []todo.ID
	for _, id := range otherOwners(issue.ID, record.Owners) {
		owner, _ := t.Issues().Get(id)
		_, outsider := review.PartyOf(approver).Standing(owner.Implementers)
		if !outsider {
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

// SquashedBelow returns the survey's base, with Squashed set to the newest of the work's
// commits that it has by a squash. A merge then starts there, and does not add them twice.
func SquashedBelow(t *engine.Txn, s *Survey) (engine.Base, error) {
	squashed, err := join(t, s.Graph.Tips(s.InBase()))
	b := s.Base
	b.Squashed = squashed
	return b, err
}

// join returns one commit that has all of several in its history, making it if need be.
func join(t *engine.Txn, commits []string) (string, error) {
	switch len(commits) {
	case 0:
		return "", nil
	case 1:
		return commits[0], nil
	}
	return engine.Fact(t, fmt.Sprint("join ", commits), func(ctx context.Context) (string, error) {
		return t.Project.Repo.Join(ctx, commits)
	})
}

// TakenAt finds the commit at which a base took in another commit's changes without
// td, as by a pull request or a person's own squash. It is empty if there is none.
func TakenAt(ctx context.Context, p *engine.Project, base git.Base, commit string) (string, error) {
	held, err := p.Repo.Holds(ctx, base, commit)
	if err != nil {
		return "", err
	}
	if held {
		return base.Tip, nil
	}
	return p.Repo.TakenEarlier(ctx, base, commit)
}
