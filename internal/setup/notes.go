package setup

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/tandem/tandem/session"
)

// notes says what set-up cannot do for the user. It never widens a sandbox itself.
func (p Place) notes(req Request, plan *Plan) []string {
	notes := []string{}
	note := func(format string, args ...any) { notes = append(notes, fmt.Sprintf(format, args...)) }
	if req.Scope == Project && !exists(p.Store) {
		note("This project has no store yet, and the hooks stay silent until it does: run `td init`.")
	}
	if req.Scope == Project && len(plan.Changes) > 0 {
		note("Commit the project's files, so that every worktree and clone has them. Until then `td workspace new` copies the hooks.")
	}
	for _, h := range req.Hosts {
		if !req.BriefingOnly {
			notes = append(notes, p.hostNotes(h, req.Scope)...)
		}
		if req.Capture == "" && !req.KeepCapture && p.captureIn(h, req.Scope) != "" {
			note("Auto-capture was on for %s, and goes off without --auto-capture.", h)
		}
	}
	if req.Capture != "" {
		notes = append(notes, req.Capture.Disclosure(p.Getenv))
	}
	return slices.Clip(notes)
}

func (p Place) hostNotes(h session.Kind, scope Scope) []string {
	store := filepath.ToSlash(p.Store)
	if scope == User {
		store = "/path/to/project/.todos"
	}
	sandbox := func(agent, setting, file string) string {
		return fmt.Sprintf("If %s runs sandboxed in a linked worktree, let it write the store: add %q to %s in %s.", agent, store, setting, file)
	}
	switch h {
	case session.ClaudeCode:
		return []string{sandbox("Claude Code", "sandbox.filesystem.allowWrite", p.files(h, User).hooks)}
	case session.Codex:
		return []string{
			"Codex skips new or changed hooks until you trust them: open /hooks in Codex.",
			sandbox("Codex", "writable_roots under [sandbox_workspace_write]", p.files(h, User).servers),
		}
	case session.Cursor:
		return []string{sandbox("Cursor", "additionalReadwritePaths", filepath.Join(p.files(h, User).dir, "sandbox.json"))}
	case session.Gemini:
		return []string{fmt.Sprintf("If Gemini CLI runs sandboxed in a linked worktree, let it write the store: start it with --include-directories %q "+
			"under macOS's Seatbelt, or with SANDBOX_MOUNTS=%q in a container.", store, store+":"+store+":rw")}
	case session.OpenCode:
		if f := p.files(h, scope); !exists(f.instructions) && hasOwnWords(readText(p.files(session.ClaudeCode, scope).instructions)) {
			return []string{`OpenCode reads CLAUDE.md only where there is no AGENTS.md: to keep it, list it under "instructions" in ` + p.show(f.servers) + "."}
		}
	case session.Copilot:
	}
	return nil
}
