package setup

import (
	"slices"
	"strings"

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
	// Permissions asks for the agents' rights too. Without it, those that were granted stay.
	Permissions bool
	// Uninstall takes everything out or, with Permissions, only the rights.
	Uninstall bool
}

// Plan is the changes that a request comes to. Making one writes nothing.
type Plan struct {
	Changes []*Change `json:"changes"`
	// Notes say what is left for the user to do or to know.
	Notes []string `json:"notes"`

	place Place
}

// Paths lists the files that the plan changes.
func (plan *Plan) Paths() string {
	var paths []string
	for _, change := range plan.Changes {
		paths = append(paths, change.Path)
	}
	return strings.Join(paths, ", ")
}

// Plan works out a request. If any file cannot be understood, there is no plan.
func (p Place) Plan(req Request) (*Plan, error) {
	if p.home() == "" {
		return nil, fault.New(fault.InvalidInput, "HOME is not set, so the agents' settings cannot be found")
	}
	var parts []part
	for _, kind := range req.Hosts {
		parts = append(parts, p.wantedParts(agent.Of(kind), req)...)
	}
	plan, err := p.planParts(parts)
	if err != nil {
		return nil, err
	}
	plan.Notes = append(plan.Notes, p.editedNotes(parts, req)...)
	if !req.Uninstall {
		plan.Notes = append(plan.Notes, p.notes(req, plan)...)
	}
	return plan, nil
}

// planParts groups the parts by file, and works out one change for each file that needs any.
func (p Place) planParts(parts []part) (*Plan, error) {
	var paths []string
	byFile := map[string][]part{}
	for _, part := range parts {
		path := resolve(part.path)
		if byFile[path] == nil {
			paths = append(paths, path)
		}
		byFile[path] = append(byFile[path], part)
	}

	plan := &Plan{Changes: []*Change{}, Notes: []string{}, place: p}
	for _, path := range paths {
		change, err := p.planFile(path, byFile[path])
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
func (p Place) planFile(path string, parts []part) (*Change, error) {
	before, err := load(path)
	if err != nil {
		return nil, err
	}
	after, err := addAll(before.text, parts)
	if err != nil || after == before.text {
		return nil, err
	}

	// A text is bare once all of Tandem's parts are taken out of it.
	bareBefore, err := removeAll(before.text, parts)
	if err != nil {
		return nil, err
	}
	bareAfter, err := removeAll(after, parts)
	if err != nil {
		return nil, err
	}
	hadParts := before.text != bareBefore
	hasParts := after != bareAfter
	next := content{text: after, exists: true}
	switch {
	case hadParts && !hasParts: // Nothing of Tandem's is left, so the file goes back to what it was.
		return p.newChange(path, before, p.restore(path, bareBefore), &receipt{}), nil
	case !hadParts && hasParts: // The file was all the user's.
		return p.newChange(path, before, next, newReceipt(bareAfter, before)), nil
	case hasParts && bareAfter != bareBefore: // This change too leaves a trace, so the receipt has to undo both.
		return p.newChange(path, before, next, newReceipt(bareAfter, p.restore(path, bareBefore))), nil
	default: // An upgrade, or a new list of events in a script that the user has edited. The receipt still fits.
		return p.newChange(path, before, next, nil), nil
	}
}

func addAll(text string, parts []part) (_ string, err error) {
	for _, part := range parts {
		text, err = part.add(text)
		if err != nil {
			return "", err
		}
	}
	return text, nil
}

// removeAll goes backwards, because a part may lie inside an earlier one, as a right does in the server's entry.
func removeAll(text string, parts []part) (_ string, err error) {
	for _, part := range slices.Backward(parts) {
		text, err = part.remove(text)
		if err != nil {
			return "", err
		}
	}
	return text, nil
}
