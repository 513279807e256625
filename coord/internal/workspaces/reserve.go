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

// Link reserves an issue for a worktree, and puts the worktree on record if git alone made it.
func Link(ctx context.Context, p *engine.Project, issueRef, workspaceRef string) (api.Result, error) {
	s, err := engine.FindCheckout(ctx, p, workspaceRef)
	if err != nil {
		return api.Result{}, err
	}
	if err := s.Present(); err != nil {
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

// mayReserveFor refuses to reserve an issue whose work is somewhere else. The empty id
// stands for a worktree that is yet to be made.
func mayReserveFor(t *engine.Txn, issue *todo.Issue, id session.Worktree) error {
	submitted := issue.Status == todo.InReview || issue.Status == todo.Closed
	pendingHere := !issue.Settled() && issue.Submission.Worktree == id

	heldElsewhere := issue.Claim.Held() && issue.Claim.Worktree != id && !t.Holds(issue)
	switch {
	case submitted && !pendingHere:
		return fault.New(fault.WrongStatus, "cannot give %s another workspace: it is %s", issue.ID, issue.Status)
	case t.WorkspaceStands(issue) && issue.Workspace != id:
		place := t.Project.PlaceOf(issue.Workspace)
		return fault.New(fault.Conflict, "%s is kept for the workspace at %s", issue.ID, place).
			WithHint("work on it there, or free it with: td workspace unlink %s", issue.ID)
	case heldElsewhere && t.Alive(issue.Claim.Session):
		return fault.New(fault.Conflict, "%s is held by %s", issue.ID, t.DescribeSession(issue.Claim.Session)).
			WithHint("make a workspace for other work with: td workspace new --next")
	}
	return nil
}

// reserveFor ties an issue to a worktree. A claim on it moves there too, for whoever
// next works there to take up.
func reserveFor(t *engine.Txn, issue *todo.Issue, id session.Worktree, name string) {
	issue.Workspace = id
	if issue.Claim.Held() && issue.Claim.Worktree != id {
		left := t.Project.RootOf(issue.Claim.Worktree)
		workedOn := issue.Claim.Phase != todo.Started
		if left != "" && workedOn {
			t.Warn("what was done on %s so far stays in %s", issue.ID, left)
		}
		issue.Claim.Worktree = id
		issue.Claim.Phase = todo.Moved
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
			// Approval refuses a workspace's issue whose branch has moved since it was
			// submitted. Unlinking it now would get round that.
			return api.Result{}, fault.New(fault.WrongStatus, "cannot unlink %s while it is in review", issue.ID)
		}
		teardown.Unreserve(t, &issue, "unlinked from its workspace")
		return t.SaveAndReport(api.UnlinkedFromWorkspace, &issue), nil
	})
}
