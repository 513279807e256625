package coord

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/git"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
	"github.com/tandem/tandem/workspace"
)

// NewWorkspace is a request for a branch and a worktree beside the repository.
type NewWorkspace struct {
	// Name names the workspace and its branch. It defaults to one made from the issue.
	Name string
	// Issue is linked to the workspace. Next links the best one that nobody has.
	Issue string
	Next  bool
	// Base is where the branch starts. If it is a local branch the work lands there
	// too, unless it is another issue's: stacked work lands where that does.
	Base string
	// Output receives what the workspace.setup command prints.
	Output io.Writer
}

// CreatedWorkspace is a workspace that is ready for work.
type CreatedWorkspace struct {
	Name   string  `json:"name"`
	Path   string  `json:"path"`
	Branch string  `json:"branch"`
	Base   string  `json:"base"`
	Issue  todo.ID `json:"issue,omitempty"`
	// Copied are the files that git does not track and that were brought along.
	Copied []string `json:"copied"`
	// Repeated says that it had been made already, and nothing changed.
	Repeated bool `json:"repeated,omitempty"`
}

// workspacePlan is what the store says about a request.
type workspacePlan struct {
	*layout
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
func (w Workspaces) New(ctx context.Context, req NewWorkspace) (made CreatedWorkspace, err error) {
	switch {
	case req.Next && req.Issue != "":
		return made, fault.New(fault.Usage, "give --issue or --next, not both")
	case req.Name == "" && req.Issue == "" && !req.Next:
		return made, fault.New(fault.Usage, "name the workspace, or give --issue ID or --next")
	case w.p.repo == nil:
		return made, w.p.needsGit()
	}
	var plan workspacePlan
	var added git.Worktree
	// An issue is kept for a worktree that exists, so it is chosen before it can be
	// reserved. Taking turns stops callers from all choosing the same one.
	err = w.p.repo.InTurn(ctx, "workspace-new", func() (err error) {
		for err = errIssueTaken; errors.Is(err, errIssueTaken); {
			plan, err = noticingMerges(ctx, w.p, func() (workspacePlan, error) { return read(ctx, w.p, req.plan) })
			if err == nil {
				made, added, err = w.add(ctx, req, plan)
			}
		}
		return err
	})
	if err != nil || made.Repeated {
		return made, err
	}
	if err := w.furnish(ctx, &made, added, plan.setup, req.Output); err != nil {
		return CreatedWorkspace{}, errors.Join(err, w.takeBack(context.WithoutCancel(ctx), made, added, plan.issue.Claim))
	}
	// This comes last, because a set-up such as `npm ci` may have had a hook manager rewrite the hooks.
	if err := w.p.guardWorkspace(ctx, added); err != nil {
		w.p.notify("cannot tell whether the pre-commit guard runs in the workspace: " + err.Error())
	}
	return made, nil
}

func (req NewWorkspace) plan(t *txn) (plan workspacePlan, err error) {
	plan.layout = t.layout()
	switch {
	case req.Next:
		plan.issue, err = t.nextUnplaced()
	case req.Issue != "":
		plan.issue, err = t.issue(req.Issue)
	}
	if err != nil {
		return plan, err
	}
	for id, record := range plan.records {
		named := record.Name == req.Name || req.Name == "" && plan.issue.Workspace == id
		if named && record.Branch != "" && t.p.root(id) != "" && (plan.issue.ID == "" || plan.issue.Workspace == id) {
			plan.existing = record
			return plan, nil
		}
		forIssue := func(issue todo.Issue) bool { return issue.Workspace == id && issue.Type != todo.Epic }
		if req.Base != "" && record.Branch == req.Base && slices.ContainsFunc(t.Issues().All(), forIssue) {
			plan.stackedOn = id
		}
	}
	if plan.setup, err = t.script(setupKey); err != nil || plan.issue.ID == "" {
		return plan, err
	}
	return plan, t.mayKeepFor(&plan.issue, "")
}

// nextUnplaced is the best issue that has no code and no workspace anywhere, and
// whose files no issue that is reserved will lock when it is started.
func (t *txn) nextUnplaced() (todo.Issue, error) {
	unsettled := t.Issues().Unsettled()
	var spokenFor []workspace.Lock
	for _, reserved := range unsettled {
		if reserved.Status == todo.Open && t.p.root(reserved.Workspace) != "" {
			spokenFor = append(spokenFor, t.touchLocks(&reserved, "")...)
		}
	}
	clashes := func(wanted workspace.Lock) bool {
		return slices.ContainsFunc(spokenFor, func(other workspace.Lock) bool { return wanted.Overlaps(other, workspace.Case(t.p.repo.IgnoreCase)) })
	}
	for _, issue := range t.ranked(unsettled) {
		if issue.Status == todo.Open && t.available(issue) && t.p.root(issue.Workspace) == "" && !slices.ContainsFunc(t.touchLocks(issue, ""), clashes) {
			return *issue, nil
		}
	}
	return todo.Issue{}, fault.New(fault.NothingReady, "no issue is ready for a new workspace").
		WithHint("see what is under way with: td workspace list")
}

// add makes the worktree and puts it on record, or does neither.
func (w Workspaces) add(ctx context.Context, req NewWorkspace, plan workspacePlan) (CreatedWorkspace, git.Worktree, error) {
	made := CreatedWorkspace{Issue: plan.issue.ID, Copied: []string{}}
	if was := plan.existing; was.Name != "" {
		made.Name, made.Branch, made.Base, made.Path, made.Repeated = was.Name, was.Branch, was.Base, w.p.root(was.Worktree), true
		return made, git.Worktree{}, nil
	}
	start, base, err := w.startingPoint(ctx, req.Base, plan)
	if err != nil {
		return made, git.Worktree{}, err
	}
	name := cmp.Or(req.Name, w.freeName(ctx, &plan.issue))
	added, err := w.p.repo.AddWorktree(ctx, w.pathFor(name), name, start)
	if err != nil {
		return made, added, err
	}
	made.Name, made.Branch, made.Base, made.Path = name, name, base, added.Root
	_, err = write(ctx, w.p, "workspace new", func(t *txn) (struct{}, error) {
		return struct{}{}, t.recordWorkspace(made, session.Worktree(added.ID), req.Next)
	})
	if err != nil {
		err = errors.Join(err, w.p.repo.DiscardWorktree(ctx, added, name))
	}
	return made, added, err
}

func (t *txn) recordWorkspace(made CreatedWorkspace, id session.Worktree, chosen bool) error {
	t.forgetWorkspace(id) // git reuses the name of a worktree that was removed by hand
	t.Workspaces().Put(id, workspace.Workspace{Worktree: id, Name: made.Name, Branch: made.Branch, Base: made.Base, CreatedAt: t.now})
	if made.Issue == "" {
		return nil
	}
	issue, err := t.issue(string(made.Issue))
	if err == nil {
		err = t.mayKeepFor(&issue, id)
	}
	if chosen && (err != nil || issue.Status != todo.Open) {
		return errIssueTaken
	} else if err != nil {
		return err
	}
	t.keepFor(&issue, id, made.Name)
	t.save(&issue)
	return nil
}

// startingPoint returns the revision to start from and the branch to land on.
func (w Workspaces) startingPoint(ctx context.Context, asked string, plan workspacePlan) (start, branch string, err error) {
	l := plan.layout
	switch local := strings.TrimPrefix(asked, "refs/heads/"); {
	case plan.stackedOn != "":
	case l.repo.BranchExists(ctx, local):
		branch, asked = local, ""
	case l.configured == "" && l.repo.Here.ID == git.MainID:
		branch, err = l.repo.Branch(ctx, l.repo.Here)
	}
	if branch == "" && err == nil {
		var b base
		b, err = l.base(ctx, cmp.Or(plan.stackedOn, w.p.here()))
		branch = b.branch
	}
	if err == nil && asked == "" && !l.repo.BranchExists(ctx, branch) {
		err = fault.New(fault.Git, "there is no commit on %s to start a workspace from", cmp.Or(branch, "any branch")).
			WithHint("make a first commit, or name a starting point with --base")
	}
	return cmp.Or(asked, "refs/heads/"+branch), branch, err
}

// freeName names a branch after an issue, stepping past those that were kept.
func (w Workspaces) freeName(ctx context.Context, issue *todo.Issue) string {
	wanted := workspace.NameFor(string(issue.ID), issue.Title)
	name := wanted
	for n := 2; w.p.repo.BranchExists(ctx, name); n++ {
		name = fmt.Sprintf("%s-%d", wanted, n)
	}
	return name
}

// pathFor puts workspace x of the repository app at app-x. Where the git directory
// is hidden in a folder of worktrees, as app/.bare is, it goes at app/x.
func (w Workspaces) pathFor(name string) string {
	name = strings.ReplaceAll(name, "/", "-")
	home := w.p.repo.MainRoot
	if home == "" {
		parent, gitDir := filepath.Split(w.p.repo.CommonDir)
		if strings.HasPrefix(gitDir, ".") {
			return filepath.Join(parent, name)
		}
		home = strings.TrimSuffix(w.p.repo.CommonDir, ".git")
	}
	return home + "-" + name
}

func (w Workspaces) furnish(ctx context.Context, made *CreatedWorkspace, added git.Worktree, setup string, output io.Writer) error {
	copied, err := w.p.repo.CopyIncluded(ctx, w.p.source(), added)
	if err != nil {
		return err
	}
	made.Copied = append(made.Copied, copied...)
	if err := w.p.agentSettings().CopyHooks(added.Root); err != nil {
		w.p.notify(err.Error())
	}
	if setup == "" {
		return nil
	}
	return w.p.runScript(ctx, scriptRun{key: setupKey, script: setup, dir: added.Root, issue: made.Issue, output: output}, fault.Failed)
}

// source is the worktree whose untracked files a new checkout gets.
func (p *Project) source() git.Worktree {
	if main, ok := p.checkout(session.MainWorktree); ok {
		return main
	}
	return p.repo.Here
}

// takeBack undoes a workspace that could not be furnished.
func (w Workspaces) takeBack(ctx context.Context, made CreatedWorkspace, added git.Worktree, before todo.Claim) error {
	_, err := write(ctx, w.p, "workspace rm", func(t *txn) (struct{}, error) {
		if issue, ok := t.Issues().Get(made.Issue); ok && issue.Claim.Phase == todo.Moved && issue.Claim.Session == before.Session {
			issue.Claim = before
			t.Issues().Put(issue)
		}
		t.forgetWorkspace(session.Worktree(added.ID))
		return struct{}{}, nil
	})
	return errors.Join(err, w.p.repo.DiscardWorktree(ctx, added, made.Branch))
}
