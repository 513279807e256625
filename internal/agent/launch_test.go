package agent_test

import (
	"strings"
	"testing"

	"github.com/tandem/tandem/internal/agent"
)

func TestACommandGetsTheArgumentsThatItsAgentNeeds(t *testing.T) {
	place := agent.Workplace{Store: "/store", GitDirs: []string{"/git"}}
	const dirs = "--add-dir /store --add-dir /git"
	for given, want := range map[string]string{
		"codex":                         "codex --no-daemon " + dirs,
		"/opt/bin/codex resume --last":  "/opt/bin/codex --no-daemon " + dirs + " resume --last",
		"codex --no-daemon":             "codex " + dirs + " --no-daemon",
		"codex exec resume --last":      "codex " + dirs + " exec resume --last",
		"codex -m big -c a=b exec go":   "codex " + dirs + " -m big -c a=b exec go",
		"codex -p exec":                 "codex --no-daemon " + dirs + " -p exec",
		"codex -- exec":                 "codex --no-daemon " + dirs + " -- exec",
		"codex exec -s read-only":       "codex exec -s read-only",
		"codex --sandbox=read-only":     "codex --no-daemon --sandbox=read-only",
		"codex --remote unix://":        "codex --remote unix://",
		"env X=y codex exec":            "env X=y codex " + dirs + " exec",
		"env -u codex -i env X=y codex": "env -u codex -i env X=y codex --no-daemon " + dirs,
		"env X=y":                       "env X=y",
		"echo codex":                    "echo codex",
		"claude -p":                     "claude -p",
	} {
		command := agent.Command{Args: strings.Fields(given)}.ForWorkspace(place)
		if got := strings.Join(command.Args, " "); got != want {
			t.Errorf("%s\n got: %s\nwant: %s", given, got, want)
		}
	}
}

func TestOnlyAnotherAgentLosesTheVariablesOfTheAgentThatStartsIt(t *testing.T) {
	env := strings.Fields("PATH=/bin TD_SESSION_ID=boss CODEX_THREAD_ID=t1 CODEX_HOME=/home CLAUDECODE=1")
	for given, want := range map[string]string{
		"gemini":          "PATH=/bin CODEX_HOME=/home",
		"env X=y claude":  "PATH=/bin CODEX_HOME=/home",
		"td approve td-1": "PATH=/bin CODEX_THREAD_ID=t1 CODEX_HOME=/home CLAUDECODE=1",
	} {
		command := agent.Command{Args: strings.Fields(given), Env: env}.ForWorkspace(agent.Workplace{})
		if got := strings.Join(command.Env, " "); got != want {
			t.Errorf("%s\n got: %s\nwant: %s", given, got, want)
		}
	}
}
