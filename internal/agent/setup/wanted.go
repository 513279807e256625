package setup

import (
	"slices"

	"github.com/tandem/tandem/internal/agent"
)

// wantedParts lists an agent's parts. Each one's add function does what the request asks for, which for an
// uninstall is to remove the part.
func (p Place) wantedParts(a agent.Agent, req Request) []part {
	basics := p.basicParts(a, req)
	wiring := p.wiring(a, req.Scope)
	switch {
	case req.BriefingOnly && req.Uninstall:
		return mapParts(basics, part.absent)
	case req.BriefingOnly:
		return basics
	case req.Uninstall && req.Permissions:
		return append(mapParts(basics, part.asItIs), mapParts(grantedParts(wiring), part.absent)...)
	case req.Uninstall:
		return mapParts(append(basics, grantedParts(wiring)...), part.absent)
	case req.Permissions:
		return append(basics, rightsParts(wiring)...)
	}
	return append(basics, mapParts(grantedParts(wiring), part.asItIs)...)
}

// basicParts lists everything but the rights.
func (p Place) basicParts(a agent.Agent, req Request) []part {
	hooks := p.hookFile(a, req.Scope)
	parts := []part{hooks.part(wantedMoments(req, hooks.subscribed()))}
	if !req.KeepCapture {
		parts = append(parts, p.consentPart(a.Kind, req.Scope, req.Capture))
	}
	if req.BriefingOnly {
		return parts
	}

	wiring := p.wiring(a, req.Scope)
	parts = append(parts, serverPart(wiring.Server))
	if wiring.StatusLine {
		parts = append(parts, p.statusLinePart(a, req.Scope))
	}
	if wiring.Instructions.Path == "" {
		return parts
	}
	instructions := instructionsPart(wiring.Instructions)
	if instructions.path != wiring.Instructions.Path {
		parts = append(parts, importPart(wiring.Instructions))
	}
	if req.Uninstall && p.readByAnother(instructions.path, req) {
		return parts
	}
	return append(parts, instructions)
}

// wantedMoments lists the moments to subscribe to. A request for the briefing alone does not reduce a full set-up.
func wantedMoments(req Request, present []agent.Moment) []agent.Moment {
	moments := agent.Coordination()
	if req.BriefingOnly && !slices.Contains(present, agent.BeforeEdit) {
		moments = []agent.Moment{agent.SessionStart}
	}
	keepsCapture := req.KeepCapture && slices.Contains(present, agent.Prompt)
	if req.Capture != "" || keepsCapture {
		moments = append(moments, agent.Capture()...)
	}
	return moments
}

// readByAnother reports whether an agent that stays wired in finds its block in the file.
func (p Place) readByAnother(path string, req Request) bool {
	for _, other := range agent.All() {
		instructions := p.wiring(other, req.Scope).Instructions
		if slices.Contains(req.Hosts, other.Kind) || instructions.Path == "" {
			continue
		}
		wiredIn := slices.Contains(p.hookFile(other, req.Scope).subscribed(), agent.BeforeEdit)
		if wiredIn && resolve(blockFile(instructions)) == resolve(path) {
			return true
		}
	}
	return false
}

func mapParts(parts []part, change func(part) part) []part {
	changed := make([]part, len(parts))
	for i, one := range parts {
		changed[i] = change(one)
	}
	return changed
}
