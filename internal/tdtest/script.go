//go:build unix

package tdtest

import (
	"errors"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// RunScripts runs the .txtar scripts in dir, in parallel, each in a world of
// its own. With TDTEST_UPDATE set, a failed cmp rewrites the script's file.
func RunScripts(t *testing.T, dir string) {
	t.Helper()
	testscript.Run(t, ScriptParams(t, dir))
}

// ScriptParams is what [RunScripts] runs, for tests that add commands or set-up of their own.
func ScriptParams(t *testing.T, dir string) testscript.Params {
	t.Helper()
	programs := programs(t)
	return testscript.Params{
		Dir:                dir,
		RequireUniqueNames: true,
		UpdateScripts:      os.Getenv("TDTEST_UPDATE") != "",
		Condition:          condition,
		Setup: func(env *testscript.Env) error {
			w, err := newWorld(programs, env.WorkDir)
			if err != nil {
				return err
			}
			env.Defer(w.close)
			env.Vars = append(env.Vars, w.env...)
			env.Values[worldKey{}] = w
			return nil
		},
		Cmds: map[string]command{
			"td":           program("td"),
			"git":          program("git"),
			"as":           program("as"),
			"unprivileged": program("unprivileged"),
			"exits":        action("STATUS COMMAND...", 2, exits),
			"refused":      action("CODE COMMAND...", 2, refused),
			"repo":         action("[DIR]", 0, repo),
			"issue":        action("VAR TITLE [FLAGS...]", 2, issue),
			"commit":       action("FILE TEXT", 2, commit),
			"agent":        action("NAME KIND [CONVERSATION]", 2, agent),
			"person":       action("NAME", 1, person),
			"clear":        action("NAME CONVERSATION", 2, clearConversation),
			"converse":     action("NAME CONVERSATION", 2, converse),
			"hook":         action("NAME EVENT [MEMBER=value...]", 2, hook),
			"launch":       action("NAME [-terminal] [VAR=value...] PROGRAM [ARG...]", 2, launch),
			"quit":         action("NAME", 1, quit),
			"capture":      action("VAR [PATH]", 1, capture),
			"json":         assertJSON,
		},
	}
}

type (
	command  = func(ts *testscript.TestScript, negated bool, args []string)
	worldKey struct{}
)

// action is a command that cannot be negated.
func action(usage string, minArgs int, do func(*testscript.TestScript, []string)) command {
	return func(ts *testscript.TestScript, negated bool, args []string) {
		if negated || len(args) < minArgs {
			ts.Fatalf("this command takes %s, and no !", usage)
		}
		do(ts, args)
	}
}

// program is a command that succeeds or, negated, fails without crashing.
func program(name string) command {
	return func(ts *testscript.TestScript, negated bool, args []string) {
		status := execute(ts, append([]string{name}, args...))
		failed := status != 0
		if failed != negated || status == mockFailed {
			ts.Fatalf("unexpected exit status %d", status)
		}
	}
}

// mockFailed is the exit status of a mock that could not run its command.
const mockFailed = 125

func execute(ts *testscript.TestScript, args []string) (status int) {
	name := args[0]
	if name == "as" {
		name = "run-as" // On the PATH, "as" is the assembler.
	}
	err := ts.Exec(name, args[1:]...)
	if strings.Contains(ts.ReadFile("stderr"), "\ngoroutine ") {
		ts.Fatalf("the command panicked")
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit.ExitCode()
	}
	ts.Check(err)
	return 0
}
