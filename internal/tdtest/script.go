//go:build unix

package tdtest

import (
	"errors"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/tidwall/gjson"
)

// RunScripts runs the .txtar scripts in dir, in parallel, each in a world of
// its own. With TDTEST_UPDATE set, a failed cmp rewrites the script's file.
func RunScripts(t *testing.T, dir string) {
	t.Helper()
	programs := programs(t)
	testscript.Run(t, testscript.Params{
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
	})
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
		if (status != 0) != negated || status == mockFailed {
			ts.Fatalf("unexpected exit status %d", status)
		}
	}
}

// mockFailed is the exit status of a mock that could not run its command.
const mockFailed = 125

func execute(ts *testscript.TestScript, args []string) (status int) {
	name := args[0]
	if name == "as" {
		name = "run-as" // on PATH, as is the assembler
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

func exits(ts *testscript.TestScript, args []string) {
	if status := execute(ts, args[1:]); strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}

func refused(ts *testscript.TestScript, args []string) {
	code, status := args[0], "1"
	if code == "usage" {
		status = "2"
	}
	exits(ts, slices.Concat([]string{status}, args[1:], []string{"--json"}))
	assertJSON(ts, false, []string{"error.code", code})
}

func repo(ts *testscript.TestScript, args []string) {
	dir := ts.MkAbs(append(args, "repo")[0])
	ts.Check(os.MkdirAll(dir, 0o755))
	ts.Check(ts.Chdir(dir))
	ts.Check(ts.Exec("sh", "-ec", repoSetup))
}

func issue(ts *testscript.TestScript, args []string) {
	ts.Check(ts.Exec("td", append([]string{"create"}, args[1:]...)...))
	capture(ts, args[:1])
}

func commit(ts *testscript.TestScript, args []string) {
	ts.Check(writeFile(ts.MkAbs(args[0]), strings.Join(args[1:], "\n")+"\n"))
	ts.Check(ts.Exec("git", "add", "--", args[0]))
	ts.Check(ts.Exec("git", "commit", "-q", "-m", "Change "+args[0]))
}

func worldOf(ts *testscript.TestScript) *world { return ts.Value(worldKey{}).(*world) }

func actorOf(ts *testscript.TestScript, name string) *actor {
	a := worldOf(ts).actors[name]
	if a == nil {
		ts.Fatalf("no actor is named %q", name)
	}
	return a
}

func agent(ts *testscript.TestScript, args []string) {
	if !slices.Contains(Kinds(), Kind(args[1])) {
		ts.Fatalf("the kinds of agent are %v", Kinds())
	}
	_, err := worldOf(ts).startAgent(args[0], Kind(args[1]), append(args, "")[2])
	ts.Check(err)
}

func person(ts *testscript.TestScript, args []string) {
	_, err := worldOf(ts).startPerson(args[0])
	ts.Check(err)
}

func quit(ts *testscript.TestScript, args []string) { actorOf(ts, args[0]).quit() }

func capture(ts *testscript.TestScript, args []string) {
	var value string
	if len(args) > 1 {
		value = lookUp(ts, args[1]).String()
	} else {
		value = regexp.MustCompile(`td-[0-9a-f]{6}`).FindString(ts.ReadFile("stdout"))
	}
	if value == "" {
		ts.Fatalf("nothing to capture in stdout")
	}
	ts.Setenv(args[0], value)
}

func lookUp(ts *testscript.TestScript, path string) gjson.Result {
	stdout := ts.ReadFile("stdout")
	if !gjson.Valid(stdout) {
		ts.Fatalf("stdout is not one JSON value")
	}
	return gjson.Get(stdout, path)
}

func assertJSON(ts *testscript.TestScript, negated bool, args []string) {
	if len(args) == 0 || len(args) > 3 || len(args) == 3 && args[1] != "~" {
		ts.Fatalf("usage: json PATH [VALUE | ~ REGEXP]")
	}
	found := lookUp(ts, args[0])
	if len(args) > 1 && !found.Exists() {
		ts.Fatalf("stdout has no %s", args[0])
	}
	text := found.String()
	if found.Type == gjson.JSON {
		text = found.Get("@ugly").Raw
	}
	holds := found.Exists()
	switch len(args) {
	case 2:
		holds = text == args[1]
	case 3:
		pattern, err := regexp.Compile(args[2])
		ts.Check(err)
		holds = pattern.MatchString(text)
	}
	if holds == negated {
		ts.Fatalf("%s is %q (present: %t)", args[0], text, found.Exists())
	}
}
