package landings

import (
	"context"

	"github.com/tandem/tandem/coord/internal/checking"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/git"
)

// check runs the command on the merged result, unless that tree has passed it. A failure
// sends the issue back only if it is the issue's doing.
func (turn *landingTurn) check(ctx context.Context, job landingJob, move git.Move, script string) error {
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
	baseline := checking.Baseline{Branch: job.base.Name(), Commit: job.base.Tip, Known: turn.brokenBase}
	cause, err := turn.blame(ctx, merged, baseline)
	if err != nil {
		return err
	}
	if cause.Code == fault.CheckBroken {
		return cause.WithHint("the approval stands; %s, then: td land %s", cause.Hint, id)
	}
	return turn.sendBack(ctx, job, cause)
}

// blame says whose doing a failure is. It remembers a base that fails, so
// that `land --all` finds that out once and not for every issue.
func (turn *landingTurn) blame(
	ctx context.Context, merged checking.Result, without checking.Baseline,
) (*fault.Error, error) {
	blamed, err := checking.Blame(ctx, turn.p, merged, without)
	if blamed.Base.Failure != nil {
		turn.brokenBase = blamed.Base
	}
	return blamed.Cause, err
}
