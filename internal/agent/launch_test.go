package agent_test

import (
	"strings"
	"testing"

	"github.com/tandem/tandem/internal/agent"
)

const trusted = "[projects.'/app']\ntrust_level = 'trusted'\n"

func workplace(codexConfig string) agent.Workplace {
	return agent.Workplace{
		Location: agent.Location{Root: "/app-ws", Store: "/app/.todos", Getenv: func(string) string { return "/home" }},
		ReadFile: func(string) string { return codexConfig },
		GitDirs:  []string{"/git"},
	}
}

func TestInteractiveCodexGetsAddDirOnlyWhereItWouldStillStart(t *testing.T) {
	const flags = "--add-dir /app/.todos --add-dir /git"
	const setting = `-c sandbox_workspace_write.writable_roots=["/app/.todos","/git"]`
	for _, c := range []struct{ config, command, want string }{
		{"", "codex", setting},
		{"not TOML", "codex", setting},
		{trusted, "codex", flags},
		{trusted + "[projects.'/app-ws']\ntrust_level = 'untrusted'", "codex", setting},
		{"sandbox_mode = 'read-only'\n" + trusted, "codex", setting},
		{"default_permissions = ':read-only'\n" + trusted, "codex", setting},
		{"sandbox_mode = 'workspace-write'", "codex", flags},
		{"", "codex -s workspace-write", flags},
		{"", "codex exec", flags},
	} {
		command := agent.Command{Args: strings.Fields(c.command)}.ForWorkspace(workplace(c.config))
		if got := strings.Join(command.Args, " "); !strings.Contains(got, c.want) {
			t.Errorf("%s with %q: got %s", c.command, c.config, got)
		}
	}
}

func TestACommandGetsTheArgumentsThatItsAgentNeeds(t *testing.T) {
	place := workplace(trusted)
	const dirs = "--add-dir /app/.todos --add-dir /git"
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
