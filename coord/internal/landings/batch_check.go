package landings

import (
	"context"
	"fmt"

	"github.com/tandem/tandem/coord/internal/checking"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/rules/landing"
)

// findCulprit checks a whole batch, whose first members have passed together. If that fails, it returns the place of
// the member to blame, and why. A failure that is no member's doing, as on a base that fails too, is an error.
func (turn *landingTurn) findCulprit(
	ctx context.Context, b *batch, passed int, script string,
) (at int, cause *fault.Error, err error) {
	all := len(b.members)
	known, err := checking.HasPassed(ctx, turn.p, b.tipWith(all), script)
	if err != nil || known {
		return 0, nil, err
	}
	failed, err := turn.checkFirst(ctx, b, all, script)
	if err != nil || failed.Failure == nil {
		return 0, nil, err
	}
	latest := failed
	narrowing := landing.Narrowing{Passes: passed, Fails: all}
	for count, more := narrowing.Next(); more && !latest.DiskFull; count, more = narrowing.Next() {
		turn.p.Notify(fmt.Sprintf("%s failed with %d issues merged; trying the first %d",
			engine.CheckKey, narrowing.Fails, count))
		latest, err = turn.checkFirst(ctx, b, count, script)
		if err != nil {
			return 0, nil, err
		}
		narrowing = narrowing.After(count, latest.Failure == nil)
		if latest.Failure != nil {
			failed = latest
		}
	}

	// Blame needs to see a pass without the suspect after the failure with it: the network may have gone in between.
	at = narrowing.Culprit()
	without := checking.Baseline{Branch: b.base.Name(), Commit: b.tipWith(at), Known: turn.brokenBase}
	if latest.Failure == nil {
		without.Known, without.Fresh = latest, true
	}
	cause, err = turn.blame(ctx, failed, without)
	if err == nil && cause.Code == fault.CheckBroken {
		return 0, nil, cause
	}
	return at, cause, err
}

// checkFirst runs the check on a batch's first count members. Its TD_ISSUE is the last of them.
func (turn *landingTurn) checkFirst(ctx context.Context, b *batch, count int, script string) (checking.Result, error) {
	last := b.members[count-1]
	return checking.Run(ctx, turn.p, checking.Job{
		Commit: last.move.To, Script: script, Issue: last.job.issue.ID, Output: turn.opts.Output,
	})
}
