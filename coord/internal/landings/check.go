package landings

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/git"
	"github.com/tandem/tandem/internal/sys/disk"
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

// check runs the command on the merged result. A failure sends the issue back only
// if it is the issue's doing: the disk has room, and the base alone passes.
func (turn *landingTurn) check(ctx context.Context, job landingJob, move git.Move, script string) error {
	// Uncommitted work in the way is better heard of now than after a long check.
	if err := turn.CanAdvance(ctx, move); err != nil {
		return err
	}
	merged, err := turn.runCheck(ctx, job, move.To, script)
	if err != nil || merged.failure == nil {
		return err
	}
	id := job.issue.ID
	if merged.diskFull {
		return fault.New(fault.CheckBroken, "the disk filled up while %s was being checked: %w", id, merged.failure).
			WithHint("the approval stands; free some space, then: td land %s", id)
	}
	base, err := turn.checkBase(ctx, job, script)
	if err != nil {
		return err
	}
	if base.failure != nil {
		return fault.New(fault.CheckBroken, "the check fails on %s even without %s: %w", move.Branch, id, base.failure).
			WithHint("the approval stands; mend %s or the command (td config set %s COMMAND), then: td land %s",
				move.Branch, engine.CheckKey, id)
	}
	unfilled := slices.DeleteFunc(merged.emptySubmodules, func(path string) bool {
		return slices.Contains(base.emptySubmodules, path)
	})
	if len(unfilled) > 0 {
		return fault.New(fault.CheckBroken, "%s was checked without the submodule %s, whose commit is in no worktree: %w",
			id, strings.Join(unfilled, ", "), merged.failure).
			WithHint("the approval stands; run `git submodule update --init --recursive` in its workspace, "+
				"then: td land %s", id)
	}
	cause := fault.New(fault.CheckFailed, "with %s merged into %s, %w", id, move.Branch, merged.failure)
	return turn.sendBack(ctx, job, cause)
}

// checkResult is how the command went on one commit.
type checkResult struct {
	commit, script  string
	failure         error // nil if it passed
	diskFull        bool
	emptySubmodules []string
}

// checkBase runs the command on the base alone. A failure is remembered, so that
// `land --all` finds it once and not for every issue. A pass is not, since the network
// or whatever else the command needs may have failed since.
func (turn *landingTurn) checkBase(ctx context.Context, job landingJob, script string) (checkResult, error) {
	if known := turn.brokenBase; known.commit == job.base.Tip && known.script == script {
		return known, nil
	}
	turn.p.Notify(fmt.Sprintf("%s failed with %s merged; trying it on %s alone",
		engine.CheckKey, job.issue.ID, job.base.Branch))
	result, err := turn.runCheck(ctx, job, job.base.Tip, script)
	if err == nil && result.failure != nil {
		turn.brokenBase = result
	}
	return result, err
}

// runCheck runs the command in a temporary checkout. It returns an error only if the
// command could not be run to its end.
func (turn *landingTurn) runCheck(ctx context.Context, job landingJob, commit, script string) (checkResult, error) {
	result := checkResult{commit: commit, script: script}
	err := turn.Try(ctx, commit, func(trial git.Trial) error {
		if _, err := turn.p.Repo.CopyIncluded(ctx, turn.p.CopySource(), trial.Worktree); err != nil {
			return err
		}
		run := engine.CommandRun{
			Key: engine.CheckKey, Script: script, Dir: trial.Root, Issue: job.issue.ID, Output: turn.opts.Output,
		}
		err := turn.p.RunCommand(ctx, run, fault.CheckFailed)
		if !fault.Is(err, fault.CheckFailed) {
			return err
		}
		result.failure, result.emptySubmodules = err, trial.EmptySubmodules
		// The error quotes the command. A command that itself contains "no space left"
		// must not be taken for a full disk, so only what it printed is searched.
		printed := strings.Replace(err.Error(), script, "", 1)
		result.diskFull = disk.RanOutOfSpace(trial.Root, printed)
		return nil
	})
	return result, err
}
