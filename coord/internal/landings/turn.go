package landings

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/checking"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/submissions"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/git"
	"github.com/tandem/tandem/todo"
)

// landingTurn is the time for which this process alone may land.
type landingTurn struct {
	*git.Lander
	p    *engine.Project
	opts api.LandRequest
	// brokenBase is the latest failure of the check on a base alone.
	brokenBase checking.Result
	// fetched has how the latest fetch went, for each base whose upstream has been fetched.
	fetched map[string]error
	// tried has the issues that have had their turn, in this round of landings.
	tried map[todo.ID]bool
	// landLower deals with an issue before another that is stacked on it.
	landLower func(context.Context, todo.Issue)
	// onlyFollows keeps the turn from pushing to a pull request, or opening one.
	onlyFollows bool
	// forgeDown is why gh could not ask the forge, if that has happened in this turn.
	forgeDown error
}

// beginTurn waits for other landings to end. If the last one was killed after it had
// moved its base, it records that landing first.
func beginTurn(ctx context.Context, p *engine.Project, opts api.LandRequest) (*landingTurn, error) {
	if err := p.RequireGit(); err != nil {
		return nil, err
	}
	lander, err := p.Repo.Lander(ctx, p.Notify)
	if err != nil {
		return nil, err
	}
	turn := &landingTurn{Lander: lander, p: p, opts: opts, tried: map[todo.ID]bool{}, fetched: map[string]error{}}
	if move := lander.Finished; move != nil {
		if err := turn.recordKilled(ctx, *move); err != nil {
			return nil, errors.Join(err, turn.Close())
		}
	}
	return turn, nil
}

// maxLandingAttempts bounds how often a landing starts again because someone has
// committed to the base meanwhile.
const maxLandingAttempts = 20

// errStartAgain has a landing planned afresh, as it is when its base has moved.
var errStartAgain = fmt.Errorf("the pull request has changed: %w", git.ErrBranchMoved)

// land lands one issue, after those below it in its stack.
func (turn *landingTurn) land(ctx context.Context, ref string) (api.Landing, error) {
	turn.noteRebase(ctx, ref)
	result, err := turn.landOnce(ctx, ref)
	for range maxLandingAttempts - 1 {
		if !errors.Is(err, git.ErrBranchMoved) {
			break
		}
		result, err = turn.landAgain(ctx, ref, result.Base)
	}
	if errors.Is(err, git.ErrBranchMoved) {
		return api.Landing{}, fault.New(fault.Conflict, "the base of %s kept moving while it was being landed", ref).
			WithHint("land it again")
	}
	return result, err
}

// noteRebase records a clean rebase of an approved issue's branch, for the sake of work
// that is stacked on it and has yet to be submitted. The landing does not depend on it,
// and reports for itself whatever is wrong with the issue or its commits.
func (turn *landingTurn) noteRebase(ctx context.Context, ref string) {
	_, _ = engine.Write(ctx, turn.p, "land", func(t *engine.Txn) (struct{}, error) {
		issue, err := t.FindIssue(ref)
		if err != nil || issue.Landing != todo.AwaitsLanding {
			return struct{}{}, err
		}
		return struct{}{}, submissions.RecordCopiesOnBranch(t, &issue)
	})
}

func (turn *landingTurn) landOnce(ctx context.Context, ref string) (api.Landing, error) {
	job, err := turn.planAfterLowerIssues(ctx, ref)
	if err != nil {
		return api.Landing{}, err
	}
	return turn.attempt(ctx, job)
}

// landAgain follows a race that was lost to a person's commit. It keeps further commits
// off a local base for the moment that the merge takes, unless there is a check: that may
// run for minutes, which is too long to make anyone wait.
func (turn *landingTurn) landAgain(ctx context.Context, ref, base string) (api.Landing, error) {
	pause, err := engine.Read(ctx, turn.p, func(t *engine.Txn) (bool, error) {
		return t.Setting(engine.CheckKey) == "" && !t.LandMode().Remote(), nil
	})
	if err != nil {
		return api.Landing{}, err
	}
	if pause {
		resume, err := turn.PauseCommits(ctx, base)
		if err != nil {
			return api.Landing{}, err
		}
		defer resume()
	}
	return turn.landOnce(ctx, ref)
}

// plan finds the issue that ref names, and what the rule says about landing it now.
// Where it would land on a remote, that is asked of the upstream as the remote has it.
func (turn *landingTurn) plan(ctx context.Context, ref string) (landingJob, error) {
	planNow := func(t *engine.Txn) (landingJob, error) { return planRequest(t, ref, turn.opts.Done) }
	job, err := engine.Read(ctx, turn.p, planNow)
	if err != nil || !job.base.Remote || job.issue.Landing == todo.Landed {
		return job, err
	}
	fetchedNow, err := turn.fetchOnce(ctx, job.base)
	if err != nil && !turn.opts.Done { // --done takes the caller's word, and so needs no network
		return job, err
	}
	if !fetchedNow {
		return job, nil
	}
	return engine.Read(ctx, turn.p, planNow)
}

// planAfterLowerIssues gives the issues that this one would carry their turn first.
func (turn *landingTurn) planAfterLowerIssues(ctx context.Context, ref string) (landingJob, error) {
	for {
		job, err := turn.plan(ctx, ref)
		if err != nil || turn.opts.Done {
			return job, err
		}
		turn.tried[job.issue.ID] = true
		next := slices.IndexFunc(job.carried, func(lower todo.Issue) bool {
			return !turn.tried[lower.ID] && lower.Submission.Commit != job.issue.Submission.Commit
		})
		if next < 0 {
			return job, nil
		}
		lower := job.carried[next]
		turn.tried[lower.ID] = true
		turn.landLower(ctx, lower)
	}
}

// attempt carries out a plan once. It fails with git.ErrBranchMoved if someone has
// committed to the base since the plan was made.
func (turn *landingTurn) attempt(ctx context.Context, job landingJob) (api.Landing, error) {
	issue := &job.issue
	result := api.Landing{
		ID: issue.ID, Landed: true, Base: job.base.Branch, Commit: issue.Submission.Commit, Tip: job.base.Tip,
		How: api.AlreadyMerged, PullRequest: issue.PullRequest,
	}
	switch {
	case job.isRefused() && !turn.opts.Done:
		// Where history is cut off, the base's own old commits look like unreviewed work.
		if err := turn.p.Repo.RequireHistory(ctx, job.base.Tip, result.Commit); err != nil {
			return result, err
		}
		return result, job.refusal
	case issue.Landing == todo.Landed:
		result.Repeated = true
		return result, nil
	case turn.opts.Done:
		result.How = api.MarkedLanded
		return result, markDone(ctx, turn.p, job)
	case job.base.Tip == "":
		return result, fault.New(fault.NotFound, "%s has no branch to land on", issue.ID).
			WithHint("name one with: td config set %s BRANCH", engine.BaseKey)
	case job.mode == engine.LandByPullRequest:
		return turn.propose(ctx, job)
	case turn.onlyFollows: // The mode was changed a moment ago.
		return api.Landing{ID: issue.ID}, nil
	}
	foundIn, err := markIfMerged(ctx, turn.p, job)
	if foundIn != "" || err != nil {
		result.Tip = foundIn
		return result, err
	}
	result.Tip, result.How, err = turn.build(ctx, job)
	if errors.Is(err, errLandedMeanwhile) {
		result.Tip, result.How = job.base.Tip, api.AlreadyMerged
		return result, nil
	}
	if err != nil {
		return result, err
	}
	move := git.Move{Branch: job.base.Branch, From: job.base.Tip, To: result.Tip, Work: result.Commit}
	return result, turn.advance(ctx, job, move)
}
