package landings

import (
	"context"
	"errors"
	"slices"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/submissions"
	"github.com/tandem/tandem/coord/internal/teardown"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/git"
	"github.com/tandem/tandem/internal/rules/landing"
	"github.com/tandem/tandem/todo"
)

// landingTurn is the time for which this process alone may land.
type landingTurn struct {
	*git.Lander
	p    *engine.Project
	opts api.LandRequest
	// brokenBase is the latest failure of the check on a base alone.
	brokenBase checkResult
	// tried has the issues that have had their turn, in this round of landings.
	tried map[todo.ID]bool
	// landLower deals with an issue before another that is stacked on it.
	landLower func(context.Context, todo.Issue)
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
	turn := &landingTurn{Lander: lander, p: p, opts: opts, tried: map[todo.ID]bool{}}
	if move := lander.Finished; move != nil {
		if err := turn.record(ctx, *move, ""); err != nil {
			return nil, errors.Join(err, turn.Close())
		}
	}
	return turn, nil
}

// landingJob is an approved issue, and all that the store and the rule say of its landing.
type landingJob struct {
	issue todo.Issue
	// base knows which of the issue's commits it has by a squash.
	base     engine.Base
	upstream git.Upstream
	// baseAtSubmission is the commit that the base was at when the work was submitted, if that is on record.
	baseAtSubmission string
	// carried are the other issues that wait to land, and that would land with this one.
	carried []todo.Issue
	// refusal is why the rule does not let it land, or nil.
	refusal error
}

// planLanding asks the rule about an issue's submission.
func planLanding(t *engine.Txn, issue todo.Issue) (landingJob, error) {
	job := landingJob{issue: issue}
	commit := issue.Submission.Commit
	exists, err := engine.Fact(t, "exists "+commit, func(ctx context.Context) (bool, error) {
		return t.Project.Repo.HasCommit(ctx, commit)
	})
	if err != nil {
		return job, err
	}
	if !exists {
		job.refusal = fault.New(fault.NotFound, "the approved commit %.7s of %s is not in this repository", commit, issue.ID).
			WithHint("fetch it; or td reopen %s and submit it again; or if it was merged: td land %s --done", issue.ID, issue.ID)
		job.base, err = submissions.BaseOf(t, issue.Submission.Worktree)
		return job, err
	}
	s, err := submissions.TakeSurvey(t, &issue, issue.Submission.Worktree, commit)
	if err != nil {
		return job, err
	}
	job.upstream = s.Upstream
	records := t.Issues().Submissions(issue.ID)
	if present := submissions.PresentRecord(&issue, records); present >= 0 {
		job.baseAtSubmission = records[present].BaseAt
	}
	job.base, err = submissions.SquashedBelow(t, s)
	if err != nil {
		return job, err
	}
	decision := landing.Decide(s.Facts)
	job.refusal = refuseLanding(t, s, decision)
	for _, other := range t.LoadIssues(decision.Carried) {
		if other.Landing == todo.AwaitsLanding {
			job.carried = append(job.carried, other)
		}
	}
	slices.SortStableFunc(job.carried, engine.BySubmissionTime)
	return job, nil
}

// requireStillApproved refuses a landing if its issue, or one that it carries, has
// lost its approval since the landing was planned.
func requireStillApproved(t *engine.Txn, job landingJob) error {
	for _, planned := range append([]todo.Issue{job.issue}, job.carried...) {
		issue, _ := t.Issues().Get(planned.ID)
		if !submissions.ApprovedToLand(&issue) || issue.Submission.Commit != planned.Submission.Commit {
			return fault.New(fault.Conflict, "%s was reopened or deleted while it was being landed", issue.ID)
		}
	}
	return nil
}

// maxLandingAttempts bounds how often a landing starts again because someone has
// committed to the base meanwhile.
const maxLandingAttempts = 20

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
// off the base for the moment that the merge takes, unless there is a check: that may
// run for minutes, which is too long to make anyone wait.
func (turn *landingTurn) landAgain(ctx context.Context, ref, base string) (api.Landing, error) {
	check, err := engine.Read(ctx, turn.p, func(t *engine.Txn) (string, error) { return t.Setting(engine.CheckKey), nil })
	if err != nil {
		return api.Landing{}, err
	}
	if check == "" {
		resume, err := turn.PauseCommits(ctx, base)
		if err != nil {
			return api.Landing{}, err
		}
		defer resume()
	}
	return turn.landOnce(ctx, ref)
}

// plan finds the issue that ref names, and what the rule says about landing it now.
func (turn *landingTurn) plan(ctx context.Context, ref string) (landingJob, error) {
	return engine.Read(ctx, turn.p, func(t *engine.Txn) (landingJob, error) {
		issue, err := t.FindIssue(ref)
		if err != nil {
			return landingJob{}, err
		}
		if issue.Landing == todo.Landed {
			return planRepeat(t, issue, turn.opts.Done)
		}
		// A failed landing takes the approval away, but --done may still settle it.
		settlesReturned := turn.opts.Done && returnedByLanding(t, &issue)
		if !settlesReturned {
			if err := requireApproved(&issue); err != nil {
				return landingJob{}, err
			}
		}
		return planLanding(t, issue)
	})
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

func requireApproved(issue *todo.Issue) error {
	switch {
	case issue.Status == todo.InReview:
		return fault.New(fault.ReviewRequired, "%s is not approved yet", issue.ID).
			WithHint("wait for its verdict with: td wait %s", issue.ID)
	case issue.Status != todo.Closed:
		return fault.New(fault.ReviewRequired, "%s is %s, and only approved work lands", issue.ID, issue.Status).
			WithHint("its implementer submits it with: td review %s", issue.ID)
	case !issue.Approved() || issue.Submission.Commit == "":
		return fault.New(fault.WrongStatus, "%s was closed with no approved commit, so there is nothing to land", issue.ID)
	}
	return nil
}

// attempt carries out a plan once. It fails with git.ErrBranchMoved if someone has
// committed to the base since the plan was made.
func (turn *landingTurn) attempt(ctx context.Context, job landingJob) (api.Landing, error) {
	issue := &job.issue
	result := api.Landing{
		ID: issue.ID, Landed: true, Base: job.base.Branch, Commit: issue.Submission.Commit, Tip: job.base.Tip,
		How: api.AlreadyMerged,
	}
	switch {
	case job.refusal != nil && !turn.opts.Done:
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
	}
	found, err := markIfMerged(ctx, turn.p, job)
	if found || err != nil {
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

// tidy removes the landed issues' workspaces, if that was asked for and loses
// nothing. One that several issues share is reported with the last of them.
func (turn *landingTurn) tidy(ctx context.Context, landings ...api.Landing) []api.Landing {
	seen := map[string]bool{}
	for i, result := range slices.Backward(landings) {
		if !turn.opts.Remove || !result.Landed {
			continue
		}
		s, err := engine.FindCheckout(ctx, turn.p, string(result.ID))
		if err == nil && s.HasOwnBranch() && !seen[s.ID] {
			seen[s.ID] = true
			landings[i].Workspace = new(teardown.Retire(ctx, turn.p, s, false))
		}
	}
	return landings
}
