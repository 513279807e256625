package setup_test

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/tandem/tandem/internal/agent"
	"github.com/tandem/tandem/internal/agent/setup"
	"github.com/tandem/tandem/internal/capture/model"
	"github.com/tandem/tandem/session"
)

// A machine is a home and a project in one scratch directory.
type machine struct {
	setup.Place
	t   *testing.T
	dir string
}

func newMachine(t *testing.T, files map[string]string) machine {
	t.Helper()
	dir := t.TempDir()
	t.Setenv("PATH", "")
	env := map[string]string{"HOME": filepath.Join(dir, "home")}
	m := machine{t: t, dir: dir, Place: setup.Place{
		Root: filepath.Join(dir, "repo"), Store: filepath.Join(dir, "repo", ".todos"),
		Getenv: func(name string) string { return env[name] },
	}}
	m.write("home/.profile", "")
	m.write("repo/README", "")
	for name, text := range files {
		m.write(name, text)
	}
	return m
}

func (m machine) must(err error) {
	m.t.Helper()
	if err != nil {
		m.t.Fatal(err)
	}
}

func (m machine) write(name, text string) {
	path := filepath.Join(m.dir, name)
	m.must(os.MkdirAll(filepath.Dir(path), 0o755))
	m.must(os.WriteFile(path, []byte(text), 0o644))
}

// files has every file's text, and an empty one for each directory.
func (m machine) files() map[string]string {
	files := map[string]string{}
	m.must(fs.WalkDir(os.DirFS(m.dir), ".", func(name string, _ fs.DirEntry, err error) error {
		data, _ := os.ReadFile(filepath.Join(m.dir, name))
		files[name] = string(data)
		return err
	}))
	return files
}

func (m machine) get(name, path string) string { return gjson.Get(m.files()[name], path).String() }

func (m machine) run(req setup.Request, hosts ...session.Kind) *setup.Plan {
	m.t.Helper()
	req.Hosts = hosts
	if req.Scope == "" {
		req.Scope = setup.Project
	}
	plan, err := m.Plan(req)
	m.must(err)
	m.must(plan.Apply())
	return plan
}

func everyJSONFile(text string) map[string]string {
	files := map[string]string{}
	for name := range strings.FieldsSeq(`.claude/settings.json .mcp.json .claude.json .codex/hooks.json .cursor/hooks.json
		.cursor/mcp.json .gemini/settings.json .github/mcp.json .copilot/mcp-config.json opencode.jsonc .config/opencode/opencode.json`) {
		files["repo/"+name], files["home/"+name] = text, text
	}
	return files
}

func TestTwiceChangesNothingAndUninstallRestoresTheBytes(t *testing.T) {
	const theirs = "{\n\t// mine\n\t\"z\": 1e3, \"a\": \"\\u00e9<\",\n\t\"hooks\": {\n\t\t\"SessionStart\": [{\"hooks\": [{\"command\": \"std hook x\"}]}], // why\n\t},\n}"
	for name, files := range map[string]map[string]string{
		"no files":         nil,
		"empty files":      everyJSONFile(""),
		"empty objects":    everyJSONFile("{ }"),
		"empty sections":   everyJSONFile(`{"version": 1, "hooks": {"SessionStart": []}, "mcpServers": {}}` + "\n"),
		"others' settings": everyJSONFile(theirs),
		"saved on Windows": everyJSONFile("\ufeff" + strings.ReplaceAll(theirs, "\n", "\r\n")),
		"text files": {
			"repo/AGENTS.md": "# Rules", "repo/GEMINI.md": "", "home/.claude/CLAUDE.md": "a\r\n\r\n",
			"repo/.codex/config.toml": "# mine\n[mcp_servers.other]\ncommand = 'x'", "home/.codex/config.toml": "\n",
		},
	} {
		for _, scope := range []setup.Scope{setup.Project, setup.User} {
			t.Run(name+"/"+string(scope), func(t *testing.T) {
				m := newMachine(t, files)
				before, req := m.files(), setup.Request{Scope: scope, Capture: model.Heuristic, Permissions: true}
				m.run(req, agent.Kinds()...)
				for _, status := range m.Check() {
					if status.State != setup.Complete {
						t.Errorf("%+v", status)
					}
				}
				if again := m.run(req, agent.Kinds()...); len(again.Changes) > 0 {
					t.Errorf("the second run changed %s", again.Paths())
				}
				for _, h := range agent.Kinds() {
					m.run(setup.Request{Scope: scope, Uninstall: true}, h)
				}
				after := m.files()
				maps.DeleteFunc(after, func(name, text string) bool { was, ok := before[name]; delete(before, name); return ok && was == text })
				if len(after)+len(before) > 0 {
					t.Errorf("changed or left: %q; lost: %q", after, before)
				}
			})
		}
	}
}

func TestEachHostGetsItsOwnShape(t *testing.T) {
	m := newMachine(t, nil)
	m.run(setup.Request{}, agent.Kinds()...)
	for _, want := range [][3]string{
		{".claude/settings.json", "hooks.PreToolUse.0.matcher", "Edit|Write|MultiEdit|NotebookEdit"},
		{".claude/settings.json", "hooks.PreToolUse.0.hooks.0.command", "td hook claude-code || exit 0"},
		{".claude/settings.json", "hooks.UserPromptSubmit", ""},
		{".claude/settings.json", "statusLine.command", "td statusline"},
		{".mcp.json", "mcpServers.tandem.args.0", "mcp"},
		{".codex/hooks.json", "hooks.SessionStart.0.hooks.0.timeout", "10"},
		{".gemini/settings.json", "hooks.BeforeTool.0.hooks.0.timeout", "10000"},
		{".cursor/hooks.json", "hooks.preToolUse.0.command", "td hook cursor"},
		{".cursor/hooks.json", "version", "1"},
		{".github/hooks/tandem.json", "hooks.PreToolUse.0.timeoutSec", "10"},
		{"opencode.json", "mcp.tandem.command.1", "mcp"},
	} {
		if got := m.get("repo/"+want[0], want[1]); got != want[2] {
			t.Errorf("%s: %s is %q, want %q", want[0], want[1], got, want[2])
		}
	}
}

func TestOneBadFileStopsEverything(t *testing.T) {
	for name, text := range map[string]string{
		".mcp.json":                   `{"mcpServers": `,
		".claude/settings.json":       `{"hooks": []}`,
		".codex/config.toml":          "mcp_servers = { other = { command = 'x' } }",
		"AGENTS.md":                   "<!-- tandem:begin -->\nthe user's words, with the end mark lost",
		".opencode/plugins/tandem.js": "// the user's own",
	} {
		m := newMachine(t, map[string]string{"repo/" + name: text})
		if _, err := m.Plan(setup.Request{Hosts: agent.Kinds(), Scope: setup.Project}); err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestUninstallKeepsWhatTheUserAddedSince(t *testing.T) {
	m := newMachine(t, map[string]string{"repo/.claude/settings.json": `{"hooks":{"Stop":[{"hooks":[{"command":"td hook claude-code"},{"command":"say done"}]}]}}`})
	m.run(setup.Request{Uninstall: true}, session.ClaudeCode)
	if got := m.files()["repo/.claude/settings.json"]; got != `{"hooks":{"Stop":[{"hooks":[{"command":"say done"}]}]}}` {
		t.Errorf("got %s", got)
	}
}

func TestASharedInstructionFileStaysWhileAnAgentNeedsIt(t *testing.T) {
	m := newMachine(t, map[string]string{"repo/AGENTS.md": "mine\n"})
	m.must(os.Symlink("AGENTS.md", filepath.Join(m.Root, "CLAUDE.md")))
	m.run(setup.Request{}, session.ClaudeCode, session.Codex)
	m.run(setup.Request{Uninstall: true}, session.Codex)
	if target, _ := os.Readlink(filepath.Join(m.Root, "CLAUDE.md")); target != "AGENTS.md" || strings.Count(m.files()["repo/AGENTS.md"], "## Tandem") != 1 {
		t.Errorf("link to %q, text %q", target, m.files()["repo/AGENTS.md"])
	}
}

func TestANewClaudeFileImportsTheAgentsFileThatItWouldHide(t *testing.T) {
	m := newMachine(t, map[string]string{"repo/AGENTS.md": "mine\n"})
	m.run(setup.Request{}, session.ClaudeCode)
	if !strings.Contains(m.files()["repo/CLAUDE.md"], "\n@AGENTS.md\n") {
		t.Errorf("got %q", m.files()["repo/CLAUDE.md"])
	}
}

func TestTheUsersStatusLineWins(t *testing.T) {
	m := newMachine(t, map[string]string{"home/.claude/settings.json": `{"statusLine":{"command":"mine"}}`})
	m.run(setup.Request{}, session.ClaudeCode)
	m.run(setup.Request{Scope: setup.User}, session.ClaudeCode)
	if project, user := m.get("repo/.claude/settings.json", "statusLine"), m.get("home/.claude/settings.json", "statusLine.command"); project != "" || user != "mine" {
		t.Errorf("project %q, user %q", project, user)
	}
}

func TestCaptureIsOneUsersChoiceForOneAgentAndProject(t *testing.T) {
	m := newMachine(t, nil)
	m.run(setup.Request{Capture: model.API}, session.ClaudeCode)
	m.run(setup.Request{}, session.Codex)
	teammate, elsewhere := m.Place, m.Place
	teammate.Getenv, elsewhere.Store = newMachine(t, nil).Getenv, "/other/.todos"
	if m.Capture(session.ClaudeCode) != model.API || m.Capture(session.Codex)+teammate.Capture(session.ClaudeCode)+elsewhere.Capture(session.ClaudeCode) != "" {
		t.Errorf("got %q", m.files()["home/.config/tandem/capture.json"])
	}
	m.run(setup.Request{}, session.ClaudeCode)
	if m.Capture(session.ClaudeCode) != "" || m.get("repo/.claude/settings.json", "hooks.Stop") != "" {
		t.Error("capture stayed on without being asked for")
	}
}

func TestCheckTellsAChoiceFromAFault(t *testing.T) {
	m := newMachine(t, map[string]string{"home/.claude/CLAUDE.md": ""})
	expect := func(want setup.State) {
		t.Helper()
		if got := m.Check(); len(got) != 1 || got[0].State != want {
			t.Errorf("got %+v, want %s", got, want)
		}
	}
	expect(setup.Absent)
	m.run(setup.Request{BriefingOnly: true, Capture: model.Heuristic}, session.ClaudeCode)
	expect(setup.BriefingOnly)
	m.run(setup.Request{}, session.ClaudeCode)
	m.run(setup.Request{BriefingOnly: true}, session.ClaudeCode)
	expect(setup.Complete)
	m.write("repo/.mcp.json", "{}")
	expect(setup.Broken)
}

// The plugin's server is not compared. It starts plain `td mcp`, because the plugin is updated apart
// from td and must work with every release. With TDTEST_UPDATE set, this rewrites the plugin's hooks.
func TestThePluginHasTheHooksThatTheInstallerWrites(t *testing.T) {
	m := newMachine(t, map[string]string{"home/.claude/settings.json": `{"statusLine":{}}`})
	m.run(setup.Request{}, session.ClaudeCode)
	want, path := m.files()["repo/.claude/settings.json"], "../../../plugin/hooks/hooks.json"
	if os.Getenv("TDTEST_UPDATE") != "" {
		m.must(os.WriteFile(path, []byte(want), 0o644))
	}
	if got, err := os.ReadFile(path); string(got) != want {
		t.Errorf("%s is out of date (%v): run this test with TDTEST_UPDATE=1", path, err)
	}
}
