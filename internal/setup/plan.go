package setup

import (
	"slices"

	"github.com/tandem/tandem/internal/agent"
	"github.com/tandem/tandem/internal/capture/model"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/session"
)

// Request says what should be wired in, or out.
type Request struct {
	Hosts []session.Kind
	Scope Scope
	// BriefingOnly asks for the session-start hook, and leaves the rest as it is.
	BriefingOnly bool
	// Capture is auto-capture's back end. Empty switches auto-capture off,
	// unless KeepCapture leaves it as it is.
	Capture     model.Backend
	KeepCapture bool
	Uninstall   bool
}

// Plan is the changes that a request comes to. Making one writes nothing.
type Plan struct {
	Changes []*Change `json:"changes"`
	// Notes say what is left for the user to do or to know.
	Notes []string `json:"notes"`

	place Place
}

// Plan works out a request. If any file cannot be understood, there is no plan.
func (p Place) Plan(req Request) (*Plan, error) {
	if p.home() == "" {
		return nil, fault.New(fault.InvalidInput, "HOME is not set, so the agents' settings cannot be found")
	}
	var parts []part
	for _, h := range req.Hosts {
		parts = append(parts, p.parts(h, req)...)
	}
	plan, err := p.planParts(parts, req.Uninstall)
	if err == nil && !req.Uninstall {
		plan.Notes = p.notes(req, plan)
	}
	return plan, err
}

func (p Place) parts(h session.Kind, req Request) []part {
	f := p.files(h, req.Scope)
	present := subscribed(f.hooks, h)
	moments := agent.Coordination()
	if req.BriefingOnly && !slices.Contains(present, agent.BeforeEdit) {
		moments = []agent.Moment{agent.SessionStart}
	}
	if req.Capture != "" || req.KeepCapture && slices.Contains(present, agent.Prompt) {
		moments = append(moments, agent.Capture()...)
	}
	parts := []part{hooksPart(f.hooks, h, moments)}
	if !req.KeepCapture {
		parts = append(parts, p.consentPart(h, req.Scope, req.Capture))
	}
	if req.BriefingOnly {
		return parts
	}
	parts = append(parts, serverPart(f.servers, h))
	if h == session.ClaudeCode {
		parts = append(parts, p.statusLinePart(req.Scope))
	}
	if f.instructions != "" && (!req.Uninstall || !p.readByAnother(f.instructions, req)) {
		parts = append(parts, instructionsPart(f.instructions))
	}
	return parts
}

// readByAnother reports whether an agent that stays wired in shares the instruction file.
func (p Place) readByAnother(instructions string, req Request) bool {
	return slices.ContainsFunc(agent.Kinds(), func(other session.Kind) bool {
		f := p.files(other, req.Scope)
		return !slices.Contains(req.Hosts, other) && resolve(f.instructions) == resolve(instructions) &&
			slices.Contains(subscribed(f.hooks, other), agent.BeforeEdit)
	})
}

func (p Place) planParts(parts []part, uninstall bool) (*Plan, error) {
	plan := &Plan{Changes: []*Change{}, Notes: []string{}, place: p}
	var paths []string
	byFile := map[string][]part{}
	for _, part := range parts {
		path := resolve(part.path)
		if byFile[path] == nil {
			paths = append(paths, path)
		}
		byFile[path] = append(byFile[path], part)
	}
	for _, path := range paths {
		change, err := p.planFile(path, byFile[path], uninstall)
		if err != nil {
			return nil, fault.New(fault.InvalidInput, "%s was left alone, and nothing was changed: %w", p.show(path), err).
				WithHint("mend that file and try again, or name only the other agents")
		}
		if change != nil {
			plan.Changes = append(plan.Changes, change)
		}
	}
	return plan, nil
}

// planFile returns nil if the file is already as the parts want it.
func (p Place) planFile(path string, parts []part, uninstall bool) (*Change, error) {
	before, err := load(path)
	if err != nil {
		return nil, err
	}
	bare, err := editAll(before.text, parts, true)
	if err != nil {
		return nil, err
	}
	if uninstall {
		if bare == before.text {
			return nil, nil
		}
		return p.newChange(path, before, p.restore(path, bare), &receipt{}), nil
	}
	wired, err := editAll(before.text, parts, false)
	if err != nil || wired == before.text {
		return nil, err
	}
	var keep *receipt
	if bare == before.text { // the file is still all the user's
		if bare, err = editAll(wired, parts, true); err != nil {
			return nil, err
		}
		keep = newReceipt(bare, before)
	}
	return p.newChange(path, before, content{wired, wired != ""}, keep), nil
}

func editAll(text string, parts []part, remove bool) (_ string, err error) {
	for _, part := range parts {
		edit := part.add
		if remove {
			edit = part.remove
		}
		if text, err = edit(text); err != nil {
			return "", err
		}
	}
	return text, nil
}
