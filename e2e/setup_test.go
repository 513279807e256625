//go:build unix

package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/tandem/tandem/internal/agent"
	"github.com/tandem/tandem/internal/agent/setup"
	"github.com/tandem/tandem/internal/tdtest"
)

// TestEveryCommandThatAgentsAreTaughtRuns gives each command a project in which it makes sense.
func TestEveryCommandThatAgentsAreTaughtRuns(t *testing.T) {
	t.Parallel()
	skill, err := os.ReadFile("../plugin/skills/tandem/SKILL.md")
	if err != nil {
		t.Fatal(err)
	}
	commands := map[string]bool{}
	mention := regexp.MustCompile("`(td [^`]+)`|(?m)^ +(td .+?)(?:  .*)?$")
	for source, text := range map[string]string{"skill": string(skill), "block": setup.Instructions, "usage": tdtest.NewRepo(t).TD("usage").Stdout} {
		mentions := mention.FindAllStringSubmatch(text, -1)
		if len(mentions) < 5 {
			t.Fatalf("found only %q in the %s:\n%s", mentions, source, text)
		}
		for _, found := range mentions {
			commands[found[1]+found[2]] = true
		}
	}
	for command := range commands {
		t.Run(command, func(t *testing.T) {
			t.Parallel()
			repo := tdtest.NewRepo(t)
			id := repo.Create("Parse dates")
			repo.Create("Parse times")
			worker := repo.Agent(tdtest.Claude, "c1")
			worker.TD("start", id)
			worker.Commit("dates.go", "package dates\n")
			event := worker.TD("log", "--json", "begun").Get("log.id").Str
			if slices.Contains([]string{"approve", "reject", "diff", "reviewable"}, strings.Fields(command)[1]) {
				worker.TD("review", id)
				worker = repo.Agent(tdtest.Codex, "c2")
			}
			if strings.Fields(command)[1] == "wait" {
				worker.TD("review", id)
				repo.Agent(tdtest.Codex, "c2").TD("approve", id)
			}
			worker.Must("sh", "-c", strings.NewReplacer("ID", id, "EVENT", event, "PATH", "dates.go").Replace(command))
		})
	}
}

func TestAFreshWorkspaceHasTheHooksAndStaysClean(t *testing.T) {
	t.Parallel()
	repo := tdtest.NewRepo(t)
	repo.Commit(".claude/settings.json", "{\"model\": \"opus\"}\n")
	repo.TD("setup", "claude-code", "codex", "opencode")
	fresh := repo.In(repo.TD("workspace", "new", "fresh", "--json").Get("path").Str)
	for _, file := range []string{".claude/settings.local.json", ".codex/hooks.json", ".opencode/plugins/tandem.js"} {
		fresh.Must("grep", "-q", "td hook", file)
	}
	if status := fresh.Git("status", "--short"); status != "" {
		t.Errorf("git status: %s", status)
	}
	// Committing the set-up later does not collide with the copies.
	repo.Git("add", "-A")
	repo.Git("commit", "-qm", "Set up")
	fresh.Git("merge", "main")
}

func TestTheInstalledHooksDenyALockedFile(t *testing.T) {
	t.Parallel()
	repo := tdtest.NewRepo(t)
	repo.TD("setup", "claude-code", "codex", "cursor", "gemini", "copilot")
	repo.Person().TD("lock", "a.go")
	for _, h := range []struct {
		kind                       tdtest.Kind
		file, event, handler, tool string
	}{
		{tdtest.Claude, ".claude/settings.json", "PreToolUse", "0.hooks.0", "Edit"},
		{tdtest.Codex, ".codex/hooks.json", "PreToolUse", "0.hooks.0", "Edit"},
		{tdtest.Cursor, ".cursor/hooks.json", "preToolUse", "0", "Write"},
		{tdtest.Gemini, ".gemini/settings.json", "BeforeTool", "0.hooks.0", "replace"},
		{tdtest.Copilot, ".github/hooks/tandem.json", "PreToolUse", "0", "Edit"},
	} {
		command := repo.Must("cat", h.file).Get("hooks." + h.event + "." + h.handler + ".command").Str
		payload := fmt.Sprintf(`{"hook_event_name":%q,"session_id":"s","cwd":%q,"tool_name":%q,"tool_input":{"file_path":"a.go"}}`, h.event, repo.Dir, h.tool)
		if answer := repo.Agent(h.kind, "").Stdin(payload).Must("sh", "-c", command); !strings.Contains(answer.Stdout, `"deny"`) {
			t.Errorf("%s: %v", h.kind, answer)
		}
		if h.kind == tdtest.Claude || h.kind == tdtest.Copilot {
			repo.With("PATH=/nowhere").Must("sh", "-c", command) // or Copilot would deny every edit
		}
	}
}

const openCodeHost = `
import { Tandem } from "./tandem.mjs";
const hooks = await Tandem({ directory: process.cwd() });
const call = { tool: "edit", sessionID: "s1", callID: "1" };
const prompt = { system: [] };
await hooks["experimental.chat.system.transform"](call, prompt);
console.log(prompt.system.join());
for (const [tool, args] of [["edit", { filePath: "a.go" }], ["apply_patch", { patchText: "*** Update File: a.go" }], ["write", { filePath: "b.go" }], ["read", { filePath: "a.go" }]]) {
  await hooks["tool.execute.before"]({ ...call, tool }, { args }).then(() => console.log(tool, "ran"), () => console.log(tool, "denied"));
}
await hooks["chat.message"](call, { parts: [{ type: "text", text: "Please sort the rows" }] });
`

func TestTheOpenCodePluginBriefsDeniesAndCaptures(t *testing.T) {
	t.Parallel()
	node, err := exec.LookPath("node")
	if err != nil {
		t.Skip("needs Node.js")
	}
	repo := tdtest.NewRepo(t)
	id := repo.Create("Parse dates")
	repo.TD("setup", "opencode", "--auto-capture", "--backend", "heuristic")
	repo.Person().TD("lock", "a.go")
	repo.Must("cp", ".opencode/plugins/tandem.js", "../tandem.mjs")
	repo.Write("../host.mjs", openCodeHost)

	if got := repo.Must(node, "../host.mjs").Stdout; !strings.Contains(got, id) || !strings.HasSuffix(got, "edit denied\napply_patch denied\nwrite ran\nread ran\n") {
		t.Errorf("got %s", got)
	}
	if listed := repo.TD("list").Stdout; !strings.Contains(listed, "Please sort the rows") {
		t.Errorf("the prompt opened no issue: %s", listed)
	}
	if got := repo.With("PATH=/nowhere").Must(node, "../host.mjs").Stdout; strings.Contains(got, "denied") {
		t.Errorf("without td: %s", got)
	}
}

// A name that is not a command of its own could be an alias of one that runs other commands.
func TestTheAllowedCommandsExistAndRunNoOthers(t *testing.T) {
	t.Parallel()
	help := tdtest.NewRepo(t).TD("help", "--all").Stdout
	manual, err := os.ReadFile("../docs/setup.md")
	if err != nil {
		t.Fatal(err)
	}
	allowed := agent.JobCommands()
	if !strings.Contains(strings.Join(strings.Fields(string(manual)), " "), "``` "+strings.Join(allowed, " ")+" ```") {
		t.Errorf("docs/setup.md does not list %q", allowed)
	}
	runOthers := []string{"workspace", "land", "config", "setup", "install-hooks", "guard", "dream", "pending", "classify"}
	for _, command := range allowed {
		if !strings.Contains(help, "\n  "+command+" ") || slices.Contains(runOthers, command) {
			t.Errorf("td %s must not be allowed", command)
		}
	}
}

const openCodeFamily = `
import { Tandem } from "./tandem.mjs";
const sessions = {
  fresh: { title: "Dates", time: { created: Date.now() } },
  old: { title: "Dates", time: { created: 1 } },
  forked: { title: "Dates (fork #1)", time: { created: Date.now() } },
  child: { parentID: "fresh" },
  grandchild: { parentID: "child" },
};
const client = { session: { get: async ({ path: { id } }) => ({ data: { id, ...sessions[id] } }) } };
const hooks = await Tandem({ client, directory: process.cwd() });
for (const sessionID of Object.keys(sessions)) {
  await hooks["experimental.chat.system.transform"]({ sessionID }, { system: [] });
}
const output = { env: {}, args: {} };
await hooks["shell.env"]({ sessionID: "grandchild" }, output);
await hooks["tool.execute.before"]({ tool: "tandem_briefing", sessionID: "grandchild" }, output);
console.log(output.env.OPENCODE_SESSION_ID, output.args._conversation);
await hooks.dispose();
await hooks.event({ event: { type: "server.instance.disposed" } });
`

func TestTheOpenCodePluginReportsHowConversationsBeginAndEnd(t *testing.T) {
	t.Parallel()
	node, err := exec.LookPath("node")
	if err != nil {
		t.Skip("needs Node.js")
	}
	repo := tdtest.NewRepo(t)
	repo.TD("setup", "opencode")
	repo.Must("cp", ".opencode/plugins/tandem.js", "../tandem.mjs")
	repo.Write("../host.mjs", openCodeFamily)
	repo.Write("spy/td", "#!/bin/sh\necho \"$(cat)\" >>../heard\n")
	repo.Must("chmod", "+x", "spy/td")

	if got := repo.With("PATH="+repo.Dir+"/spy:/usr/bin:/bin").Must(node, "../host.mjs").Stdout; got != "fresh fresh\n" {
		t.Errorf("a sub-agent's shell and MCP call belong to %q", got)
	}
	var heard []string
	for line := range strings.Lines(repo.Must("cat", "../heard").Stdout) {
		heard = append(heard, gjson.Get(line, "[hook_event_name,session_id,source]").Raw)
	}
	slices.Sort(heard)
	want := []string{
		`["SessionEnd","forked"]`, `["SessionEnd","fresh"]`, `["SessionEnd","old"]`,
		`["SessionStart","forked","fork"]`, `["SessionStart","fresh","startup"]`, `["SessionStart","old","resume"]`,
	}
	if !slices.Equal(heard, want) {
		t.Errorf("td heard %s", heard)
	}
}
