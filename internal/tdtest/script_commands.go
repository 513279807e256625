//go:build unix

package tdtest

import (
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/tidwall/gjson"
)

func exits(ts *testscript.TestScript, args []string) {
	status := execute(ts, args[1:])
	if strconv.Itoa(status) != args[0] {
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
	dir := ts.MkAbs(argumentOr(args, 0, "repo"))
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

// argumentOr returns an optional argument, or its default.
func argumentOr(args []string, index int, fallback string) string {
	if index < len(args) {
		return args[index]
	}
	return fallback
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
	_, err := worldOf(ts).startAgent(args[0], Kind(args[1]), argumentOr(args, 2, ""))
	ts.Check(err)
}

func person(ts *testscript.TestScript, args []string) {
	_, err := worldOf(ts).startPerson(args[0])
	ts.Check(err)
}

func quit(ts *testscript.TestScript, args []string) { actorOf(ts, args[0]).quit() }

func launch(ts *testscript.TestScript, args []string) {
	name, args := args[0], args[1:]
	how := launching{dir: ts.MkAbs(".")}
	if args[0] == "-terminal" {
		how.terminal = true
		args = args[1:]
	}
	for strings.Contains(args[0], "=") {
		how.env = append(how.env, args[0])
		args = args[1:]
	}
	how.program, how.args = args[0], args[1:]
	_, err := worldOf(ts).launch(name, how)
	ts.Check(err)
}

func hook(ts *testscript.TestScript, args []string) {
	a := actorOf(ts, args[0])
	send := `printf %s "$1" | run-as "$2" td hook "$3"`
	ts.Check(ts.Exec("sh", "-c", send, "sh", a.hookPayload(args[1], args[2:]...), a.name, a.kind.hookName()))
}

func converse(ts *testscript.TestScript, args []string) {
	ts.Check(actorOf(ts, args[0]).converse(args[1]))
}

func clearConversation(ts *testscript.TestScript, args []string) {
	converse(ts, args)
	hook(ts, []string{args[0], "SessionStart", "source=clear"})
}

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
	hasPattern := len(args) == 3 && args[1] == "~"
	if len(args) != 1 && len(args) != 2 && !hasPattern {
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
