package git

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/sys/environ"
	"github.com/tandem/tandem/internal/sys/process"
)

// command is a place and an environment in which to run git.
type command struct {
	dir     string
	env     []string
	options []string // git's own, which go before the subcommand
	stdin   string
	prepare func(*exec.Cmd)
}

// at runs git in dir. Optional locks are off, so that looking at a worktree
// never takes its index.lock or rewrites its index.
func (r *Repo) at(dir string) command {
	return command{dir: dir, env: r.env}.with("GIT_OPTIONAL_LOCKS=0", "GIT_TERMINAL_PROMPT=0")
}

// in runs git in a worktree, or for one without files, in its git directory.
func (r *Repo) in(w Worktree) command {
	if w.Root == "" || w.Missing {
		gitDir := cmp.Or(w.GitDir, r.CommonDir)
		return r.at(gitDir).with("GIT_DIR=" + gitDir)
	}
	return r.at(w.Root)
}

// shared runs git on what all worktrees share: objects and branches.
func (r *Repo) shared() command { return r.in(Worktree{}) }

// with adds variables, each given as "NAME=value".
func (c command) with(env ...string) command {
	c.env = slices.Concat(c.env, env)
	return c
}

// configured overrides settings, each given as "key=value".
func (c command) configured(settings ...string) command {
	for _, setting := range settings {
		c.options = append(slices.Clip(c.options), "-c", setting)
	}
	return c
}

// readingPaths feeds git a list of paths that are not patterns.
func (c command) readingPaths(paths []string) command {
	return c.with("GIT_LITERAL_PATHSPECS=1").reading(strings.Join(paths, "\x00"))
}

// reading gives git its standard input.
func (c command) reading(stdin string) command {
	c.stdin = stdin
	return c
}

// output returns what git printed, also when it failed.
func (c command) output(ctx context.Context, args ...string) (string, error) {
	var stdout, stderr bytes.Buffer
	if runtime.GOOS == "windows" && ctx.Err() == nil {
		// Windows has no interrupt to send, and a git that is killed leaves its lock
		// files behind. So it runs to its end, or until the console's Ctrl-C reaches it.
		ctx = context.WithoutCancel(ctx)
	}
	cmd := exec.CommandContext(ctx, "git", slices.Concat(c.options, args)...)
	cmd.Dir = c.dir
	cmd.Env = c.env
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if c.stdin != "" {
		cmd.Stdin = strings.NewReader(c.stdin)
	}
	// Killed outright, git would leave its lock files behind.
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = 2 * time.Second
	// A command that is prepared decides for itself what it outlives.
	if c.prepare != nil {
		c.prepare(cmd)
	} else {
		process.Shield(ctx, cmd)
	}
	err := cmd.Run()
	// ErrWaitDelay means that git succeeded, and something that a hook started still has its output open.
	if err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		failed := &failure{cause: cmp.Or(ctx.Err(), err), stderr: strings.TrimSpace(stderr.String())}
		return stdout.String(), fault.New(fault.Git, "git %s: %w", args[0], failed)
	}
	return stdout.String(), nil
}

func (c command) run(ctx context.Context, args ...string) error {
	_, err := c.output(ctx, args...)
	return err
}

// line returns output that is one line, without its end.
func (c command) line(ctx context.Context, args ...string) (string, error) {
	out, err := c.output(ctx, args...)
	return strings.TrimSuffix(out, "\n"), err
}

// fields returns output that git ended or separated with NUL bytes.
func (c command) fields(ctx context.Context, args ...string) ([]string, error) {
	out, err := c.output(ctx, args...)
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 }), err
}

// Env is the environment for a command that may itself run git in any worktree.
func (r *Repo) Env() []string { return slices.Clone(r.env) }

// scrubEnv drops what git sets for its hooks and aliases, which would point
// our commands at the caller's worktree whichever one we meant, and the variables
// that change how git reads our paths or prints a diff.
func scrubEnv(env environ.Env) []string {
	return env.Without(
		"GIT_DIR", "GIT_WORK_TREE", "GIT_IMPLICIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR",
		"GIT_PREFIX", "GIT_NAMESPACE", "GIT_OBJECT_DIRECTORY", "GIT_EXTERNAL_DIFF", "GIT_DIFF_OPTS",
		"GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS", "GIT_LITERAL_PATHSPECS")
}

// inGitDir runs git on a repository's refs and objects. The work tree is overridden because a
// submodule's configuration names one, and git refuses to start if that directory is gone.
func (r *Repo) inGitDir(gitDir string) command {
	return r.at(gitDir).with("GIT_DIR="+gitDir, "GIT_WORK_TREE="+gitDir)
}
