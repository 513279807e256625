package workspaces

import (
	"context"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/teardown"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
	"github.com/tandem/tandem/workspace"
)

// Link keeps an issue for whoever works in a workspace, by default the caller's.
// The caller's claim moves with it, and nobody becomes an implementer.
func Link(ctx context.Context, p *engine.Project, issueRef, workspaceRef string) (api.Result, error) {
	s, err := engine.FindCheckout(ctx, p, workspaceRef)
	if err == nil {
		err = s.Present()
	}
	if err != nil {
		return api.Result{}, err
	}
	return engine.Write(ctx, p, "workspace link", func(t *engine.Txn) (api.Result, error) {
		issue, err := t.FindIssue(issueRef)
		if err != nil {
			return api.Result{}, err
		}
		result := t.ReportRepeat(api.LinkedToWorkspace, &issue)
		if issue.Workspace != s.Key {
			if err := mayReserveFor(t, &issue, s.Key); err != nil {
				return api.Result{}, err
			}
			if !t.Workspaces().Has(s.Key) {
				t.Workspaces().Put(s.Key, workspace.Workspace{Worktree: s.Key, Name: s.Name, CreatedAt: t.Now})
			}
			reserveFor(t, &issue, s.Key, s.Name)
			result = t.SaveAndReport(api.LinkedToWorkspace, &issue)
		}
		result.Worktree = s.Root
		return result, nil
	})
}

// mayReserveFor takes the empty id to mean a worktree that is yet to be made.
func mayReserveFor(t *engine.Txn, issue *todo.Issue, id session.Worktree) error {
	submitted := issue.Status == todo.InReview || issue.Status == todo.Closed
	switch elsewhere := t.Project.RootOf(issue.Workspace); {
	case submitted && (issue.Settled() || issue.Submission.Worktree != id):
		return fault.New(fault.WrongStatus, "cannot give %s another workspace: it is %s", issue.ID, issue.Status)
	case elsewhere != "" && issue.Workspace != id:
		return fault.New(fault.Conflict, "%s is kept for the workspace at %s", issue.ID, elsewhere).
			WithHint("work on it there, or free it with: td workspace unlink %s", issue.ID)
	case issue.Claim.Held() && issue.Claim.Worktree != id && !t.Holds(issue) && t.Alive(issue.Claim.Session):
		return fault.New(fault.Conflict, "%s is held by %s", issue.ID, t.DescribeSession(issue.Claim.Session)).
			WithHint("make a workspace for other work with: td workspace new --next")
	}
	return nil
}

func reserveFor(t *engine.Txn, issue *todo.Issue, id session.Worktree, name string) {
	if issue.Workspace = id; issue.Claim.Held() && issue.Claim.Worktree != id {
		if left := t.Project.RootOf(issue.Claim.Worktree); left != "" && issue.Claim.Phase != todo.Started {
			t.Warn("what was done on %s so far stays in %s", issue.ID, left)
		}
		issue.Claim.Worktree, issue.Claim.Phase = id, todo.Moved
	}
	t.RecordText(issue, journal.Audit, "linked to workspace "+name)
}

// Unlink frees an issue from its workspace, which stays as it is.
func Unlink(ctx context.Context, p *engine.Project, issueRef string) (api.Result, error) {
	return engine.Write(ctx, p, "workspace unlink", func(t *engine.Txn) (api.Result, error) {
		issue, err := t.FindIssue(issueRef)
		switch {
		case err != nil:
			return api.Result{}, err
		case issue.Workspace == "":
			return t.ReportRepeat(api.UnlinkedFromWorkspace, &issue), nil
		case issue.Status == todo.InReview:
			// It would be a way round the check that the branch has not moved.
			return api.Result{}, fault.New(fault.WrongStatus, "cannot unlink %s while it is in review", issue.ID)
		}
		teardown.Unreserve(t, &issue, "unlinked from its workspace")
		return t.SaveAndReport(api.UnlinkedFromWorkspace, &issue), nil
	})
}
