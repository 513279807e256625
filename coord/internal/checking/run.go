package checking

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/git"
	"github.com/tandem/tandem/internal/sys/disk"
	"github.com/tandem/tandem/internal/sys/port"
	"github.com/tandem/tandem/todo"
)

// Job is one run of land.check.
type Job struct {
	// Commit is what to check out.
	Commit string
	// Script must come from [engine.Txn.TrustedCommand].
	Script string
	// Issue is given to the script as TD_ISSUE.
	Issue  todo.ID
	Output io.Writer
}

// Result is how a job went.
type Result struct {
	Job
	// Failure is nil if the script passed.
	Failure         error
	DiskFull        bool
	EmptySubmodules []string
}

// Run runs the script in a temporary checkout, with a TD_PORT of its own, and records nothing. It returns an error
// only if the script could not be run to its end. Either way, the checkout and the script's processes are gone.
func Run(ctx context.Context, p *engine.Project, job Job) (Result, error) {
	result := Result{Job: job}
	err := p.Repo.Try(ctx, job.Commit, func(trial git.Trial) error {
		if _, err := p.Repo.CopyIncluded(ctx, p.CopySource(), trial.Worktree); err != nil {
			return err
		}
		err := runIn(ctx, p, trial.Root, job)
		if !fault.Is(err, fault.CheckFailed) {
			return err
		}
		// The checkout is about to go, and a path inside it is of more use as one in the repository.
		message := strings.ReplaceAll(err.Error(), trial.Root+string(filepath.Separator), "")
		message = strings.ReplaceAll(message, trial.Root, ".")
		result.Failure, result.EmptySubmodules = fault.New(fault.CheckFailed, "%s", message), trial.EmptySubmodules
		// The error quotes the command. A command that itself contains "no space left"
		// must not be taken for a full disk, so only what it printed is searched.
		printed := strings.Replace(message, job.Script, "", 1)
		result.DiskFull = disk.RanOutOfSpace(trial.Root, printed)
		return nil
	})
	if err != nil && ctx.Err() != nil {
		return result, fault.New(fault.Failed, "%s was interrupted, and nothing changed: %w", engine.CheckKey, ctx.Err())
	}
	return result, err
}

func runIn(ctx context.Context, p *engine.Project, dir string, job Job) error {
	run := engine.CommandRun{
		Key: engine.CheckKey, Script: job.Script, Dir: dir, Issue: job.Issue, Output: job.Output, Contained: true,
	}
	reserved, err := port.Reserve(p.Repo.CommonDir)
	if err != nil {
		// A sandbox may forbid sockets, and most checks need none.
		p.Notify(fmt.Sprintf("%s runs without a TD_PORT: %s", engine.CheckKey, err))
		run.Env = []string{"TD_PORT="}
	} else {
		defer reserved.Release()
		run.Env = []string{fmt.Sprint("TD_PORT=", reserved.Number)}
	}
	return p.RunCommand(ctx, run, fault.CheckFailed)
}

// HasPassed reports whether a commit's tree is on record as having passed a script.
func HasPassed(ctx context.Context, p *engine.Project, commit, script string) (bool, error) {
	tree, err := p.Repo.TreeOf(ctx, commit)
	if err != nil {
		return false, err
	}
	return engine.Read(ctx, p, func(t *engine.Txn) (bool, error) {
		result, _ := t.Checks().Of(tree, script)
		return result.Passed, nil
	})
}
