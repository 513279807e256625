package runs

import (
	"cmp"
	"context"
	"io"
	"math"
	"slices"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/issues"
	"github.com/tandem/tandem/coord/internal/submissions"
	"github.com/tandem/tandem/coord/internal/teardown"
	"github.com/tandem/tandem/coord/internal/workspaces"
	"github.com/tandem/tandem/internal/git"
	"github.com/tandem/tandem/internal/rules/attempt"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// Work carries out a worker's attempt: it prepares the workspace, claims the issue, calls agent, and then submits
// the work or keeps it for the next attempt. output receives what workspace.setup prints.
func (r *Run) Work(
	ctx context.Context, a attempt.Attempt, output io.Writer, agent func(attempt.Briefing) attempt.Ending,
) (attempt.Attempt, error) {
	briefing, err := r.prepareWork(ctx, a, output)
	if err != nil {
		return r.concludeWork(ctx, a, endingOf(ctx, err))
	}
	return r.concludeWork(ctx, briefing.Attempt, agent(briefing))
}

// workPlan is what the store says of an issue that is about to get a worker.
type workPlan struct {
	issue todo.Issue
	// earlier is the worker's attempt before this one.
	earlier attempt.Attempt
	// needsBase says that the base is to be merged in first, as when a check or a landing sent the work back.
	needsBase bool
	// hasSetup says that workspace.setup is set.
	hasSetup bool
}

func planWork(t *engine.Txn, a attempt.Attempt) workPlan {
	plan := workPlan{hasSetup: t.Setting(engine.SetupKey) != ""}
	plan.issue, _ = t.Issues().Get(a.Issue)
	history := t.Attempts().Of(a.Issue)[:a.Number-1]
	plan.earlier = history.Last(attempt.Work)
	// If a person has reverted what reached the base unreviewed, the worker has to see that it is gone.
	plan.needsBase = len(history) > 0 && history[len(history)-1].Outcome == attempt.Unreviewed
	if plan.needsBase || !plan.issue.Rework {
		return plan
	}
	for _, entry := range slices.Backward(t.Entries().Of(a.Issue)) {
		if entry.Type == journal.Reviewed {
			byReviewer := entry.Session == plan.issue.Reviewer && entry.At.Equal(plan.issue.ReviewedAt)
			plan.needsBase = !byReviewer
			break
		}
	}
	return plan
}

func (r *Run) prepareWork(ctx context.Context, a attempt.Attempt, output io.Writer) (b attempt.Briefing, err error) {
	plan, err := engine.Read(ctx, r.p, func(t *engine.Txn) (workPlan, error) { return planWork(t, a), nil })
	if err != nil {
		return b, err
	}
	dir, err := r.workspaceFor(ctx, a, plan, output)
	if err != nil {
		return b, err
	}
	worker, err := r.as(ctx, a, dir)
	if err != nil {
		return b, err
	}
	if plan.earlier.Number > 0 {
		worker.Repo.DropIndexLock(worker.Repo.Here, plan.earlier.EndedAt)
	}
	var base string
	if plan.needsBase {
		base, err = r.fetchBase(ctx, worker.CurrentWorktree())
		if err != nil {
			return b, err
		}
	}
	a, err = r.advance(ctx, worker, a, func(t *engine.Txn, issue *todo.Issue, a *attempt.Attempt) error {
		return claim(t, issue, a, base)
	})
	if err != nil {
		return b, err
	}
	if plan.needsBase {
		_, err := workspaces.Sync(ctx, worker, api.SyncRequest{Workspace: string(a.Issue), LeaveConflicts: true})
		if err != nil {
			return b, err
		}
	}
	fromSetup := setupFiles{worker.Repo, worker.Repo.Here}
	if err := fromSetup.putBack(); err != nil {
		return b, err
	}
	// The prompt tells the news. Otherwise the reviewer would hear that the work was done without it.
	news, err := engine.TakeNews(ctx, worker, "", math.MaxInt)
	if err != nil {
		return b, err
	}
	b, err = r.brief(ctx, worker, a)
	if err != nil {
		return b, err
	}
	b.News, b.Earlier = news, plan.earlier
	b.Conflicts, err = worker.Repo.Unresolved(ctx, worker.Repo.Here)
	return b, err
}

// workspaceFor returns the directory that has an issue's work, and makes one if there is none.
func (r *Run) workspaceFor(ctx context.Context, a attempt.Attempt, plan workPlan, output io.Writer) (string, error) {
	killedPreparing := plan.earlier.Stage == attempt.Preparing && plan.earlier.Outcome == attempt.CutOff
	existing, present := r.p.PresentWorktree(engine.WorktreeOf(&plan.issue))
	if present && existing.ID != git.MainID {
		if killedPreparing {
			return existing.Root, workspaces.PrepareAgain(ctx, r.p, existing, a.Issue, output)
		}
		return existing.Root, nil
	}
	worker, err := r.as(ctx, a, r.p.Dir)
	if err != nil {
		return "", err
	}
	if killedPreparing {
		if err := workspaces.DiscardUnrecorded(ctx, worker, &plan.issue); err != nil {
			return "", err
		}
	}
	req := api.NewWorkspace{Issue: string(a.Issue), Output: output}
	if r.p.IsElsewhere(engine.WorktreeOf(&plan.issue)) {
		// The new workspace starts from whatever that clone pushed.
		if err := r.takeFromOtherClone(ctx, a.Issue); err != nil {
			return "", err
		}
	} else if plan.issue.Rework && plan.issue.Submission.Commit != "" {
		// Its workspace was removed, and the rework starts from what was submitted, unless git has dropped that.
		req.Base, _ = r.p.Repo.Resolve(ctx, r.p.Repo.Here, plan.issue.Submission.Commit)
	}
	made, err := workspaces.New(ctx, worker, req)
	if err != nil || !plan.hasSetup {
		return made.Path, err
	}
	worker, err = r.as(ctx, a, made.Path)
	if err != nil {
		return "", err
	}
	return made.Path, setupFiles{worker.Repo, worker.Repo.Here}.record(ctx)
}

// takeFromOtherClone frees an issue from a workspace that a run in another clone made and never started work in.
func (r *Run) takeFromOtherClone(ctx context.Context, id todo.ID) error {
	_, err := engine.Write(ctx, r.p, "workspace unlink", func(t *engine.Txn) (struct{}, error) {
		issue, _ := t.Issues().Get(id)
		if t.Project.IsElsewhere(issue.Workspace) && t.WorkspaceStands(&issue) && !issue.Claim.Held() {
			teardown.Unreserve(t, &issue, "the run that made its workspace has gone")
			t.Save(&issue)
		}
		return struct{}{}, nil
	})
	return err
}

// claim starts the issue as the worker, in the worker's workspace. base is the tip that is about to be merged in,
// if one is.
func claim(t *engine.Txn, issue *todo.Issue, a *attempt.Attempt, base string) error {
	started, err := issues.StartOne(t, issue, api.Start{})
	if err != nil {
		return err
	}
	t.SetFocus(issue.ID)
	a.Stage, a.Worktree = attempt.Working, t.Me.Worktree
	// A new workspace is at the base's tip. In an older one this is no tip, and a conflict is not the worker's fault.
	a.Base = cmp.Or(base, started.Git.Commit)
	now, err := submissions.BaseOf(t, a.Worktree)
	a.BaseTips = tipsOf(now)
	return err
}

// baseTip is the commit that a worktree's base is at.
func baseTip(t *engine.Txn, worktree session.Worktree) (string, error) {
	base, err := submissions.BaseOf(t, worktree)
	return base.Tip, err
}

// workFacts gathers the facts for [attempt.AfterWork].
func workFacts(t *engine.Txn, issue *todo.Issue, a attempt.Attempt) attempt.WorkFacts {
	// A worker that starts a new session keeps its name.
	isWorker := func(id session.ID) bool {
		s, _ := t.Sessions().Get(id)
		return s.Forced == a.Name
	}
	facts := attempt.WorkFacts{Status: issue.Status, Held: isWorker(issue.Claim.Session)}
	for _, entry := range entriesDuring(t, issue, a) {
		switch entry.Type {
		case journal.Released:
			facts.GaveUp = isWorker(entry.Session)
		case journal.Answer:
			if isWorker(entry.Session) {
				facts.Question = ""
			}
		case journal.Question:
			facts.Question = entry.Text
		case journal.Blocker:
			facts.Blocker = entry.Text
		case journal.HandedOff:
			facts.Remaining = entry.Handoff.Remaining
		}
	}
	return facts
}
