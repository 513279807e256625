package workspaces

import (
	"cmp"
	"context"
	"errors"
	"io"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/commithook"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/issues"
	"github.com/tandem/tandem/coord/internal/landings"
	"github.com/tandem/tandem/coord/internal/planning"
	"github.com/tandem/tandem/coord/internal/teardown"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/git"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
	"github.com/tandem/tandem/workspace"
)

// errIssueTaken says that another session started or reserved the chosen issue while
// its worktree was being made.
var errIssueTaken = errors.New("someone took the issue meanwhile")

// newWorkspace is a workspace that is being made.
type newWorkspace struct {
	plan     workspacePlan
	worktree git.Worktree
	result   api.CreatedWorkspace
}

// New makes a worktree, reserves an issue for it and prepares it for work. If any
// step fails, the earlier ones are undone.
func New(ctx context.Context, p *engine.Project, req api.NewWorkspace) (api.CreatedWorkspace, error) {
	switch {
	case req.Next && req.Issue != "":
		return api.CreatedWorkspace{}, fault.New(fault.Usage, "give --issue or --next, not both")
	case req.Name == "" && req.Issue == "" && !req.Next:
		return api.CreatedWorkspace{}, fault.New(fault.Usage, "name the workspace, or give --issue ID or --next")
	case p.Repo == nil:
		return api.CreatedWorkspace{}, p.RequireGit()
	}
	landings.NoticeUpstream(ctx, p)
	// An issue can be reserved only once its worktree exists, so it is chosen first.
	// Callers take turns, or twenty agents would all choose the same issue.
	var made newWorkspace
	err := p.Repo.InTurn(ctx, "workspace-new", func() (err error) {
		for {
			made, err = planAndAdd(ctx, p, req)
			if !errors.Is(err, errIssueTaken) {
				return err
			}
		}
	})
	if err != nil || made.result.Repeated {
		return made.result, err
	}
	if err := made.prepare(ctx, p, req.Output); err != nil {
		// The clean-up must also run when it was Ctrl-C that stopped the set-up.
		undoErr := made.undo(context.WithoutCancel(ctx), p)
		return api.CreatedWorkspace{}, errors.Join(err, undoErr)
	}
	// This comes last, because a set-up such as `npm ci` may have had a hook manager rewrite the hooks.
	if err := commithook.GuardWorkspace(ctx, p, made.worktree); err != nil {
		p.Notify("cannot tell whether the pre-commit guard runs in the workspace: " + err.Error())
	}
	return made.result, nil
}

// planAndAdd finds the workspace that an earlier, identical request made, or else adds one.
func planAndAdd(ctx context.Context, p *engine.Project, req api.NewWorkspace) (newWorkspace, error) {
	plan, err := planning.NoticingMerges(ctx, p, func() (workspacePlan, error) {
		return engine.Read(ctx, p, func(t *engine.Txn) (workspacePlan, error) { return planFor(t, req) })
	})
	if err != nil {
		return newWorkspace{}, err
	}
	made := newWorkspace{plan: plan, result: api.CreatedWorkspace{Issue: plan.issue.ID, Copied: []string{}}}
	if plan.existing.Name != "" {
		made.describe(plan.existing, p.RootOf(plan.existing.Worktree))
		made.result.Repeated = true
		if req.Next {
			err = reserveAgain(ctx, p, plan.issue.ID)
		}
		return made, err
	}
	err = made.add(ctx, p, req)
	return made, err
}

func (w *newWorkspace) key(p *engine.Project) session.Worktree {
	return p.WorktreeKey(session.Worktree(w.worktree.ID))
}

func (w *newWorkspace) describe(record workspace.Workspace, path string) {
	w.result.Name = record.Name
	w.result.Branch = record.Branch
	w.result.Base = record.Base
	w.result.Path = path
}

// add makes the worktree and puts it on record, or does neither.
func (w *newWorkspace) add(ctx context.Context, p *engine.Project, req api.NewWorkspace) error {
	start, base, err := startingPoint(ctx, p, req.Base, w.plan)
	if err != nil {
		return err
	}
	if start == "refs/heads/"+base {
		start, err = startOnBase(ctx, p, w.plan, base)
		if err != nil {
			return err
		}
	}
	name := cmp.Or(req.Name, freeName(ctx, p, &w.plan.issue))
	w.worktree, err = p.Repo.AddWorktree(ctx, pathFor(p, name), name, start)
	if err != nil {
		return err
	}
	record := workspace.Workspace{Worktree: w.key(p), Name: name, Branch: name, Base: base}
	record.StackedOn = w.plan.stackedOn
	w.describe(record, w.worktree.Root)
	_, err = engine.Write(ctx, p, "workspace new", func(t *engine.Txn) (struct{}, error) {
		return struct{}{}, recordWorkspace(t, record, w.plan.issue.ID, req.Next)
	})
	if err != nil {
		return errors.Join(err, p.Repo.DiscardWorktree(ctx, w.worktree, name))
	}
	return nil
}

// recordWorkspace stores a new workspace and reserves its issue, if it has one. Where td
// chose the issue and it has since been taken, the error is errIssueTaken.
func recordWorkspace(t *engine.Txn, record workspace.Workspace, id todo.ID, chosenByTD bool) error {
	// Git reuses the name of a worktree that was removed by hand, whose record may still be here.
	teardown.ForgetWorkspace(t, record.Worktree)
	record.CreatedAt = t.Now
	t.Workspaces().Put(record.Worktree, record)
	if id == "" {
		return nil
	}
	issue, err := t.FindIssue(string(id))
	if err == nil {
		err = mayReserveFor(t, &issue, record.Worktree)
	}
	if err == nil && chosenByTD && leftInAnotherClone(t, &issue) {
		_, err = issues.UnstartOne(t, &issue, api.Move{})
	}
	taken := err != nil || issue.Status != todo.Open
	if chosenByTD && taken {
		return errIssueTaken
	}
	if err != nil {
		return err
	}
	reserveFor(t, &issue, record.Worktree, record.Name)
	t.Save(&issue)
	return nil
}

// prepare copies in the untracked files that the worktree needs, and runs workspace.setup.
func (w *newWorkspace) prepare(ctx context.Context, p *engine.Project, output io.Writer) error {
	copied, err := p.Repo.CopyIncluded(ctx, p.CopySource(), w.worktree)
	if err != nil {
		return err
	}
	w.result.Copied = append(w.result.Copied, copied...)
	if err := p.AgentSettings().CopyHooks(w.worktree.Root); err != nil {
		p.Notify(err.Error())
	}
	if w.plan.setup == "" {
		return nil
	}
	run := engine.CommandRun{
		Key: engine.SetupKey, Script: w.plan.setup, Dir: w.worktree.Root, Issue: w.result.Issue, Output: output,
	}
	return p.RunCommand(ctx, run, fault.Failed)
}

// undo removes a workspace that could not be prepared. A claim that moved to it goes
// back to where it was.
func (w *newWorkspace) undo(ctx context.Context, p *engine.Project) error {
	before := w.plan.issue.Claim
	_, err := engine.Write(ctx, p, "workspace rm", func(t *engine.Txn) (struct{}, error) {
		issue, ok := t.Issues().Get(w.result.Issue)
		if ok && issue.Claim.Phase == todo.Moved && issue.Claim.Session == before.Session {
			issue.Claim = before
			t.Issues().Put(issue)
		}
		teardown.ForgetWorkspace(t, w.key(p))
		return struct{}{}, nil
	})
	return errors.Join(err, p.Repo.DiscardWorktree(ctx, w.worktree, w.result.Branch))
}
