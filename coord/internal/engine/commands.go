package engine

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strings"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/sys/process"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/todo"
)

// TrustedCommand returns a configured shell command, provided that it was set in this clone.
// A store can arrive with a clone, and its commands would then be a stranger's.
func (t *Txn) TrustedCommand(key string) (string, error) {
	script := t.Setting(key)
	if script != "" && !t.Project.Repo.Trusts(key, script) {
		shown := text.Clip(text.Line(script), 200)
		return "", fault.New(fault.Forbidden, "%s was not set in this clone, so it is not run: %s", key, shown).
			WithHint("ask whoever runs this clone to read it, and allow it with: td config accept %s", key)
	}
	return script, nil
}

// CommandRun is one run of a configured command.
type CommandRun struct {
	Key, Script, Dir string
	Issue            todo.ID
	Output           io.Writer
	// Env has further variables, each as "NAME=value".
	Env []string
	// Contained ends whatever the command leaves running.
	Contained bool
}

// RunCommand runs a configured command. If that fails, the error has the given code and the end of its output.
func (p *Project) RunCommand(ctx context.Context, run CommandRun, code fault.Code) error {
	tail := &process.Tail{Limit: 4000}
	output := io.Writer(tail)
	if run.Output != nil {
		output = io.MultiWriter(tail, run.Output)
	}
	spec := process.Spec{
		Script: run.Script, Dir: run.Dir, Env: append(WorkspaceEnv(p, run.Dir, run.Issue), run.Env...), Stdout: output,
	}
	var err error
	if run.Contained {
		err = p.runContained(ctx, spec)
	} else {
		err = process.RunScript(ctx, spec.Script, spec.Dir, spec.Env, spec.Stdout)
	}
	if ctx.Err() != nil {
		// An interrupted check must not count as a failed one, so this has another code.
		return fault.New(fault.Failed, "%s was interrupted, and nothing changed: %w", run.Key, ctx.Err())
	}
	if err == nil {
		return nil
	}
	printed := strings.TrimSpace(strings.ToValidUTF8(tail.String(), ""))
	return fault.New(code, "%s failed (%w): %s\n%s", run.Key, err, run.Script, cmp.Or(printed, "(no output)"))
}

// WorkspaceEnv is the environment for a command that is to work in a workspace: the
// caller's, with TD_ISSUE and TD_MAIN_WORKTREE, and without the variables that
// would point td or git at another directory.
func WorkspaceEnv(p *Project, path string, issue todo.ID) []string {
	if p.Repo == nil {
		return slices.Clone(p.Options.Env)
	}
	env := slices.DeleteFunc(p.Repo.Env(), func(entry string) bool { return strings.HasPrefix(entry, "TD_WORK_DIR=") })
	return append(env, "PWD="+path, "TD_ISSUE="+string(issue), "TD_MAIN_WORKTREE="+p.CopySource().Root)
}

// runContained first ends what is left of earlier scripts whose td was killed, as by an agent's time limit.
func (p *Project) runContained(ctx context.Context, spec process.Spec) error {
	if _, err := process.EndOrphans(p.Repo.CommonDir); err != nil {
		p.Notify("a check that was killed has left something running: " + err.Error())
	}
	return process.RunContained(ctx, p.Repo.CommonDir, spec)
}
