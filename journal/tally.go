package journal

import "cmp"

// Captured reports whether a classifier made the entry, whatever was thought of it since.
func (e *Entry) Captured() bool { return e.Suggested || e.Confidence > 0 }

// Tally counts entries. The zero value is ready to use.
type Tally struct {
	Total    int            `json:"total"`
	ByType   map[Type]int   `json:"by_type"`
	BySource map[Source]int `json:"by_source"`
	// Suggestions says what became of the captured entries.
	Suggestions struct {
		Waiting   int `json:"waiting"`
		Kept      int `json:"kept"`
		Dismissed int `json:"dismissed"`
	} `json:"suggestions"`
}

// Add counts one entry.
func (t *Tally) Add(e *Entry) {
	if t.ByType == nil {
		t.ByType, t.BySource = map[Type]int{}, map[Source]int{}
	}
	t.Total++
	t.ByType[e.Type]++
	t.BySource[cmp.Or(e.Source, "api")]++
	switch {
	case e.Dismissed:
		t.Suggestions.Dismissed++
	case e.Suggested:
		t.Suggestions.Waiting++
	case e.Captured():
		t.Suggestions.Kept++
	}
}
