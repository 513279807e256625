package landings

import (
	"context"
	"errors"
	"slices"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/git"
	"github.com/tandem/tandem/todo"
)

// A batch is the commits that landing some issues one by one would make, built before any of them lands. Each
// issue is put to the rule as if those before it had landed, so a batch lands nothing that they could not.
//
// It takes only the plain case: an issue that may land, and merges cleanly. Whatever else is the matter with
// an issue or with the batch, landing them one at a time afterwards finds it, and says so in the usual words.
type batch struct {
	// base is where the base was before the batch.
	base    engine.Base
	members []member
	// culprits failed the check. They return to their implementers only once the work
	// that they failed with has landed, so a push that fails costs them no approval.
	culprits []culprit
}

// member is one issue of a batch, and the commit that has it and all those before it.
type member struct {
	job  landingJob
	move git.Move
	how  api.LandMethod
}

type culprit struct {
	job   landingJob
	cause *fault.Error
}

// tipWith is the commit that has the batch's first count issues.
func (b *batch) tipWith(count int) string {
	if count == 0 {
		return b.base.Tip
	}
	return b.members[count-1].move.To
}

// move is the one move that lands the whole batch.
func (b *batch) move() git.Move {
	return git.Move{Branch: b.base.Branch, From: b.base.Tip, To: b.tipWith(len(b.members))}
}

func (b *batch) jobs() []landingJob {
	var jobs []landingJob
	for _, m := range b.members {
		jobs = append(jobs, m.job)
	}
	return jobs
}

// has reports whether an issue is a member or a culprit.
func (b *batch) has(id todo.ID) bool {
	return slices.ContainsFunc(b.members, func(m member) bool { return m.job.issue.ID == id }) ||
		slices.ContainsFunc(b.culprits, func(c culprit) bool { return c.job.issue.ID == id })
}

// landBatches lands what it can of the waiting issues, in a batch for each base. It returns the others.
func (turn *landingTurn) landBatches(ctx context.Context, waiting []todo.Issue) ([]api.Landing, []todo.Issue) {
	var landings []api.Landing
	for _, issue := range waiting {
		turn.noteRebase(ctx, string(issue.ID))
	}
	for len(waiting) > 1 {
		settled := turn.landBatch(ctx, waiting)
		if len(settled) == 0 {
			break
		}
		landings = append(landings, settled...)
		waiting = slices.DeleteFunc(slices.Clone(waiting), func(issue todo.Issue) bool {
			return slices.ContainsFunc(settled, func(landing api.Landing) bool { return landing.ID == issue.ID })
		})
	}
	return landings, waiting
}

// landBatch returns the outcomes of the issues that one batch has settled, which may be none.
func (turn *landingTurn) landBatch(ctx context.Context, waiting []todo.Issue) []api.Landing {
	for range maxLandingAttempts {
		var b batch
		err := turn.prepareBatch(ctx, &b, waiting)
		if err == nil && len(b.members) > 0 {
			err = turn.move(ctx, b.base, b.move())
		}
		switch {
		case err == nil:
			return turn.recordBatch(context.WithoutCancel(ctx), &b)
		case fault.Is(err, fault.OutcomeUnknown):
			return b.failures(err)
		case !errors.Is(err, git.ErrBranchMoved):
			return nil
		}
	}
	return nil
}

// prepareBatch fills a batch, and takes out culprits until it passes the check.
func (turn *landingTurn) prepareBatch(ctx context.Context, b *batch, waiting []todo.Issue) error {
	turn.fill(ctx, b, waiting)
	script, err := turn.scriptIfStillApproved(ctx, b.jobs()...)
	if err != nil || script == "" || len(b.members) == 0 {
		return err
	}
	if err := turn.canMove(ctx, b.base, b.move()); err != nil {
		return err
	}
	for passed := 0; passed < len(b.members); {
		at, cause, err := turn.findCulprit(ctx, b, passed, script)
		if err != nil {
			return err
		}
		if cause == nil {
			break
		}
		b.culprits = append(b.culprits, culprit{job: b.members[at].job, cause: cause})
		b.members, passed = b.members[:at], at
		turn.fill(ctx, b, waiting)
	}
	return turn.confirmAfterCheck(ctx, b.base, b.jobs()...)
}

// fill adds every issue that can join. One that joins may be what an earlier one is stacked on, or depends on.
func (turn *landingTurn) fill(ctx context.Context, b *batch, waiting []todo.Issue) {
	for grew := true; grew; {
		grew = false
		for _, issue := range waiting {
			if !b.has(issue.ID) && turn.join(ctx, b, issue.ID) {
				grew = true
			}
		}
	}
}

// join merges an issue onto the end of a batch, and reports whether it could.
func (turn *landingTurn) join(ctx context.Context, b *batch, id todo.ID) bool {
	job, err := turn.planAfter(ctx, b, id)
	if err != nil || !b.admits(job) {
		return false
	}
	built, err := turn.merge(ctx, job)
	if err != nil || len(built.conflicts) > 0 || built.empty {
		return false
	}
	// The merge is not empty, so the base lacks the work now. It may have had it once, and its upstream may have it.
	commit := job.issue.Submission.Commit
	earlier, err := turn.p.Repo.TakenEarlier(ctx, job.base.Base, commit)
	if err != nil || earlier != "" {
		return false
	}
	upstream, err := takenUpstream(ctx, turn.p, job)
	if err != nil || upstream != "" {
		return false
	}
	if len(b.members)+len(b.culprits) == 0 {
		b.base = job.base
	}
	move := git.Move{Branch: job.base.Branch, From: job.base.Tip, To: built.tip, Work: commit}
	b.members = append(b.members, member{job: job, move: move, how: built.how})
	return true
}

// admits reports whether a job lands by itself, and on the batch's base.
func (b *batch) admits(job landingJob) bool {
	mayLand := job.issue.Landing == todo.AwaitsLanding && job.refusal == nil && job.base.Tip != ""
	sameBase := b.base.Branch == "" || b.base.Branch == job.base.Branch
	return mayLand && sameBase && len(job.carried) == 0 && job.mode != engine.LandByPullRequest
}

// planAfter asks the rule about an issue as if a batch had landed. What it pretends is dropped with the read.
func (turn *landingTurn) planAfter(ctx context.Context, b *batch, id todo.ID) (landingJob, error) {
	if b.base.Branch == "" {
		return turn.plan(ctx, string(id))
	}
	return engine.Peek(ctx, turn.p, func(t *engine.Txn) (landingJob, error) {
		t.AssumeBase(b.base.Branch, b.tipWith(len(b.members)))
		for _, m := range b.members {
			issue := m.job.issue
			if err := noteArrival(t, &issue, arrival{as: m.move.To, before: m.move.From}); err != nil {
				return landingJob{}, err
			}
			t.Issues().Put(issue)
		}
		issue, err := t.FindIssue(string(id))
		if err != nil || issue.Landing != todo.AwaitsLanding {
			return landingJob{}, err
		}
		return planLanding(t, issue)
	})
}

// recordBatch stores that a batch has landed, and returns its culprits to their implementers.
func (turn *landingTurn) recordBatch(ctx context.Context, b *batch) []api.Landing {
	var landings []api.Landing
	recorded := true
	for _, m := range b.members {
		landing := api.Landing{
			ID: m.job.issue.ID, Landed: true, Base: m.move.Branch, Commit: m.move.Work, Tip: m.move.To, How: m.how,
		}
		if err := turn.record(ctx, m.move, landing.ID); err != nil {
			landing, recorded = notLanded(m.job.issue, err), false
		}
		landings = append(landings, landing)
	}
	if recorded {
		_ = turn.Recorded() // a note that stays only has the next landing look for this one
	}
	for _, c := range b.culprits {
		landings = append(landings, notLanded(c.job.issue, turn.sendBack(ctx, c.job, c.cause)))
	}
	return landings
}

// failures gives every member the same outcome.
func (b *batch) failures(err error) []api.Landing {
	var landings []api.Landing
	for _, m := range b.members {
		landings = append(landings, notLanded(m.job.issue, err))
	}
	return landings
}
