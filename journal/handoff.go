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
			if item = strings.TrimSpace(item); item != "" {
				kept = append(kept, item)
			}
		}
		*section = kept
	}
	return h
}
