package engine

import (
	"context"
	"fmt"
	"slices"

	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// Head is a worktree's branch and commit. Both are empty if there is no git, or the worktree is gone.
func (t *Txn) Head(id session.Worktree) (journal.Snapshot, error) {
	return Fact(t, "head "+string(id), func(ctx context.Context) (at journal.Snapshot, err error) {
		w, ok := t.Project.PresentWorktree(id)
		if !ok {
			return at, nil
		}
		at.Branch, err = t.Project.Repo.Branch(ctx, w)
		if err != nil {
			return at, err
		}
		at.Commit, err = t.Project.Repo.Head(ctx, w)
		return at, err
	})
}

// Snapshot is Head, with the files that are not committed.
func (t *Txn) Snapshot(id session.Worktree) (journal.Snapshot, error) {
	at, err := t.Head(id)
	if err != nil {
		return at, err
	}
	at.Dirty, err = Fact(t, "dirty "+string(id), func(ctx context.Context) ([]string, error) {
		if w, ok := t.Project.PresentWorktree(id); ok {
			return t.Project.Repo.DirtyFiles(ctx, w)
		}
		return nil, nil
	})
	return at, err
}

// BranchExists reports whether the repository has a local branch. The project must have git.
func (t *Txn) BranchExists(branch string) (bool, error) {
	return Fact(t, "branch "+branch, func(ctx context.Context) (bool, error) {
		return t.Project.Repo.BranchExists(ctx, branch), nil
	})
}

// BaseLacks reports whether a worktree has a base, and both that base and its upstream lack a commit.
func (t *Txn) BaseLacks(id session.Worktree, commit string) (bool, error) {
	layout := t.Layout()
	return Fact(t, fmt.Sprint("unmerged ", id, commit), func(ctx context.Context) (bool, error) {
		base, err := layout.Base(ctx, id)
		if err != nil || base.Tip == "" || commit == "" {
			return false, err
		}
		lacked, err := layout.Repo.Parents(ctx, []string{commit}, base.Tip, base.Upstream.Tip)
		return len(lacked) > 0, err
	})
}

// LandedAs is a commit that has a finished issue's work, and that was on its base or on that base's upstream.
// It is empty if the issue landed no code.
func (t *Txn) LandedAs(issue *todo.Issue) string {
	if !issue.Approved() || issue.Landing == todo.AwaitsLanding {
		return ""
	}
	for _, record := range slices.Backward(t.Issues().Submissions(issue.ID)) {
		if record.Commit == issue.Submission.Commit && record.LandedAs != "" {
			return record.LandedAs
		}
	}
	return issue.Submission.Commit
}

// TipOf is where the branch that an issue was submitted from is now. Its commit is empty if the branch is gone.
// For work that was submitted with HEAD detached, it is the head of that worktree. For another clone's branch,
// it is what that clone last pushed.
func (t *Txn) TipOf(issue *todo.Issue) (journal.Snapshot, error) {
	branch := issue.Submission.Branch
	if t.Project.IsElsewhere(issue.Submission.Worktree) {
		pushed, _ := t.PushedWork().Get(issue.ID)
		if pushed.Worktree != issue.Submission.Worktree {
			pushed.Commit = issue.Submission.Commit
		}
		return journal.Snapshot{Branch: branch, Commit: pushed.Commit}, nil
	}
	if branch == "" || t.Project.Repo == nil {
		return t.Head(issue.Submission.Worktree)
	}
	return Fact(t, "tip "+branch, func(ctx context.Context) (journal.Snapshot, error) {
		commit, err := t.Project.Repo.BranchTip(ctx, branch)
		return journal.Snapshot{Branch: branch, Commit: commit}, err
	})
}
