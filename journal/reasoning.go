package journal

import "slices"

// Reasoning is what a timeline has to say today, newest first. It leaves out
// what was corrected, superseded, dismissed or said again later. A correction
// comes as the type of what it corrects, and each decision of a handoff as a
// decision with the handoff's id.
func Reasoning(timeline []Entry) []Entry {
	type statement struct {
		kind Type
		text string
	}
	var standing []Entry
	said := map[statement]bool{}
	add := func(e Entry) {
		if key := (statement{e.Type, e.Text}); !e.Type.Stated() || !said[key] {
			standing, said[key] = append(standing, e), true
		}
	}
	for _, entry := range slices.Backward(timeline) {
		if !entry.Stands() {
			continue
		}
		entry.Type = role(entry, timeline)
		add(entry)
		if entry.Type != HandedOff {
			continue
		}
		for _, decision := range slices.Backward(entry.Handoff.Decisions) {
			made := entry
			made.Type, made.Text, made.Handoff = Decision, decision, Handoff{}
			add(made)
		}
	}
	return standing
}

// role is the type under which an entry is read.
func role(e Entry, timeline []Entry) Type {
	if e.Type != Correction && e.Type != Supersede {
		return e.Type
	}
	target := e.Corrects
	if target == "" {
		target = e.Supersedes
	}
	issue, n := target.Split()
	if issue != e.Issue || n == 0 || n > len(timeline) {
		if e.Type == Supersede {
			return Decision
		}
		return Finding
	}
	// Only what came before is searched, so a chain of corrections ends.
	switch replaced := role(timeline[n-1], timeline[:n-1]); {
	case replaced == Hypothesis && e.Type == Correction:
		return Finding // it settles the question
	case replaced == Rejection && e.Type == Supersede:
		return Decision // it lifts the rejection: read as one, it would say the opposite
	case replaced.Stated() && replaced != Redirect:
		return replaced
	default:
		return Finding
	}
}

func ofType(entries []Entry, types ...Type) []Entry {
	var matching []Entry
	for _, entry := range entries {
		if slices.Contains(types, entry.Type) {
			matching = append(matching, entry)
		}
	}
	return matching
}
