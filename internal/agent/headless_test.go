package agent_test

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/tandem/tandem/internal/agent"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/session"
)

// newJob is a job for a user who has the given text in every file of settings.
func newJob(kind session.Kind, settings string) agent.Job {
	return agent.Job{
		Choice: agent.Choice{Kind: kind, Model: "the-model"},
		Dir:    "/app-ws", Store: "/app/.todos", Scratch: "/scratch", Check: "make lint && go test ./...",
		Env: []string{"HOME=/home/user", "TD_SESSION_ID=worker-1", "PGPASSWORD=hunter2"},
		Machine: agent.Machine{
			TD: "/bin/td", GitDirs: []string{"/app/.git/objects"},
			ReadFile: func(string) string { return settings },
			List:     func(string) []string { return []string{"oauth_creds.json", "settings.json"} },
		},
	}
}

// invoked is all that an agent is started with, as one text.
func invoked(t *testing.T, job agent.Job) string {
	t.Helper()
	run, err := agent.Of(job.Kind).Headless.Invoke(job)
	if err != nil {
		t.Fatal(err)
	}
	return fmt.Sprint(run.Args, run.Env, run.Files, run.Links, run.Note)
}

func TestEveryAgentGetsItsServerAndNoWholesaleRights(t *testing.T) {
	forbidden := strings.Fields("dangerously bypass yolo --force --allow-all --auto] --approve-mcps danger-full-access hunter2")
	for _, kind := range agent.Kinds() {
		for _, reviewer := range []bool{false, true} {
			job := newJob(kind, "")
			job.Reviewer = reviewer
			got := invoked(t, job)
			for _, want := range []string{"--model the-model", `"/bin/td"`, `"mcp","--host","` + string(kind)} {
				if !strings.Contains(got, want) {
					t.Errorf("%s lacks %s: %s", kind, want, got)
				}
			}
			for _, word := range forbidden {
				if strings.Contains(got, word) {
					t.Errorf("%s has %s: %s", kind, word, got)
				}
			}
			// Codex's sandbox allows any command, and confines it.
			mayCheck := !reviewer && kind != session.Codex
			if strings.Contains(got, "test ./...") != mayCheck {
				t.Errorf("%s, reviewer %v: wrong about the check: %s", kind, reviewer, got)
			}
		}
	}
}

func TestCodexIsNotGivenTheTrustThatItWouldSave(t *testing.T) {
	got := invoked(t, newJob(session.Codex, ""))
	if strings.Contains(got, "--trust") || !strings.Contains(got, `env_vars=["HOME","PGPASSWORD","TD_SESSION_ID"]`) {
		t.Error(got)
	}
}

func TestCopilotIsAllowedTheCheckButNotAllOfItsProgramsOrOfTD(t *testing.T) {
	job := newJob(session.Copilot, "")
	job.Check = "sh check.sh && td lint"
	got := invoked(t, job)
	if !strings.Contains(got, "shell(git mv:*) --allow-tool=shell(td-check:*)]") || strings.Contains(got, "shell(td:") {
		t.Error(got)
	}
}

func TestACopyOfTheUsersSettingsKeepsThem(t *testing.T) {
	const settings = "\ufeff{\r\n// mine\r\n\"mcpServers\": {\"other\": {}}, \"permissions\": {\"deny\": [\"Shell(rm)\"]},}"
	for kind, want := range map[session.Kind]string{
		session.Gemini: `{"other":{},"tandem":`,
		session.Cursor: `"deny":["Shell(rm)"]`,
	} {
		if got := invoked(t, newJob(kind, settings)); !strings.Contains(got, want) {
			t.Errorf("%s lacks %s: %s", kind, want, got)
		}
		_, err := agent.Of(kind).Headless.Invoke(newJob(kind, "{broken"))
		if !fault.Is(err, fault.InvalidInput) {
			t.Errorf("%s with broken settings: %v", kind, err)
		}
	}
}

func TestTheCheckIsAllowedCommandByCommand(t *testing.T) {
	for check, want := range map[string]string{
		"make test 2>&1 | tee log":         `"make test 2>&1","tee log"]`,
		"(cd web; npm test) ||\n\tfalse":   `"cd web","npm test","false"]`,
		`grep -q 'a;b' x && echo "c\"|" &`: `"grep -q 'a;b' x","echo \"c\\\"|\""]`,
		"cat steps | /bin/sh -e; sh ci.sh": `"cat steps","sh ci.sh"]`,
		"":                                 `]`,
	} {
		job := newJob(session.Gemini, "")
		job.Check = check
		got := strings.NewReplacer(`\u003e`, ">", `\u0026`, "&").Replace(invoked(t, job))
		_, afterGit, _ := strings.Cut(got, `"git mv"`)
		if !strings.HasPrefix(strings.TrimPrefix(afterGit, ","), want) {
			t.Errorf("%s: got %.80s", check, afterGit)
		}
	}
}

func TestParseChoice(t *testing.T) {
	for text, want := range map[string]string{
		"claude": "claude", "Claude-Code:opus": "claude:opus", "cursor-agent": "cursor",
		"opencode:ollama/qwen:7b": "opencode:ollama/qwen:7b",
	} {
		if got, err := agent.ParseChoice(text); err != nil || got.String() != want {
			t.Errorf("%s: got %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "emacs", "codex:", "codex:--yolo"} {
		if _, err := agent.ParseChoice(text); !fault.Is(err, fault.Usage) {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func TestAChildInheritsNoOuterAgent(t *testing.T) {
	got := agent.ChildEnv(strings.Fields("CLAUDECODE=1 CODEX_THREAD_ID=t GEMINI_CLI_IN_SHELL=1 TD_SESSION_ID=me PGHOST=db"))
	if !slices.Equal(got, []string{"PGHOST=db"}) {
		t.Errorf("got %v", got)
	}
}

func TestBilledKey(t *testing.T) {
	env := strings.Fields("ANTHROPIC_API_KEY=a OPENAI_API_KEY=b GEMINI_API_KEY=")
	for kind, want := range map[session.Kind]string{
		session.ClaudeCode: "ANTHROPIC_API_KEY", session.Gemini: "", command: "ANTHROPIC_API_KEY or OPENAI_API_KEY",
	} {
		if got := agent.Of(kind).BilledKey(env); got != want {
			t.Errorf("%s: got %q", kind, got)
		}
	}
}

func TestSecretsAreMaskedHoweverTheyAreWritten(t *testing.T) {
	env := strings.Fields(`PGPASSWORD=hun"ter2 DB=postgres://u:s3%40cret@db/x MAX_TOKEN=4096 A_API_KEY=sk-12345678`)
	const printed = `hun"ter2 "hun\"ter2" s3%40cret s3@cret 4096 sk-12345678 sk-123`
	const want = `[masked] "[masked]" [masked] [masked] 4096 [masked] sk-123`

	var got strings.Builder
	w := agent.Masking(&got, env)
	for _, piece := range printed {
		_, _ = io.WriteString(w, string(piece))
	}
	if err := w.Close(); err != nil || got.String() != want || agent.Mask(printed, env) != want {
		t.Errorf("got %s, %v", got.String(), err)
	}
}
