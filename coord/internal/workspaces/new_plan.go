package workspaces

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/planning"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/git"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
	"github.com/tandem/tandem/workspace"
)

// workspacePlan is what the store says about a request for a workspace.
type workspacePlan struct {
	layout *engine.Layout
	// issue is the zero Issue if the workspace is for none.
	issue todo.Issue
	// needs are the commits as which the issue's dependencies landed.
	needs []string
	// setup is the workspace.setup command.
	setup string
	// stackedOn is the workspace whose branch was given as the base, if that is for an issue.
	stackedOn session.Worktree
	// carriedOn is the commit that another clone last pushed for the issue, if the workspace is to start from that.
	carriedOn string
	// existing is the workspace that an earlier, identical request made.
	existing workspace.Workspace
}

func planFor(t *engine.Txn, req api.NewWorkspace) (plan workspacePlan, err error) {
	plan.layout = t.Layout()
	switch {
	case req.Next:
		plan.issue, err = nextUnreserved(t, req.Name == "")
	case req.Issue != "":
		plan.issue, err = t.FindIssue(req.Issue)
	}
	if err != nil {
		return plan, err
	}
	for id, record := range plan.layout.Records {
		if repeats(req, &plan.issue, record) && t.Project.RootOf(id) != "" {
			plan.existing = record
			return plan, nil
		}
		isTheBase := req.Base != "" && record.Branch == req.Base && !t.Project.IsElsewhere(id)
		if isTheBase && hasIssue(t, id) {
			plan.stackedOn = id
		}
	}
	plan.setup, err = t.TrustedCommand(engine.SetupKey)
	if err != nil || plan.issue.ID == "" {
		return plan, err
	}
	plan.needs = landedDependencies(t, &plan.issue)
	if err := mayReserveFor(t, &plan.issue, ""); err != nil {
		return plan, err
	}
	if req.Base == "" {
		plan.carriedOn, err = workToCarryOn(t, plan.issue.ID)
	}
	return plan, err
}

// workToCarryOn fetches the commit that another clone last pushed for an issue. It is empty if there is none.
func workToCarryOn(t *engine.Txn, id todo.ID) (string, error) {
	pushed, found := t.WorkFromElsewhere(id)
	if !found {
		return "", nil
	}
	failure, err := t.FetchWork(id, pushed.Worktree, pushed.Commit)
	if failure != nil {
		return "", fault.From(failure).WithHint("try again, or start afresh by naming a branch with --base")
	}
	t.Warn("starting from commit %.7s, which %s pushed for %s", pushed.Commit, t.Project.PlaceOf(pushed.Worktree), id)
	return pushed.Commit, err
}

// repeats reports whether a request asks for a workspace that td has made already.
func repeats(req api.NewWorkspace, issue *todo.Issue, record workspace.Workspace) bool {
	madeByTandem := record.Branch != ""
	reserved := issue.Workspace == record.Worktree
	sameName := record.Name == req.Name || (req.Name == "" && reserved)
	sameIssue := issue.ID == "" || reserved
	return madeByTandem && sameName && sameIssue
}

// hasIssue reports whether a workspace is for an issue. One that is for an epic does
// not count: its branch is a base that the epic's children land on.
func hasIssue(t *engine.Txn, id session.Worktree) bool {
	return slices.ContainsFunc(t.Issues().All(), func(issue todo.Issue) bool {
		return issue.Workspace == id && issue.Type != todo.Epic
	})
}

// nextUnreserved is the best open issue that has no workspace. It passes over one that
// touches the same files as a reserved issue, since only one of the two could start.
// With orLeft, it may also be one that a dead agent left in a workspace.
func nextUnreserved(t *engine.Txn, orLeft bool) (todo.Issue, error) {
	unsettled := t.Issues().Unsettled()
	reserved := t.WorkspaceStands
	var comingLocks []workspace.Lock
	for _, issue := range unsettled {
		if issue.Status == todo.Open && reserved(&issue) {
			comingLocks = append(comingLocks, t.TouchLocks(&issue, "")...)
		}
	}
	clashes := func(wanted workspace.Lock) bool {
		return slices.ContainsFunc(comingLocks, func(other workspace.Lock) bool {
			return wanted.Overlaps(other, t.Project.LetterCase())
		})
	}
	for _, issue := range planning.Ranked(t, unsettled) {
		if orLeft && leftInWorkspace(t, issue) && planning.Available(t, issue) {
			issue.Workspace = issue.Claim.Worktree
			return *issue, nil
		}
		unheld := issue.Status == todo.Open || leftInAnotherClone(t, issue)
		free := unheld && planning.Available(t, issue) && !reserved(issue)
		if free && !slices.ContainsFunc(t.TouchLocks(issue, ""), clashes) {
			return *issue, nil
		}
	}
	return todo.Issue{}, fault.New(fault.NothingReady, "no issue is ready for a new workspace").
		WithHint("see what is under way with: td workspace list")
}

// startingPoint returns the revision to start from and the branch to land on. asked is
// what the user gave as --base, which may be empty.
func startingPoint(
	ctx context.Context, p *engine.Project, asked string, plan workspacePlan,
) (start, base string, err error) {
	local := strings.TrimPrefix(asked, "refs/heads/")
	if plan.stackedOn == "" && p.Repo.BranchExists(ctx, local) {
		return "refs/heads/" + local, local, nil
	}
	base, err = defaultBase(ctx, p, plan)
	if err != nil {
		return "", "", err
	}
	if asked != "" {
		return asked, base, nil
	}
	if plan.carriedOn != "" {
		pushedFrom := plan.layout.Records[engine.WorktreeOf(&plan.issue)]
		return plan.carriedOn, cmp.Or(pushedFrom.Base, base), nil
	}
	if !p.Repo.BranchExists(ctx, base) {
		return "", "", fault.New(fault.Git,
			"there is no commit on %s to start a workspace from", cmp.Or(base, "any branch")).
			WithHint("make a first commit, or name a starting point with --base")
	}
	return "refs/heads/" + base, base, nil
}

// defaultBase is where work lands when --base names no branch to land on. Stacked work
// lands where the work below it does. With no workspace.base set, a workspace that is
// made from the main worktree lands on the branch that is checked out there.
func defaultBase(ctx context.Context, p *engine.Project, plan workspacePlan) (string, error) {
	fromMainWorktree := plan.stackedOn == "" && p.Repo.Here.ID == git.MainID
	if fromMainWorktree && plan.layout.Configured == "" {
		branch, err := p.Repo.Branch(ctx, p.Repo.Here)
		if branch != "" || err != nil {
			return branch, err
		}
	}
	base, err := plan.layout.Base(ctx, cmp.Or(plan.stackedOn, p.CurrentWorktree()))
	return base.Branch, err
}

// freeName names a branch after an issue. If an earlier workspace left a branch of
// that name, it adds a number.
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
