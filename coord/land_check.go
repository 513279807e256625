package coord

import (
	"context"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/git"
)

// advance checks the merged result and, if the approval still stands, moves the base.
func (turn *landingTurn) advance(ctx context.Context, job landingJob, move git.Move) error {
	stillApproved := func(t *txn) (check string, err error) {
		if now, _ := t.Issues().Get(job.issue.ID); now.Deleted() || !now.Approved() || now.Submission.Commit != move.Work {
			return "", fault.New(fault.Conflict, "%s was reopened or deleted while it was being landed", job.issue.ID)
		}
		return t.script(checkKey)
	}
	check, err := read(ctx, turn.p, stillApproved)
	if err == nil && check != "" {
		if err = turn.check(ctx, job, move, check); err == nil {
			_, err = read(ctx, turn.p, stillApproved)
		}
	}
	if err == nil {
		err = turn.Advance(ctx, move)
	}
	if err != nil {
		return err
	}
	return turn.record(context.WithoutCancel(ctx), move, job.issue.ID)
}

func (turn *landingTurn) check(ctx context.Context, job landingJob, move git.Move, script string) error {
	if err := turn.CanAdvance(ctx, move); err != nil { // sooner than after a long check
		return err
	}
	err := turn.Try(ctx, move.To, func(trial git.Worktree) error {
		if _, err := turn.p.repo.CopyIncluded(ctx, turn.p.source(), trial); err != nil {
			return err
		}
		run := scriptRun{key: checkKey, script: script, dir: trial.Root, issue: job.issue.ID, output: turn.opts.Output}
		return turn.p.runScript(ctx, run, fault.CheckFailed)
	})
	if fault.Is(err, fault.CheckFailed) {
		return turn.sendBack(ctx, job, fault.New(fault.CheckFailed, "with %s merged into %s, %w", job.issue.ID, move.Branch, err))
	}
	return err
}
