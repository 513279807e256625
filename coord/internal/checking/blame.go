package checking

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/fault"
)

// Baseline is what a failure is compared with: the base without the work.
type Baseline struct {
	Branch, Commit string
	// Known is an earlier run on a base. If it is a failure of the same commit and script, it is not run again. A pass
	// is, since the network or whatever else the script needs may have failed since.
	Known Result
	// Fresh says that Known came after the failure, so that a pass need not be run again either.
	Fresh bool
}

// Blamed says whose doing a failure is.
type Blamed struct {
	// Cause has the code check_failed if it is the work's doing, and otherwise check_broken. Its hint, if any, says
	// how to mend the check.
	Cause *fault.Error
	// Base is the run on the base alone, if there was one.
	Base Result
}

// Blame finds out why a merge failed. It is the work's doing only if the disk had room, the work's submodules could
// be checked out, and the base alone passes.
func Blame(ctx context.Context, p *engine.Project, merged Result, without Baseline) (Blamed, error) {
	id := merged.Issue
	if merged.DiskFull {
		cause := fault.New(fault.CheckBroken, "the disk filled up while %s was being checked: %w", id, merged.Failure)
		return Blamed{Cause: cause.WithHint("free some space")}, nil
	}
	base, err := runOnBase(ctx, p, merged.Job, without)
	if err != nil {
		return Blamed{}, err
	}
	unfilled := slices.DeleteFunc(slices.Clone(merged.EmptySubmodules), func(path string) bool {
		return slices.Contains(base.EmptySubmodules, path)
	})
	cause := fault.New(fault.CheckFailed, "with %s merged into %s, %w", id, without.Branch, merged.Failure)
	if base.Failure != nil {
		cause = fault.New(fault.CheckBroken, "the check fails on %s even without %s: %w", without.Branch, id, base.Failure).
			WithHint("mend %s or the command (td config set %s COMMAND)", without.Branch, engine.CheckKey)
	} else if len(unfilled) > 0 {
		cause = fault.New(fault.CheckBroken, "%s was checked without the submodule %s, whose commit is in no worktree: %w",
			id, strings.Join(unfilled, ", "), merged.Failure).
			WithHint("run `git submodule update --init --recursive` in its workspace")
	}
	return Blamed{Cause: cause, Base: base}, nil
}

func runOnBase(ctx context.Context, p *engine.Project, job Job, base Baseline) (Result, error) {
	known := base.Known
	sameRun := known.Commit == base.Commit && known.Script == job.Script
	if sameRun && (known.Failure != nil || base.Fresh) {
		return known, nil //nolint:nilerr // that the base fails is the answer, and no error
	}
	if base.Commit == "" {
		return Result{}, nil // the work is all the history that there is
	}
	p.Notify(fmt.Sprintf("%s failed with %s merged; trying it on %s alone", engine.CheckKey, job.Issue, base.Branch))
	job.Commit = base.Commit
	return Run(ctx, p, job)
}
