//go:build unix

package forge

import (
	"net"
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/tandem/tandem/internal/tdtest"
)

func TestMain(m *testing.M) {
	if filepath.Base(os.Args[0]) == "gh" {
		os.Exit(scriptedGH(os.Args[1:], os.Stdout, os.Stderr)) //nolint:forbidigo // Under this name it is a program, with its own output and status.
	}
	tdtest.Main(m)
}

func TestRemote(t *testing.T) {
	t.Parallel()
	testscript.Run(t, scriptParams(t, "testdata/remote", func(*testscript.Env) {}))
}

func TestCommand(t *testing.T) { runAgainstStandIn(t, "testdata/command", thisProgram(t)) }

func TestScriptedGH(t *testing.T) { runAgainstStandIn(t, "testdata/gh", thisProgram(t)) }

// TestRealGH runs the same scripts, which also shows that the scripted gh is true to the real one.
func TestRealGH(t *testing.T) { runAgainstStandIn(t, "testdata/gh", realProgram(t, "gh")) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func thisProgram(t *testing.T) string {
	t.Helper()
	self, err := os.Executable()
	must(t, err)
	return self
}

// realProgram finds what install.sh has linked. It refuses to hand that out where there is any network but loopback.
func realProgram(t *testing.T, name string) string {
	t.Helper()
	dir := os.Getenv("TDTEST_FORGE")
	if dir == "" {
		t.Skip("run by make test-forge")
	}
	interfaces, err := net.Interfaces()
	must(t, err)
	for _, network := range interfaces {
		if network.Flags&net.FlagUp != 0 && network.Flags&net.FlagLoopback == 0 {
			t.Fatalf("%s could reach the network through %s; use make test-forge", name, network.Name)
		}
	}
	return filepath.Join(dir, "bin", name)
}

type standInKey struct{}

// runAgainstStandIn gives each script of a directory its own stand-in for GitHub, and a program as its gh.
func runAgainstStandIn(t *testing.T, dir, gh string) {
	t.Helper()
	t.Parallel()
	bin := t.TempDir()
	must(t, os.Symlink(gh, filepath.Join(bin, "gh")))
	params := scriptParams(t, dir, func(env *testscript.Env) {
		hub := startStandIn(env.WorkDir, env.Vars)
		env.Defer(func() {
			hub.server.Close()
			for _, request := range hub.unexpected {
				t.Errorf("the stand-in was asked: %s", request)
			}
		})
		env.Values[standInKey{}] = hub
		env.Setenv("PATH", bin+":"+env.Getenv("PATH"))
		env.Setenv("GH", filepath.Join(bin, "gh"))
		env.Setenv("PULL", webURL+"/pull")
		// The stand-in is the proxy for every host, and answers only for its own.
		for _, name := range []string{"http_proxy", "HTTP_PROXY", "https_proxy", "HTTPS_PROXY"} {
			env.Setenv(name, hub.server.URL)
		}
		env.Vars = append(env.Vars, "GH_HOST="+host, "GH_TOKEN=dummy", "GH_TELEMETRY=false", "DO_NOT_TRACK=1",
			"GH_NO_UPDATE_NOTIFIER=1", "GH_NO_EXTENSION_UPDATE_NOTIFIER=1")
	})
	params.Cmds["hosted"] = shellCommand(hosted)
	params.Cmds["forge"] = func(ts *testscript.TestScript, _ bool, args []string) {
		ts.Check(ts.Value(standInKey{}).(*standIn).act(ts.Stdout(), args))
	}
	testscript.Run(t, params)
}

// scriptParams has the commands that every script here shares, and further set-up.
func scriptParams(t *testing.T, dir string, setUp func(*testscript.Env)) testscript.Params {
	t.Helper()
	params := tdtest.ScriptParams(t, dir)
	setUpWorld := params.Setup
	params.Setup = func(env *testscript.Env) error {
		if err := setUpWorld(env); err != nil {
			return err
		}
		setUp(env)
		return nil
	}
	params.Cmds["shared"] = shellCommand(shared)
	params.Cmds["eventually"] = shellCommand(eventually)
	params.Cmds["work"] = shellCommand(work)
	params.Cmds["mend"] = shellCommand(mend)
	params.Cmds["colleague"] = shellCommand(colleague)
	return params
}

func shellCommand(script string) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, _ bool, args []string) {
		ts.Check(ts.Exec("sh", append([]string{"-ec", script, "sh"}, args...)...))
	}
}

// shared gives the script's repository a bare origin, of which a colleague has a clone.
const shared = `
	git clone -q --bare . ../origin.git
	git remote add origin ../origin.git
	git fetch -q origin
	git branch -q -u origin/main
	git clone -q ../origin.git ../colleague`

// eventually COMMAND... runs it until it succeeds. The limit only keeps a test that has failed from hanging.
const eventually = `
	for try in $(seq 1500); do
		"$@" 2>"$WORK/last-failure" && exit
		sleep 0.2
	done
	cat "$WORK/last-failure" >&2
	exit 1`

// hosted gives the script's repository an origin on the stand-in, and sets pr mode.
const hosted = `
	git clone -q --bare . "$WORK/origin.git"
	git -C "$WORK/origin.git" config http.receivepack true
	git remote add origin ` + webURL + `.git
	git fetch -q origin
	git branch -q -u origin/main
	td config set land.mode pr`

// work ID NAME [BASE] has $WORKER or ada do an issue in a workspace, by writing a file of that name, and has it approved.
const work = `
	td workspace new "$2" --issue "$1" ${3:+--base "$3"}
	cd "$(td workspace path "$2")"
	echo "$1" >"$2"
	git add . && git commit -qm "Write $2"
	run-as "${WORKER:-ada}" td review "$1"
	td approve "$1"`

// mend ID NAME [FLAG] has ada change that file, commit with the flag and submit, and has it approved again.
const mend = `
	cd "$(td workspace path "$2")"
	echo mended >>"$2"
	git commit -qam "Mend $2" $3
	run-as ada td review "$1"
	td approve "$1"`

// colleague BRANCH FILE LINE [FLAG] has someone else replace a file on a branch of origin, and commit with the flag.
const colleague = `
	rm -rf "$WORK/colleague"
	git clone -q -b "$1" "$WORK/origin.git" "$WORK/colleague"
	cd "$WORK/colleague"
	echo "$3" >"$2"
	git add . && git commit -qm "A colleague's $2" $4
	git push -qf`
