package setup

import (
	"fmt"
	"slices"

	"github.com/tandem/tandem/internal/agent"
	"github.com/tandem/tandem/internal/sys/disk"
)

// notes says what set-up cannot do for the user. It never trusts a folder or a hook on their behalf.
func (p Place) notes(req Request, plan *Plan) []string {
	var notes []string
	if req.Scope == Project && !disk.Exists(p.Store) {
		notes = append(notes, "This project has no store yet, and the hooks stay silent until it does: run `td init`.")
	}
	changesProject := slices.ContainsFunc(plan.Changes, func(change *Change) bool { return p.holds(change.file) })
	if req.Scope == Project && changesProject {
		notes = append(notes, "Commit the project's files, so that every worktree and clone has them. "+
			"Until then `td workspace new` copies what it can.")
	}

	lacksRights := false
	for _, kind := range req.Hosts {
		a := agent.Of(kind)
		if !req.BriefingOnly {
			wiring := p.wiring(a, req.Scope)
			notes = append(notes, p.agentNotes(a.Title, wiring, req)...)
			lacksRights = lacksRights || len(grantedParts(wiring)) < len(rightsParts(wiring))
		}
		switchesCaptureOff := req.Capture == "" && !req.KeepCapture
		if switchesCaptureOff && p.captureIn(kind, req.Scope) != "" {
			notes = append(notes, fmt.Sprintf("Auto-capture was on for %s, and goes off without --auto-capture.", kind))
		}
	}
	if lacksRights && !req.Permissions {
		notes = append(notes, "An agent asks before it runs td, and a sandbox keeps it from the store or from git. "+
			"To allow the job, run this again with --permissions.")
	}
	if req.Capture != "" {
		notes = append(notes, req.Capture.Disclosure(p.Getenv))
	}
	return notes
}

func (p Place) agentNotes(title string, wiring agent.Wiring, req Request) []string {
	notes := slices.Clone(wiring.Trust)
	if req.Permissions {
		notes = append(notes, wiring.Rights.Notes...)
	}
	instructions := wiring.Instructions
	if !instructions.Imports && !disk.Exists(instructions.Path) && hidesFallback(instructions) {
		notes = append(notes, fmt.Sprintf(
			`It reads %s only where there is no %s. To keep it, list it under "instructions" in %s.`,
			p.show(instructions.Fallback), p.show(instructions.Path), p.show(wiring.Server.Path)))
	}
	for i, note := range notes {
		notes[i] = title + ": " + note
	}
	return notes
}

// editedNotes names the files of Tandem's that stay because the user has changed them.
func (p Place) editedNotes(parts []part, req Request) []string {
	advice := "For the current version, delete it and run this again."
	if req.Uninstall {
		advice = "It stays in effect until you delete it."
	}
	var notes []string
	for _, part := range parts {
		if part.edited != nil && part.edited(readText(part.path)) {
			notes = append(notes, fmt.Sprintf("%s was kept, because you have edited it. %s", p.show(resolve(part.path)), advice))
		}
	}
	return notes
}
