package setup_test

import (
	"strings"
	"testing"

	"github.com/tandem/tandem/internal/agent/setup"
	"github.com/tandem/tandem/internal/capture/model"
	"github.com/tandem/tandem/session"
)

func TestLinesAddedInsideTheBlockAreKept(t *testing.T) {
	m := newMachine(t, map[string]string{"repo/AGENTS.md": "# Rules\n"})
	m.run(setup.Request{}, session.Codex)
	m.write("repo/AGENTS.md", strings.Replace(m.files()["repo/AGENTS.md"], "- Before", "- Ask first.\n- Before", 1))
	if again := m.run(setup.Request{}, session.Codex); len(again.Changes) > 0 {
		t.Errorf("set-up changed %s", again.Paths())
	}
	m.run(setup.Request{Uninstall: true}, session.Codex)
	if got := m.files()["repo/AGENTS.md"]; got != "# Rules\n\n- Ask first.\n" {
		t.Errorf("got %q", got)
	}
}

func TestAnEditedPluginIsKeptAndNamed(t *testing.T) {
	const plugin = "repo/.opencode/plugins/tandem.js"
	m := newMachine(t, nil)
	m.run(setup.Request{}, session.OpenCode)
	m.write(plugin, m.files()[plugin]+"// mine\n")
	for _, req := range []setup.Request{{Capture: model.Heuristic}, {Uninstall: true}} {
		plan := m.run(req, session.OpenCode)
		if got := m.files()[plugin]; !strings.HasSuffix(got, "// mine\n") || !strings.Contains(got, `"Stop", `) {
			t.Errorf("%+v left %q", req, got)
		}
		if notes := strings.Join(plan.Notes, "\n"); !strings.Contains(notes, "tandem.js was kept") {
			t.Errorf("%+v said %q", req, notes)
		}
	}
}

func TestAPluginCheckedOutOnWindowsIsNotTakenForEdited(t *testing.T) {
	const plugin = "repo/.opencode/plugins/tandem.js"
	m := newMachine(t, nil)
	m.run(setup.Request{}, session.OpenCode)
	m.write(plugin, "\ufeff"+strings.ReplaceAll(m.files()[plugin], "\n", "\r\n"))
	m.run(setup.Request{Uninstall: true}, session.OpenCode)
	if _, left := m.files()[plugin]; left {
		t.Error("the plugin was left")
	}
}

func TestAFileThatImportsTheSharedOneDoesNotRepeatTheBlock(t *testing.T) {
	for _, claudeFile := range []string{"", "@AGENTS.md\n", "\ufeff@./AGENTS.md\r\nMore.\r\n"} {
		m := newMachine(t, map[string]string{"repo/AGENTS.md": "mine\n", "repo/CLAUDE.md": claudeFile})
		m.run(setup.Request{}, session.Codex, session.ClaudeCode)
		m.run(setup.Request{Uninstall: true}, session.Codex)
		claude, shared := m.files()["repo/CLAUDE.md"], m.files()["repo/AGENTS.md"]
		if strings.Contains(claude, "## Tandem") || strings.Count(claude, "AGENTS.md") != 1 {
			t.Errorf("CLAUDE.md went from %q to %q", claudeFile, claude)
		}
		if !strings.Contains(shared, "## Tandem") {
			t.Errorf("beside %q, AGENTS.md is %q", claudeFile, shared)
		}

		m.run(setup.Request{Uninstall: true}, session.ClaudeCode)
		if files := m.files(); files["repo/CLAUDE.md"] != claudeFile || files["repo/AGENTS.md"] != "mine\n" {
			t.Errorf("uninstalling left %q", files)
		}
	}
}
