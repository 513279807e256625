package landings

import (
	"context"

	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/git"
)

// advance checks the merged result and, if the approval still stands, moves the base.
func (turn *landingTurn) advance(ctx context.Context, job landingJob, move git.Move) error {
	script, err := turn.scriptIfStillApproved(ctx, job)
	if err != nil {
		return err
	}
	if script != "" {
		if err := turn.canMove(ctx, job.base, move); err != nil {
			return err
		}
		if err := turn.check(ctx, job, move, script); err != nil {
			return err
		}
		if err := turn.confirmAfterCheck(ctx, job.base, job); err != nil {
			return err
		}
	}
	if err := turn.move(ctx, job.base, move); err != nil {
		return err
	}
	if err := turn.record(context.WithoutCancel(ctx), move, job.issue.ID); err != nil {
		return err
	}
	return turn.Recorded()
}

// scriptIfStillApproved returns the land.check command, which may be empty. It fails
// if any work that is being landed has lost its approval.
func (turn *landingTurn) scriptIfStillApproved(ctx context.Context, jobs ...landingJob) (string, error) {
	return engine.Read(ctx, turn.p, func(t *engine.Txn) (string, error) {
		for _, job := range jobs {
			if err := requireStillApproved(t, job); err != nil {
				return "", err
			}
		}
		return t.TrustedCommand(engine.CheckKey)
	})
}

// confirmAfterCheck looks again at what may have changed in the minutes that a check can take.
func (turn *landingTurn) confirmAfterCheck(ctx context.Context, base engine.Base, jobs ...landingJob) error {
	if base.Remote {
		if err := turn.requireUnmoved(ctx, base); err != nil {
			return err
		}
	}
	_, err := turn.scriptIfStillApproved(ctx, jobs...)
	return err
}

// canMove finds what is in a move's way, such as uncommitted work. That is better heard of before a long check.
func (turn *landingTurn) canMove(ctx context.Context, base engine.Base, move git.Move) error {
	if base.Remote {
		return turn.p.Repo.RequireSignature(ctx, move.To)
	}
	return turn.CanAdvance(ctx, move)
}

// move takes the base forward, here or on its remote. It fails with git.ErrBranchMoved if someone else has.
func (turn *landingTurn) move(ctx context.Context, base engine.Base, move git.Move) error {
	if !base.Remote {
		return turn.Advance(ctx, move)
	}
	if err := turn.canMove(ctx, base, move); err != nil {
		return err
	}
	return turn.push(ctx, base, move.To)
}
