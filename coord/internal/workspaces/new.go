package workspaces

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/commithook"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/planning"
	"github.com/tandem/tandem/coord/internal/teardown"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/git"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
	"github.com/tandem/tandem/workspace"
)

// workspacePlan is what the store says about a request.
type workspacePlan struct {
	*engine.Layout
	issue todo.Issue
	setup string
	// stackedOn is the workspace whose branch is the Base, if that is for an issue.
	stackedOn session.Worktree
	// existing is the workspace that an earlier, identical request made.
	existing workspace.Workspace
}

var errIssueTaken = errors.New("someone took the issue meanwhile")

// New makes a workspace, copies the files that .worktreeinclude names into it and
// runs workspace.setup there. A failure leaves no branch, directory or claim.
func New(ctx context.Context, p *engine.Project, req api.NewWorkspace) (made api.CreatedWorkspace, err error) {
	switch {
	case req.Next && req.Issue != "":
		return made, fault.New(fault.Usage, "give --issue or --next, not both")
	case req.Name == "" && req.Issue == "" && !req.Next:
		return made, fault.New(fault.Usage, "name the workspace, or give --issue ID or --next")
	case p.Repo == nil:
		return made, p.RequireGit()
	}
	var plan workspacePlan
	var added git.Worktree
	// An issue is kept for a worktree that exists, so it is chosen before it can be
	// reserved. Taking turns stops callers from all choosing the same one.
	err = p.Repo.InTurn(ctx, "workspace-new", func() (err error) {
		for err = errIssueTaken; errors.Is(err, errIssueTaken); {
			plan, err = planning.NoticingMerges(ctx, p, func() (workspacePlan, error) {
				return engine.Read(ctx, p, func(t *engine.Txn) (workspacePlan, error) { return planFor(req, t) })
			})
			if err == nil {
				made, added, err = add(ctx, p, req, plan)
			}
		}
		return err
	})
	if err != nil || made.Repeated {
		return made, err
	}
	if err := prepare(ctx, p, &made, added, plan.setup, req.Output); err != nil {
		return api.CreatedWorkspace{}, errors.Join(err, takeBack(context.WithoutCancel(ctx), p, made, added, plan.issue.Claim))
	}
	// This comes last, because a set-up such as `npm ci` may have had a hook manager rewrite the hooks.
	if err := commithook.GuardWorkspace(ctx, p, added); err != nil {
		p.Notify("cannot tell whether the pre-commit guard runs in the workspace: " + err.Error())
	}
	return made, nil
}

func planFor(req api.NewWorkspace, t *engine.Txn) (plan workspacePlan, err error) {
	plan.Layout = t.Layout()
	switch {
	case req.Next:
		plan.issue, err = nextUnplaced(t)
	case req.Issue != "":
		plan.issue, err = t.FindIssue(req.Issue)
	}
	if err != nil {
		return plan, err
	}
	for id, record := range plan.Records {
		named := record.Name == req.Name || req.Name == "" && plan.issue.Workspace == id
		if named && record.Branch != "" && t.Project.RootOf(id) != "" && (plan.issue.ID == "" || plan.issue.Workspace == id) {
			plan.existing = record
			return plan, nil
		}
		forIssue := func(issue todo.Issue) bool { return issue.Workspace == id && issue.Type != todo.Epic }
		if req.Base != "" && record.Branch == req.Base && slices.ContainsFunc(t.Issues().All(), forIssue) {
			plan.stackedOn = id
		}
	}
	if plan.setup, err = t.TrustedCommand(engine.SetupKey); err != nil || plan.issue.ID == "" {
		return plan, err
	}
	return plan, mayReserveFor(t, &plan.issue, "")
}

// nextUnplaced is the best issue that has no code and no workspace anywhere, and
// whose files no issue that is reserved will lock when it is started.
func nextUnplaced(t *engine.Txn) (todo.Issue, error) {
	unsettled := t.Issues().Unsettled()
	var spokenFor []workspace.Lock
	for _, reserved := range unsettled {
		if reserved.Status == todo.Open && t.Project.RootOf(reserved.Workspace) != "" {
			spokenFor = append(spokenFor, t.TouchLocks(&reserved, "")...)
		}
	}
	clashes := func(wanted workspace.Lock) bool {
		return slices.ContainsFunc(spokenFor, func(other workspace.Lock) bool {
			return wanted.Overlaps(other, workspace.Case(t.Project.Repo.IgnoreCase))
		})
	}
	for _, issue := range planning.Ranked(t, unsettled) {
		if issue.Status == todo.Open && planning.Available(t, issue) && t.Project.RootOf(issue.Workspace) == "" && !slices.ContainsFunc(t.TouchLocks(issue, ""), clashes) {
			return *issue, nil
		}
	}
	return todo.Issue{}, fault.New(fault.NothingReady, "no issue is ready for a new workspace").
		WithHint("see what is under way with: td workspace list")
}

// add makes the worktree and puts it on record, or does neither.
func add(ctx context.Context, p *engine.Project, req api.NewWorkspace, plan workspacePlan) (api.CreatedWorkspace, git.Worktree, error) {
	made := api.CreatedWorkspace{Issue: plan.issue.ID, Copied: []string{}}
	if was := plan.existing; was.Name != "" {
		made.Name, made.Branch, made.Base, made.Path, made.Repeated = was.Name, was.Branch, was.Base, p.RootOf(was.Worktree), true
		return made, git.Worktree{}, nil
	}
	start, base, err := startingPoint(ctx, p, req.Base, plan)
	if err != nil {
		return made, git.Worktree{}, err
	}
	name := cmp.Or(req.Name, freeName(ctx, p, &plan.issue))
	added, err := p.Repo.AddWorktree(ctx, pathFor(p, name), name, start)
	if err != nil {
		return made, added, err
	}
	made.Name, made.Branch, made.Base, made.Path = name, name, base, added.Root
	_, err = engine.Write(ctx, p, "workspace new", func(t *engine.Txn) (struct{}, error) {
		return struct{}{}, recordWorkspace(t, made, session.Worktree(added.ID), req.Next)
	})
	if err != nil {
		err = errors.Join(err, p.Repo.DiscardWorktree(ctx, added, name))
	}
	return made, added, err
}

func recordWorkspace(t *engine.Txn, made api.CreatedWorkspace, id session.Worktree, chosen bool) error {
	teardown.ForgetWorkspace(t, id) // git reuses the name of a worktree that was removed by hand
	t.Workspaces().Put(id, workspace.Workspace{Worktree: id, Name: made.Name, Branch: made.Branch, Base: made.Base, CreatedAt: t.Now})
	if made.Issue == "" {
		return nil
	}
	issue, err := t.FindIssue(string(made.Issue))
	if err == nil {
		err = mayReserveFor(t, &issue, id)
	}
	if chosen && (err != nil || issue.Status != todo.Open) {
		return errIssueTaken
	} else if err != nil {
		return err
	}
	reserveFor(t, &issue, id, made.Name)
	t.Save(&issue)
	return nil
}

// startingPoint returns the revision to start from and the branch to land on.
func startingPoint(ctx context.Context, p *engine.Project, asked string, plan workspacePlan) (start, branch string, err error) {
	l := plan.Layout
	switch local := strings.TrimPrefix(asked, "refs/heads/"); {
	case plan.stackedOn != "":
	case l.Repo.BranchExists(ctx, local):
		branch, asked = local, ""
	case l.Configured == "" && l.Repo.Here.ID == git.MainID:
		branch, err = l.Repo.Branch(ctx, l.Repo.Here)
	}
	if branch == "" && err == nil {
		var b engine.Base
		b, err = l.Base(ctx, cmp.Or(plan.stackedOn, p.CurrentWorktree()))
		branch = b.Branch
	}
	if err == nil && asked == "" && !l.Repo.BranchExists(ctx, branch) {
		err = fault.New(fault.Git, "there is no commit on %s to start a workspace from", cmp.Or(branch, "any branch")).
			WithHint("make a first commit, or name a starting point with --base")
	}
	return cmp.Or(asked, "refs/heads/"+branch), branch, err
}

// freeName names a branch after an issue, stepping past those that were kept.
func freeName(ctx context.Context, p *engine.Project, issue *todo.Issue) string {
	wanted := workspace.NameFor(string(issue.ID), issue.Title)
	name := wanted
	for n := 2; p.Repo.BranchExists(ctx, name); n++ {
		name = fmt.Sprintf("%s-%d", wanted, n)
	}
	return name
}

// pathFor puts workspace x of the repository app at app-x. Where the git directory
// is hidden in a folder of worktrees, as app/.bare is, it goes at app/x.
func pathFor(p *engine.Project, name string) string {
	name = strings.ReplaceAll(name, "/", "-")
	home := p.Repo.MainRoot
	if home == "" {
		parent, gitDir := filepath.Split(p.Repo.CommonDir)
		if strings.HasPrefix(gitDir, ".") {
			return filepath.Join(parent, name)
		}
		home = strings.TrimSuffix(p.Repo.CommonDir, ".git")
	}
	return home + "-" + name
}

func prepare(ctx context.Context, p *engine.Project, made *api.CreatedWorkspace, added git.Worktree, setup string, output io.Writer) error {
	copied, err := p.Repo.CopyIncluded(ctx, p.CopySource(), added)
	if err != nil {
		return err
	}
	made.Copied = append(made.Copied, copied...)
	if err := p.AgentSettings().CopyHooks(added.Root); err != nil {
		p.Notify(err.Error())
	}
	if setup == "" {
		return nil
	}
	return p.RunCommand(ctx, engine.CommandRun{Key: engine.SetupKey, Script: setup, Dir: added.Root, Issue: made.Issue, Output: output}, fault.Failed)
}

// takeBack undoes a workspace that could not be furnished.
func takeBack(ctx context.Context, p *engine.Project, made api.CreatedWorkspace, added git.Worktree, before todo.Claim) error {
	_, err := engine.Write(ctx, p, "workspace rm", func(t *engine.Txn) (struct{}, error) {
		if issue, ok := t.Issues().Get(made.Issue); ok && issue.Claim.Phase == todo.Moved && issue.Claim.Session == before.Session {
			issue.Claim = before
			t.Issues().Put(issue)
		}
		teardown.ForgetWorkspace(t, session.Worktree(added.ID))
		return struct{}{}, nil
	})
	return errors.Join(err, p.Repo.DiscardWorktree(ctx, added, made.Branch))
}
