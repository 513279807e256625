package submissions

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/rules/landing"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// submittedWork is an issue's work in a worktree, up to a commit.
type submittedWork struct {
	issue    *todo.Issue
	worktree session.Worktree
	tip      string
}

// findOwners says which issue each submitted commit was made for. A commit that already
// has an owner in s.Owners keeps it. The owners of the others are worked out and added there.
func findOwners(t *engine.Txn, s *Survey, work submittedWork, commits landing.Set) (map[string]todo.ID, error) {
	unowned := slices.DeleteFunc(commits.Sorted(), func(commit string) bool { return s.Owners[commit] != "" })
	if len(unowned) > 0 {
		mine, others, err := branches(t, s, work)
		if err != nil {
			return nil, err
		}
		handedOff := undecidedElsewhere(t, work)
		for _, commit := range unowned {
			s.Owners[commit] = cmp.Or(handedOff[commit], landing.OwnerOf(commit, mine, others))
		}
	}
	owners := map[string]todo.ID{}
	for commit := range commits {
		owners[commit] = s.Owners[commit]
	}
	return owners, nil
}

// undecidedElsewhere gives the issue that each commit was handed off for, where another issue in the same
// worktree might have submitted it first. To work in any other worktree, the commit is the first issue's.
func undecidedElsewhere(t *engine.Txn, work submittedWork) map[string]todo.ID {
	owners := map[string]todo.ID{}
	for _, pushed := range t.PushedWork().All() {
		if len(pushed.Undecided) == 0 || pushed.Worktree == work.worktree {
			continue
		}
		for _, commit := range pushed.Undecided {
			// Both issues may have been handed off, and this may be one of them.
			if owners[commit] != work.issue.ID {
				owners[commit] = pushed.Issue
			}
		}
	}
	return owners
}

// branches describes the branch of an issue, and those of the other issues that are under way.
func branches(t *engine.Txn, s *Survey, work submittedWork) (landing.Branch, []landing.Branch, error) {
	issue, worktree, tip := work.issue, work.worktree, work.tip
	var mine landing.Branch
	rivals := issuesUnderWay(t, issue.ID, worktree)
	if len(rivals) == 0 {
		return landing.Branch{Issue: issue.ID}, nil, nil
	}
	worktrees := map[session.Worktree]bool{worktree: true}
	for _, rival := range rivals {
		worktrees[engine.WorktreeOf(&rival)] = true
	}
	states, err := worktreeStates(t, slices.Sorted(maps.Keys(worktrees)))
	if err != nil {
		return mine, nil, err
	}
	if err := addPushedHeads(t, states, rivals); err != nil {
		return mine, nil, err
	}
	tips := landing.SetOf(tip)
	for _, state := range states {
		tips[state.head] = true
	}
	graph, err := graph(t, s, tips.Sorted()...)
	if err != nil {
		return mine, nil, err
	}

	mine = landing.Branch{Issue: issue.ID, Made: states[worktree].made, Gained: gained(t, graph, issue, tip)}
	var others []landing.Branch
	for _, rival := range rivals {
		state := states[engine.WorktreeOf(&rival)]
		other := landing.Branch{Issue: rival.ID, Made: state.made, Shared: engine.WorktreeOf(&rival) == worktree}
		if start := rival.Claim.Commit; start != "" {
			other.Gained = graph.FirstParents(state.head).Without(graph.Reach(start))
		}
		others = append(others, other)
	}
	return mine, others, nil
}

// addPushedHeads takes each worktree of another clone to be at the commit that it last pushed. One that this clone has
// not fetched is left out, since then nothing here builds on it.
func addPushedHeads(t *engine.Txn, states map[session.Worktree]worktreeState, rivals []todo.Issue) error {
	for _, rival := range rivals {
		pushed, found := t.WorkFromElsewhere(rival.ID)
		if !found || pushed.Worktree != engine.WorktreeOf(&rival) {
			continue
		}
		fetched, err := engine.Fact(t, "has pushed "+pushed.Commit, func(ctx context.Context) (bool, error) {
			return t.Project.Repo.HasCommit(ctx, pushed.Commit)
		})
		if err != nil {
			return err
		}
		if fetched {
			states[pushed.Worktree] = worktreeState{head: pushed.Commit}
		}
	}
	return nil
}

// issuesUnderWay lists the other unfinished issues that a commit may have been made for.
func issuesUnderWay(t *engine.Txn, except todo.ID, worktree session.Worktree) []todo.Issue {
	return t.UnsettledWhere(func(other *todo.Issue) bool {
		where := engine.WorktreeOf(other)
		// An issue that was submitted from this same worktree does not own the commits made there since.
		hadItsTurn := where == worktree && other.Status == todo.InReview
		return other.ID != except && other.Type != todo.Epic && where != "" && !hadItsTurn
	})
}

// gained returns the commits that a branch gained while an issue was being worked on:
// since it was started, but not while it waited for a verdict that then sent it back.
func gained(t *engine.Txn, graph landing.Graph, issue *todo.Issue, tip string) landing.Set {
	gained := graph.FirstParents(tip)
	start := issue.Claim.Commit
	for _, entry := range t.Entries().Of(issue.ID) {
		if entry.Type == journal.Started && start == "" {
			start = entry.Git.Commit // the claim has ended, and the timeline says where it began
		}
		if IsRejection(entry) {
			whileInReview := graph.Reach(entry.Git.Commit).Without(graph.Reach(entry.Verdict.Commit))
			gained = gained.Without(whileInReview)
		}
	}
	return gained.Without(graph.Reach(start))
}

// worktreeState is the commit that a worktree is at, and those that were made in it.
type worktreeState struct {
	head string
	made landing.Set
}

func worktreeStates(t *engine.Txn, ids []session.Worktree) (map[session.Worktree]worktreeState, error) {
	key := fmt.Sprintf("worktree states %q", ids)
	return engine.Fact(t, key, func(ctx context.Context) (map[session.Worktree]worktreeState, error) {
		states := map[session.Worktree]worktreeState{}
		for _, id := range ids {
			w, found := t.Project.ListedWorktree(id)
			if !found {
				continue
			}
			// A worktree that is being made or removed has no head, and so no claim to any commit.
			head, _ := t.Project.Repo.Head(ctx, w)
			state := worktreeState{head: head}
			// People commit in the main worktree too, so a commit made there need not be an issue's.
			if !id.IsMain() {
				state.made = landing.SetOf(t.Project.Repo.MadeIn(w)...)
			}
			states[id] = state
		}
		return states, nil
	})
}

// RecordLeftCommits remembers the commits on the branch of an issue that is being
// abandoned or deleted. Another issue may adopt them, but not on the approval of
// whoever wrote them.
func RecordLeftCommits(t *engine.Txn, issue *todo.Issue) error {
	worktree := engine.WorktreeOf(issue)
	underWay := len(issue.Implementers) > 0 && !issue.Settled()
	hasBranch := t.Project.Repo != nil && worktree != "" && Lands(t, issue, worktree)
	if !underWay || !hasBranch {
		return nil
	}
	at, err := t.Head(worktree)
	if err != nil || at.Commit == "" {
		return err
	}
	s, err := TakeSurvey(t, issue, worktree, at.Commit)
	if err != nil {
		return err
	}
	mine, others, err := branches(t, s, submittedWork{issue, worktree, at.Commit})
	if err != nil {
		return err
	}
	left := map[string]todo.ID{}
	for commit := range s.Graph {
		if s.Owners[commit] == "" && landing.OwnerOf(commit, mine, others) == issue.ID {
			left[commit] = issue.ID
		}
	}
	if len(left) > 0 {
		addRecord(t, issue.ID, landing.Record{Owners: left})
	}
	return nil
}

// RecordPushedCommits remembers which issue each commit that a handoff has pushed was made for. Only this clone can
// tell, and without that they could be approved and landed in another as some other issue's.
func RecordPushedCommits(t *engine.Txn, issue *todo.Issue, worktree session.Worktree, tip string) error {
	s, err := TakeSurvey(t, issue, worktree, tip)
	if err != nil {
		return err
	}
	mine, others, err := branches(t, s, submittedWork{issue, worktree, tip})
	if err != nil {
		return err
	}
	own := map[string]todo.ID{}
	pushed, _ := t.PushedWork().Get(issue.ID)
	pushed.Undecided = nil
	for _, commit := range landing.ToShow(s.Facts).Sorted() {
		if s.Owners[commit] != "" {
			continue
		}
		owner := landing.OwnerOf(commit, mine, others)
		mayClaim := func(other landing.Branch) bool { return other.Shared && other.Gained[commit] }
		if owner == issue.ID && slices.ContainsFunc(others, mayClaim) {
			// Of two issues that are under way in one worktree, the first to submit a commit gets it.
			pushed.Undecided = append(pushed.Undecided, commit)
		} else {
			own[commit] = owner
		}
	}
	t.PushedWork().Put(issue.ID, pushed)
	if len(own) > 0 {
		addRecord(t, issue.ID, landing.Record{Owners: own})
	}
	return nil
}

func addRecord(t *engine.Txn, id todo.ID, record landing.Record) {
	t.Issues().PutSubmissions(id, append(t.Issues().Submissions(id), record))
}
