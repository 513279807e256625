package setup

import (
	_ "embed"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tandem/tandem/internal/setup/edit"
	"github.com/tandem/tandem/session"
)

// serverName has no underscore, which Gemini CLI would take for the end of the name.
const serverName = "tandem"

// Instructions is the block that set-up puts in an agent's instruction file.
//
//go:embed instructions.md
var Instructions string

// A part is one thing that set-up keeps in one file. Both edits leave a text
// that is as they want it untouched. A missing file is the empty text.
type part struct {
	path        string
	add, remove func(text string) (string, error)
}

// absent turns a part into the demand that it not be there.
func (p part) absent() part { return part{p.path, p.remove, p.remove} }

func jsonPart(path string, add func(*edit.JSON) error, remove func(*edit.JSON)) part {
	editing := func(change func(*edit.JSON) error) func(string) (string, error) {
		return func(text string) (string, error) {
			doc, err := edit.ParseJSON(text)
			if err != nil {
				return "", err
			}
			if err := change(doc); err != nil || !doc.Changed() {
				return text, err
			}
			return doc.String(), nil
		}
	}
	return part{path, editing(add), editing(func(doc *edit.JSON) error { remove(doc); return nil })}
}

// settingPart is a value that is added unless the user has their own, and removed only if it is Tandem's.
func settingPart(path string, keys []string, value string, ours edit.Match) part {
	return jsonPart(path,
		func(doc *edit.JSON) error { return doc.Add(keys, value) },
		func(doc *edit.JSON) { doc.Remove(keys, ours) })
}

func anything(gjson.Result) bool { return true }

func serverPart(path string, h session.Kind) part {
	section, server := "mcpServers", `{"command":"td","args":["mcp"]}`
	switch h {
	case session.Codex:
		return part{
			path: path,
			add: func(text string) (string, error) {
				return edit.AddTable(text, "mcp_servers", serverName, "command = \"td\"\nargs = [\"mcp\"]\n")
			},
			remove: func(text string) (string, error) { return edit.RemoveTable(text, "mcp_servers", serverName) },
		}
	case session.Copilot:
		server = `{"type":"local","command":"td","args":["mcp"],"tools":["*"]}`
	case session.OpenCode:
		section, server = "mcp", `{"type":"local","command":["td","mcp"],"enabled":true}`
	case session.ClaudeCode, session.Cursor, session.Gemini:
	}
	return settingPart(path, []string{section, serverName}, server, func(found gjson.Result) bool {
		return found.Get("command").Raw == gjson.Get(server, "command").Raw
	})
}

func instructionsPart(path string) part {
	add := func(text string) (string, error) {
		// Claude Code reads AGENTS.md only where there is no CLAUDE.md, so ours must not hide it.
		agents := filepath.Join(filepath.Dir(path), "AGENTS.md")
		if filepath.Base(path) == "CLAUDE.md" && !hasOwnWords(text) && hasOwnWords(readText(agents)) {
			return edit.SetBlock(text, "@AGENTS.md\n\n"+Instructions)
		}
		return edit.SetBlock(text, Instructions)
	}
	return part{path, add, edit.RemoveBlock}
}

func hasOwnWords(text string) bool {
	rest, _ := edit.RemoveBlock(text)
	return strings.TrimSpace(rest) != ""
}

// statusLinePart yields to a status line in any of the user's settings, which one here would hide.
func (p Place) statusLinePart(scope Scope) part {
	ours := func(line gjson.Result) bool { return runsTD(line.Get("command").Str, "statusline") }
	line := settingPart(p.files(session.ClaudeCode, scope).hooks, []string{"statusLine"},
		`{"type":"command","command":"td statusline"}`, ours)
	if scope == Project && slices.ContainsFunc([]string{p.files(session.ClaudeCode, User).hooks, p.localClaudeSettings()},
		func(path string) bool { return readJSON(path).Get("statusLine").Exists() }) {
		line.add = func(text string) (string, error) { return text, nil }
	}
	return line
}

// readText is for looking at a file that is not being changed. One that cannot be read says nothing.
func readText(path string) string {
	data, _ := os.ReadFile(path)
	return string(data)
}

// readJSON is readText for settings.
func readJSON(path string) gjson.Result {
	doc, err := edit.ParseJSON(readText(path))
	if err != nil {
		return gjson.Result{}
	}
	return doc.Get()
}
