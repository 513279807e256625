package workspaces

import (
	"context"
	"io"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/git"
	"github.com/tandem/tandem/todo"
	"github.com/tandem/tandem/workspace"
)

// This file deals with workspaces that are not made yet, or whose making was killed halfway.

// PathOfNew is where a new workspace for an issue would go.
func PathOfNew(p *engine.Project, issue *todo.Issue) string {
	return pathFor(p, workspace.NameFor(string(issue.ID), issue.Title))
}

// PrepareAgain copies in the untracked files and runs workspace.setup, in a workspace where that may not have finished.
func PrepareAgain(ctx context.Context, p *engine.Project, w git.Worktree, issue todo.ID, output io.Writer) error {
	setup, err := engine.Read(ctx, p, func(t *engine.Txn) (string, error) { return t.TrustedCommand(engine.SetupKey) })
	if err != nil {
		return err
	}
	made := newWorkspace{plan: workspacePlan{setup: setup}, worktree: w, result: api.CreatedWorkspace{Issue: issue}}
	return made.prepare(ctx, p, output)
}

// DiscardUnrecorded removes the branch and the worktree that were made for an issue and never put on record.
// It leaves them if they hold any work.
func DiscardUnrecorded(ctx context.Context, p *engine.Project, issue *todo.Issue) error {
	name := workspace.NameFor(string(issue.ID), issue.Title)
	return p.Repo.InTurn(ctx, "workspace-new", func() error {
		layout, err := p.Layout(ctx)
		if err != nil {
			return err
		}
		for _, record := range layout.Records {
			if record.Branch == name {
				return nil
			}
		}
		return p.Repo.DiscardIfUnused(ctx, pathFor(p, name), name)
	})
}
