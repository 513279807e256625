package journal

// HandoffFrom makes a handoff out of what was logged since the last one among
// the entries or, if nothing was, repeats that one.
func HandoffFrom(entries []Entry) Handoff {
	var h, last Handoff
	for _, e := range entries {
		switch {
		case !e.Stands():
		case e.Type == HandedOff:
			h, last = Handoff{}, e.Handoff
		case e.Type == Decision, e.Type == Rejection, e.Type == Constraint:
			h.Decisions = append(h.Decisions, e.Text)
		case e.Type == Blocker, e.Type == Hypothesis:
			h.Uncertain = append(h.Uncertain, e.Text)
		case e.Type.Stated():
			h.Done = append(h.Done, e.Text)
		}
	}
	if len(h.Items()) == 0 {
		return last
	}
	return h
}
