package landings

import (
	"context"

	"github.com/tandem/tandem/coord/internal/checking"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/git"
)

// advance checks the merged result and, if the approval still stands, moves the base.
func (turn *landingTurn) advance(ctx context.Context, job landingJob, move git.Move) error {
	script, err := turn.scriptIfStillApproved(ctx, job)
	if err != nil {
		return err
	}
	if script != "" {
		if err := turn.check(ctx, job, move, script); err != nil {
			return err
		}
		// A check can take minutes, in which the issue may have been reopened.
		if _, err := turn.scriptIfStillApproved(ctx, job); err != nil {
			return err
		}
	}
	if err := turn.Advance(ctx, move); err != nil {
		return err
	}
	return turn.record(context.WithoutCancel(ctx), move, job.issue.ID)
}

// scriptIfStillApproved returns the land.check command, which may be empty. It fails
// if any work that is being landed has lost its approval.
func (turn *landingTurn) scriptIfStillApproved(ctx context.Context, job landingJob) (string, error) {
	return engine.Read(ctx, turn.p, func(t *engine.Txn) (string, error) {
		if err := requireStillApproved(t, job); err != nil {
			return "", err
		}
		return t.TrustedCommand(engine.CheckKey)
	})
}

// check runs the command on the merged result, unless that tree has passed it. A failure
// sends the issue back only if it is the issue's doing.
func (turn *landingTurn) check(ctx context.Context, job landingJob, move git.Move, script string) error {
	// Uncommitted work in the way is better heard of now than after a long check.
	if err := turn.CanAdvance(ctx, move); err != nil {
		return err
	}
	passed, err := checking.HasPassed(ctx, turn.p, move.To, script)
	if err != nil || passed {
		return err
	}
	id := job.issue.ID
	merged, err := checking.Run(ctx, turn.p, checking.Job{
		Commit: move.To, Script: script, Issue: id, Output: turn.opts.Output,
	})
	if err != nil || merged.Failure == nil {
		return err
	}
	// The last run on the base is passed on, so that `land --all` finds a broken one once and not for every issue.
	baseline := checking.Baseline{Branch: move.Branch, Commit: job.base.Tip, Known: turn.brokenBase}
	blamed, err := checking.Blame(ctx, turn.p, merged, baseline)
	if err != nil {
		return err
	}
	if blamed.Base.Failure != nil {
		turn.brokenBase = blamed.Base
	}
	if blamed.Cause.Code == fault.CheckBroken {
		return blamed.Cause.WithHint("the approval stands; %s, then: td land %s", blamed.Cause.Hint, id)
	}
	return turn.sendBack(ctx, job, blamed.Cause)
}

// checkResult is how the command went on one commit.
type checkResult = checking.Result
