package journal

import (
	"slices"
	"strings"
)

// Handoff is where one context stopped, for the next to carry on from.
type Handoff struct {
	Done      []string `json:"done,omitempty"`
	Remaining []string `json:"remaining,omitempty"`
	Decisions []string `json:"decisions,omitempty"`
	Uncertain []string `json:"uncertain,omitempty"`
}

// Items is every item of every section.
func (h Handoff) Items() []string {
	return slices.Concat(h.Done, h.Remaining, h.Decisions, h.Uncertain)
}

// LastHandoff finds the newest handoff that stands in a timeline.
func LastHandoff(timeline []Entry) (Entry, bool) {
	for _, entry := range slices.Backward(timeline) {
		if entry.Type == HandedOff && entry.Stands() {
			return entry, true
		}
	}
	return Entry{}, false
}

// Tidy trims the items and drops the blank ones.
func (h Handoff) Tidy() Handoff {
	for _, section := range []*[]string{&h.Done, &h.Remaining, &h.Decisions, &h.Uncertain} {
		var kept []string
		for _, item := range *section {
			item = strings.TrimSpace(item)
			if item != "" {
				kept = append(kept, item)
			}
		}
		*section = kept
	}
	return h
}

// HandoffFrom makes a handoff out of what was logged since the last one among
// the entries or, if nothing was, repeats that one.
func HandoffFrom(entries []Entry) Handoff {
	var h, last Handoff
	for _, e := range entries {
		switch {
		case !e.Stands():
		case e.Type == HandedOff:
			h = Handoff{}
			last = e.Handoff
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
