package workspaces

import (
	"context"
	"maps"

	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/submissions"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/git"
	"github.com/tandem/tandem/internal/rules/landing"
	"github.com/tandem/tandem/review"
	"github.com/tandem/tandem/todo"
)

// syncPlan is what one workspace is to take in.
type syncPlan struct {
	checkout engine.Checkout
	issues   []todo.Issue
	// lower is the work that it is stacked on, and has no Tip if there is none.
	lower, base incoming
	// mayRebase is false if more than one issue, or another workspace's base, depends on its commits as they are.
	mayRebase bool
}

// incoming is a branch to be taken in. Its Squashed, if any, is the top of the workspace's commits that the branch has
// in another form: it has squashed, amended or rebased them.
type incoming struct {
	git.Base
	name string
	// rewritten says that those commits will never land, so the workspace has to drop them.
	rewritten bool
}

// planSync reads a workspace afresh, since those below it may just have moved.
func planSync(ctx context.Context, p *engine.Project, stack stacking) (syncPlan, error) {
	layout, err := p.Layout(ctx)
	if err != nil {
		return syncPlan{}, err
	}
	c, err := layout.CheckoutOf(ctx, stack.worktree)
	if err != nil {
		return syncPlan{}, err
	}
	if err := requireAtRest(ctx, p, c); err != nil {
		return syncPlan{}, err
	}
	var lower engine.Checkout
	if w, found := p.PresentWorktree(stack.lower); found && p.Repo.Busy(ctx, w) == "" {
		lower, err = layout.CheckoutOf(ctx, w)
		if err != nil {
			return syncPlan{}, err
		}
	}
	return engine.Read(ctx, p, func(t *engine.Txn) (syncPlan, error) { return planFrom(t, c, lower, stack.isBase) })
}

func requireAtRest(ctx context.Context, p *engine.Project, c engine.Checkout) error {
	if err := c.Present(); err != nil {
		return err
	}
	if command := p.Repo.Busy(ctx, c.Worktree); command != "" {
		return fault.New(fault.Conflict, "a git %s is under way in it", command).
			WithHint("finish or abort that in %s, then: td workspace sync %s", c.Root, c.Name)
	}
	if c.Branch == "" {
		return fault.New(fault.Conflict, "it is on no branch").WithHint("check one out in %s", c.Root)
	}
	if !c.HasOwnBranch() {
		return fault.New(fault.NotFound, "it has no base to catch up with").
			WithHint("name one with: td config set %s BRANCH", engine.BaseKey)
	}
	return nil
}

func planFrom(t *engine.Txn, c, lower engine.Checkout, isBase bool) (syncPlan, error) {
	plan := syncPlan{checkout: c, issues: engine.IssuesIn(c.Key, t.Issues().UnderWay())}
	plan.mayRebase = len(plan.issues) <= 1 && !isBase
	var issue todo.Issue
	if len(plan.issues) > 0 {
		issue = plan.issues[0]
	}
	s, err := submissions.TakeSurvey(t, &issue, c.Key, c.Head)
	if err != nil {
		return plan, err
	}
	base, err := submissions.SquashedBelow(t, s)
	if err != nil {
		return plan, err
	}
	plan.base = incoming{Base: base.Base, name: base.Name()}
	// Work that was amended after this workspace took it has landed in its new form, and the old one never will.
	superseded := landing.Set{}
	for commit, owner := range s.Owners {
		if other, _ := t.Issues().Get(owner); other.Landing == todo.Landed && s.Graph.Has(commit) {
			superseded[commit] = true
		}
	}
	if top := landing.Foundation(s.Graph, c.Head, superseded); top != "" && !s.InBase()[top] {
		plan.base.Squashed, plan.base.rewritten = top, true
	}
	if lower.Head != "" {
		plan.lower, err = lowerWork(t, s, lower)
	}
	return plan, err
}

// lowerWork is what a stacked workspace is to take from the one below it.
func lowerWork(t *engine.Txn, s *submissions.Survey, lower engine.Checkout) (incoming, error) {
	work := incoming{Base: git.Base{Tip: lower.Head}, name: lower.Name}
	issues := engine.IssuesIn(lower.Key, t.Issues().UnderWay())
	theirs := t.Project.Repo.MadeIn(lower.Worktree)
	var latest todo.Issue
	for _, issue := range issues {
		submitted := issue.Status == todo.InReview || issue.Approved()
		if submitted && issue.Submission.At.After(latest.Submission.At) {
			latest = issue
		}
		for commit, owner := range s.Owners {
			if owner == issue.ID {
				theirs = append(theirs, commit)
			}
		}
	}
	// Commits on top of a submission are another issue's, or have yet to be submitted. Either would hold this work up.
	if submitted := latest.Submission; submitted.Commit != "" && submitted.Stale(review.BranchState{Tip: lower.Head}) {
		caughtUp, err := submissions.OnlyCaughtUp(t, &latest, lower.Head)
		if err != nil {
			return work, err
		}
		if !caughtUp {
			work.Tip = submitted.Commit
		}
	}
	taken := landing.Set{}
	for _, commit := range theirs {
		maps.Copy(taken, s.Graph.Reach(commit))
	}
	top := landing.Foundation(s.Graph, s.Commit, taken)
	if top == "" {
		return work, nil
	}
	kept, err := engine.Fact(t, "keeps "+top+lower.Head+work.Tip, func(ctx context.Context) (bool, error) {
		fork, err := t.Project.Repo.ForkPoint(ctx, top, lower.Head, work.Tip)
		return fork == top, err
	})
	if !kept {
		work.Squashed, work.rewritten = top, true
	}
	return work, err
}
