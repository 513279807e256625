package journal

import "slices"

// Reasoning lists the entries of a timeline that still hold, newest first. It leaves
// out what was corrected, superseded, dismissed or said again later. A correction is
// given the type of the entry that it corrects. Each decision in a handoff becomes an
// entry of its own, with the handoff's id.
func Reasoning(timeline []Entry) []Entry {
	type statement struct {
		kind Type
		text string
	}
	var standing []Entry
	said := map[statement]bool{}
	add := func(e Entry) {
		key := statement{e.Type, e.Text}
		repeated := e.Type.Stated() && said[key]
		if !repeated {
			said[key] = true
			standing = append(standing, e)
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
	// The target may be a correction too. Each step looks only at earlier entries, so
	// a chain of them cannot loop.
	replaced := role(timeline[n-1], timeline[:n-1])
	switch {
	case replaced == Hypothesis && e.Type == Correction:
		// To correct a hypothesis is to say what turned out to be true.
		return Finding
	case replaced == Rejection && e.Type == Supersede:
		// "Use a regexp after all" lifts the rejection of a regexp. Listed under
		// Rejected, it would say the opposite.
		return Decision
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
