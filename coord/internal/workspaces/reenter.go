package workspaces

import (
	"context"
	"slices"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/issues"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// leftInWorkspace reports whether an issue's agent is gone, and its work lies in a workspace that no other agent uses.
func leftInWorkspace(t *engine.Txn, issue *todo.Issue) bool {
	if issue.Status != todo.InProgress || t.Alive(issue.Claim.Session) {
		return false
	}
	where := issue.Claim.Worktree
	record, _ := t.Workspaces().Get(where)
	madeByTandem := record.Branch != ""
	liveAgent := func(s session.Session) bool { return s.Actor.Kind.IsAgent() && !t.IsStale(s) }
	return madeByTandem && t.Project.RootOf(where) != "" && !slices.ContainsFunc(t.Sessions().In(where), liveAgent)
}

// leftInAnotherClone reports whether an issue's agent is gone, and was in another clone. Its work goes on in a new
// workspace, from whatever it had pushed.
func leftInAnotherClone(t *engine.Txn, issue *todo.Issue) bool {
	inProgressThere := issue.Status == todo.InProgress && t.Project.IsElsewhere(issue.Claim.Worktree)
	return inProgressThere && !t.Alive(issue.Claim.Session)
}

// reserveAgain frees an issue from the agent that left it, and keeps it for whoever next works in its workspace. That
// is how a new workspace's issue stands, so a second caller passes over it and does not start an agent there too.
func reserveAgain(ctx context.Context, p *engine.Project, id todo.ID) error {
	_, err := engine.Write(ctx, p, "workspace new", func(t *engine.Txn) (api.Result, error) {
		issue, _ := t.Issues().Get(id)
		if !leftInWorkspace(t, &issue) {
			return api.Result{}, errIssueTaken
		}
		t.Warn("the agent on %s, %s, is gone; its work is in this workspace", id, t.NameOf(issue.Claim.Session))
		issue.Workspace = issue.Claim.Worktree
		return issues.UnstartOne(t, &issue, api.Move{})
	})
	return err
}
