package coord

import (
	"context"
	"maps"
	"slices"

	"github.com/tandem/tandem/internal/landing"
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

// findOwners says which issue each of some commits was made for, when an issue
// submits them. A commit keeps the owner that it was first given.
// The survey learns the answers too.
func (t *txn) findOwners(s *survey, work submittedWork, commits landing.Set) (map[string]todo.ID, error) {
	unowned := slices.DeleteFunc(commits.Sorted(), func(commit string) bool { return s.Owners[commit] != "" })
	if len(unowned) > 0 {
		mine, others, err := t.branches(s, work)
		if err != nil {
			return nil, err
		}
		for _, commit := range unowned {
			s.Owners[commit] = landing.OwnerOf(commit, mine, others)
		}
	}
	owners := map[string]todo.ID{}
	for commit := range commits {
		owners[commit] = s.Owners[commit]
	}
	return owners, nil
}

// branches describes the branch of an issue, and those of the other issues that are under way.
func (t *txn) branches(s *survey, work submittedWork) (landing.Branch, []landing.Branch, error) {
	issue, worktree, tip := work.issue, work.worktree, work.tip
	var mine landing.Branch
	rivals := t.issuesUnderWay(issue.ID, worktree)
	if len(rivals) == 0 {
		return landing.Branch{Issue: issue.ID}, nil, nil
	}
	worktrees := map[session.Worktree]bool{worktree: true}
	for _, rival := range rivals {
		worktrees[worktreeOf(&rival)] = true
	}
	states, err := t.worktreeStates(slices.Sorted(maps.Keys(worktrees)))
	if err != nil {
		return mine, nil, err
	}
	tips := landing.SetOf(tip)
	for _, state := range states {
		tips[state.head] = true
	}
	graph, err := t.graph(s, tips.Sorted()...)
	if err != nil {
		return mine, nil, err
	}

	mine = landing.Branch{Issue: issue.ID, Made: states[worktree].made, Gained: t.gained(graph, issue, tip)}
	var others []landing.Branch
	for _, rival := range rivals {
		state := states[worktreeOf(&rival)]
		other := landing.Branch{Issue: rival.ID, Made: state.made, Shared: worktreeOf(&rival) == worktree}
		if start := rival.Claim.Commit; start != "" {
			other.Gained = graph.FirstParents(state.head).Without(graph.Reach(start))
		}
		others = append(others, other)
	}
	return mine, others, nil
}

// issuesUnderWay lists the other unfinished issues that a commit may have been made for.
func (t *txn) issuesUnderWay(except todo.ID, worktree session.Worktree) []todo.Issue {
	return t.unsettledWhere(func(other *todo.Issue) bool {
		where := worktreeOf(other)
		// In a shared worktree, an issue that is in review has had its turn.
		hadItsTurn := where == worktree && other.Status == todo.InReview
		return other.ID != except && other.Type != todo.Epic && where != "" && !hadItsTurn
	})
}

// gained returns the commits that a branch gained while an issue was being worked on:
// since it was started, but not while it waited for a verdict that then sent it back.
func (t *txn) gained(graph landing.Graph, issue *todo.Issue, tip string) landing.Set {
	gained := graph.FirstParents(tip)
	start := issue.Claim.Commit
	for _, entry := range t.Entries().Of(issue.ID) {
		if entry.Type == journal.Started && start == "" {
			start = entry.Git.Commit // the claim has ended, and the timeline says where it began
		}
		if isRejection(entry) {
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

func (t *txn) worktreeStates(ids []session.Worktree) (map[session.Worktree]worktreeState, error) {
	key := "worktree states"
	for _, id := range ids {
		key += " " + string(id)
	}
	return fact(t, key, func(ctx context.Context) (map[session.Worktree]worktreeState, error) {
		states := map[session.Worktree]worktreeState{}
		for _, id := range ids {
			w, found := t.p.repo.Worktree(string(id))
			if !found {
				continue
			}
			// A worktree that is being made or removed has no head, and so no claim to any commit.
			head, _ := t.p.repo.Head(ctx, w)
			state := worktreeState{head: head}
			// People commit in the main worktree too, so a commit made there need not be an issue's.
			if id != session.MainWorktree {
				state.made = landing.SetOf(t.p.repo.MadeIn(w)...)
			}
			states[id] = state
		}
		return states, nil
	})
}

// recordLeftCommits remembers the commits on the branch of an issue that is being
// abandoned or deleted. Another issue may adopt them, but not on the approval of
// whoever wrote them.
func (t *txn) recordLeftCommits(issue *todo.Issue) error {
	worktree := worktreeOf(issue)
	underWay := len(issue.Implementers) > 0 && !issue.Settled()
	hasBranch := t.p.repo != nil && worktree != "" && lands(issue, worktree)
	if !underWay || !hasBranch {
		return nil
	}
	at, err := t.head(worktree)
	if err != nil || at.Commit == "" {
		return err
	}
	s, err := t.survey(issue, worktree, at.Commit)
	if err != nil {
		return err
	}
	mine, others, err := t.branches(s, submittedWork{issue, worktree, at.Commit})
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
		t.addRecord(issue.ID, landing.Record{Owners: left})
	}
	return nil
}

func (t *txn) addRecord(id todo.ID, record landing.Record) {
	t.Issues().PutSubmissions(id, append(t.Issues().Submissions(id), record))
}
