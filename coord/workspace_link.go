package coord

import (
	"context"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
	"github.com/tandem/tandem/workspace"
)

// The actions that tie an issue to a workspace, and untie it.
const (
	LinkedToWorkspace     Action = "workspace_linked"
	UnlinkedFromWorkspace Action = "workspace_unlinked"
)

// Link keeps an issue for whoever works in a workspace, by default the caller's.
// The caller's claim moves with it, and nobody becomes an implementer.
func (w Workspaces) Link(ctx context.Context, issueRef, workspaceRef string) (Result, error) {
	s, err := w.find(ctx, workspaceRef)
	if err == nil {
		err = s.present()
	}
	if err != nil {
		return Result{}, err
	}
	return write(ctx, w.p, "workspace link", func(t *txn) (Result, error) {
		issue, err := t.issue(issueRef)
		if err != nil {
			return Result{}, err
		}
		result := t.repeated(LinkedToWorkspace, &issue)
		if issue.Workspace != s.id {
			if err := t.mayKeepFor(&issue, s.id); err != nil {
				return Result{}, err
			}
			if !t.Workspaces().Has(s.id) {
				t.Workspaces().Put(s.id, workspace.Workspace{Worktree: s.id, Name: s.name, CreatedAt: t.now})
			}
			t.keepFor(&issue, s.id, s.name)
			result = t.done(LinkedToWorkspace, &issue)
		}
		result.Worktree = s.Root
		return result, nil
	})
}

// mayKeepFor takes the empty id to mean a worktree that is yet to be made.
func (t *txn) mayKeepFor(issue *todo.Issue, id session.Worktree) error {
	submitted := issue.Status == todo.InReview || issue.Status == todo.Closed
	switch elsewhere := t.p.root(issue.Workspace); {
	case submitted && (issue.Settled() || issue.Submission.Worktree != id):
		return fault.New(fault.WrongStatus, "cannot give %s another workspace: it is %s", issue.ID, issue.Status)
	case elsewhere != "" && issue.Workspace != id:
		return fault.New(fault.Conflict, "%s is kept for the workspace at %s", issue.ID, elsewhere).
			WithHint("work on it there, or free it with: td workspace unlink %s", issue.ID)
	case issue.Claim.Held() && issue.Claim.Worktree != id && !t.holds(issue) && t.alive(issue.Claim.Session):
		return fault.New(fault.Conflict, "%s is held by %s", issue.ID, t.describe(issue.Claim.Session)).
			WithHint("make a workspace for other work with: td workspace new --next")
	}
	return nil
}

func (t *txn) keepFor(issue *todo.Issue, id session.Worktree, name string) {
	if issue.Workspace = id; issue.Claim.Held() && issue.Claim.Worktree != id {
		if left := t.p.root(issue.Claim.Worktree); left != "" && issue.Claim.Phase != todo.Started {
			t.warn("what was done on %s so far stays in %s", issue.ID, left)
		}
		issue.Claim.Worktree, issue.Claim.Phase = id, todo.Moved
	}
	t.note(issue, journal.Audit, "linked to workspace "+name)
}

// Unlink frees an issue from its workspace, which stays as it is.
func (w Workspaces) Unlink(ctx context.Context, issueRef string) (Result, error) {
	return write(ctx, w.p, "workspace unlink", func(t *txn) (Result, error) {
		issue, err := t.issue(issueRef)
		switch {
		case err != nil:
			return Result{}, err
		case issue.Workspace == "":
			return t.repeated(UnlinkedFromWorkspace, &issue), nil
		case issue.Status == todo.InReview:
			// It would be a way round the check that the branch has not moved.
			return Result{}, fault.New(fault.WrongStatus, "cannot unlink %s while it is in review", issue.ID)
		}
		t.unkeep(&issue, "unlinked from its workspace")
		return t.done(UnlinkedFromWorkspace, &issue), nil
	})
}

// unkeep also calls back a claim that was sent ahead and that nobody took up.
func (t *txn) unkeep(issue *todo.Issue, why string) {
	if issue.Workspace = ""; issue.Claim.Phase == todo.Moved {
		holder, _ := t.Sessions().Get(issue.Claim.Session)
		issue.Claim.Worktree, issue.Claim.Phase = holder.Worktree, todo.Working
	}
	t.note(issue, journal.Audit, why)
}
