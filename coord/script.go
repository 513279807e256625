package coord

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strings"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/shell"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/review"
	"github.com/tandem/tandem/todo"
)

// The settings that are shell commands.
const (
	setupKey = "workspace.setup"
	checkKey = "land.check"
)

// acceptCommand checks a new value for a setting that holds a command, and records in the git
// directory that it was set here. A store can come with a clone, settings and all, and that directory cannot.
func (t *txn) acceptCommand(key, command string) (string, error) {
	command = strings.TrimSpace(command)
	if command != "" {
		if err := t.p.needsGit(); err != nil {
			return "", err
		}
	}
	unchanged := command == t.setting(key) && (command == "" || t.p.repo.Trusts(key, command))
	if unchanged {
		return command, nil
	}
	if err := t.refuseImplementer(key); err != nil {
		return "", err
	}
	if command == "" {
		return "", nil
	}
	return fact(t, "trust "+key, func(context.Context) (string, error) { return command, t.p.repo.Trust(key, command) })
}

// refuseImplementer keeps an agent from changing the commands that its own work is yet to be judged by.
func (t *txn) refuseImplementer(key string) error {
	me := review.PartyOf(t.me)
	for _, issue := range t.Issues().Unsettled() {
		if me.IsWorkerOn(issue.Implementers) {
			return fault.New(fault.Forbidden, "you may not change %s while your work on %s has yet to land", key, issue.ID).
				WithHint("ask whoever runs this project")
		}
	}
	return nil
}

func acceptBase(t *txn, branch string) (string, error) {
	if branch = strings.TrimSpace(branch); branch == "" {
		return "", nil
	}
	if err := t.p.needsGit(); err != nil {
		return "", err
	}
	return fact(t, "accept base", func(ctx context.Context) (string, error) {
		if !t.p.repo.BranchExists(ctx, branch) {
			return "", fault.New(fault.InvalidInput, "there is no local branch %q", text.Clip(branch, 60))
		}
		return branch, nil
	})
}

// script returns a configured command, provided that it was set in this repository.
func (t *txn) script(key string) (string, error) {
	script := t.setting(key)
	if script != "" && !t.p.repo.Trusts(key, script) {
		return "", fault.New(fault.Forbidden, "%s was not set in this clone, so it is not run: %s", key, text.Clip(text.Line(script), 200)).
			WithHint("ask whoever runs this project to set it here, or to drop it with: td config unset %s", key)
	}
	return script, nil
}

// scriptRun is one run of a configured command.
type scriptRun struct {
	key, script, dir string
	issue            todo.ID
	output           io.Writer
}

// runScript fails with the code given, and with the end of what the command printed.
func (p *Project) runScript(ctx context.Context, run scriptRun, code fault.Code) error {
	tail := &shell.Tail{Limit: 4000}
	output := io.Writer(tail)
	if run.output != nil {
		output = io.MultiWriter(tail, run.output)
	}
	err := shell.Run(ctx, run.script, run.dir, p.Workspaces().Env(run.dir, run.issue), output)
	switch {
	case ctx.Err() != nil: // which says nothing of the work
		return fault.New(fault.Failed, "%s was interrupted, and nothing changed: %w", run.key, ctx.Err())
	case err == nil:
		return nil
	}
	printed := strings.TrimSpace(strings.ToValidUTF8(tail.String(), ""))
	return fault.New(code, "%s failed (%w): %s\n%s", run.key, err, run.script, cmp.Or(printed, "(no output)"))
}

// Env is the environment for a command that is to work in a workspace: the
// caller's, with TD_ISSUE and TD_MAIN_WORKTREE, and without the variables that
// would point td or git at another directory.
func (w Workspaces) Env(path string, issue todo.ID) []string {
	if w.p.repo == nil {
		return slices.Clone(w.p.opts.Env)
	}
	env := slices.DeleteFunc(w.p.repo.Env(), func(entry string) bool { return strings.HasPrefix(entry, "TD_WORK_DIR=") })
	return append(env, "PWD="+path, "TD_ISSUE="+string(issue), "TD_MAIN_WORKTREE="+w.p.source().Root)
}
