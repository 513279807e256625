package journaling

import (
	"cmp"
	"context"
	"fmt"

	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/forecast"
	"github.com/tandem/tandem/internal/git"
	"github.com/tandem/tandem/internal/lists"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

// codeSinceHandoff describes what changed in an issue's worktree since its last handoff or, if there was none, since
// the work began.
func codeSinceHandoff(t *engine.Txn, pack journal.Pack) (journal.CodeChanges, error) {
	issue := pack.Issue
	handoff, handedOff := journal.LastHandoff(pack.Timeline)
	begun := handedOff || issue.Claim.Held()
	if !begun || issue.Status == todo.Closed {
		return journal.CodeChanges{}, nil
	}
	author, _ := t.Sessions().Get(handoff.Session)
	where := cmp.Or(issue.Claim.Worktree, issue.Workspace, author.Worktree, t.Me.Worktree)
	worktree, present := t.Project.PresentWorktree(where)
	if !present {
		if t.Project.IsElsewhere(where) {
			t.Warn("the work on %s is in %s; carry on from what it has pushed with: td workspace new --issue %s",
				issue.ID, t.Project.PlaceOf(where), issue.ID)
		} else if t.Project.Repo != nil && where != t.Me.Worktree {
			t.Warn("the worktree of %s is gone; its last handoff names the branch and commit", issue.ID)
		}
		return journal.CodeChanges{}, nil
	}
	state, err := t.Snapshot(where)
	if err != nil {
		return journal.CodeChanges{}, err
	}
	code := journal.CodeChanges{
		Worktree: worktree.Root,
		Branch:   state.Branch,
		Commits:  []string{},
		Files:    []string{},
		Dirty:    lists.NonNil(state.Dirty),
	}
	code.Lag, err = forecast.Lag(t, where)
	if err != nil {
		return journal.CodeChanges{}, err
	}
	since := cmp.Or(handoff.Git.Commit, issue.Claim.Commit)
	if since == "" {
		return code, nil
	}
	changes, err := changesBetween(t, worktree, since, state.Commit)
	if changes != nil {
		code.Since, code.Commits, code.Files = since, changes.Commits, changes.Files
	}
	return code, err
}

// changesBetween lists the commits and the changed files from one commit to another. If git does not have one of the
// two, as after a rebase and a garbage collection, it warns and returns nil.
func changesBetween(t *engine.Txn, w git.Worktree, since, tip string) (*journal.CodeChanges, error) {
	changes, err := engine.Fact(t, "changes "+since+" "+tip, func(ctx context.Context) (*journal.CodeChanges, error) {
		return readChanges(ctx, t.Project.Repo, w, since, tip)
	})
	if changes == nil && err == nil {
		t.Warn("git cannot compare %.7s with %.7s: one of them is not in this repository", since, tip)
	}
	return changes, err
}

// readChanges runs git for changesBetween.
func readChanges(ctx context.Context, repo *git.Repo, w git.Worktree, since, tip string) (*journal.CodeChanges, error) {
	exists := func(commit string) bool {
		_, err := repo.Resolve(ctx, w, commit)
		return err == nil
	}
	if !exists(since) || !exists(tip) {
		return nil, nil
	}
	commits, err := repo.Commits(ctx, tip, since)
	if err != nil {
		return nil, err
	}
	files, err := repo.ChangedFiles(ctx, since, tip)
	if err != nil {
		return nil, err
	}
	changes := &journal.CodeChanges{Commits: []string{}, Files: lists.NonNil(files)}
	for _, commit := range commits {
		changes.Commits = append(changes.Commits, fmt.Sprintf("%.7s %s", commit.Hash, commit.Subject))
	}
	return changes, nil
}
