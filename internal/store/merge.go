package store

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"github.com/tandem/tandem/internal/store/log"
)

// versions are one record as JSON: before and after a change in a diverged copy, and as the log has it. Each is nil
// where the record does not exist.
type versions struct{ base, theirs, ours []byte }

// wholeRecord is the clash of a record that one side made or removed, and the other has differently.
const wholeRecord = "the whole record"

// merge applies their change to our record. Where both changed a field, ours stays, and the field is a clash.
func merge(table string, v versions) (merged []byte, clashes []string, err error) {
	switch {
	case bytes.Equal(v.ours, v.base), bytes.Equal(v.ours, v.theirs):
		return v.theirs, nil, nil
	case v.base == nil, v.theirs == nil, v.ours == nil:
		return v.ours, []string{wholeRecord}, nil
	}
	var base, theirs, ours log.Fields
	err = errors.Join(json.Unmarshal(v.base, &base), json.Unmarshal(v.theirs, &theirs), json.Unmarshal(v.ours, &ours))
	if err != nil {
		return nil, nil, err
	}
	ourChanges := base.Differing(ours)
	weMovedIssue := table == IssueTable && slices.ContainsFunc(ourChanges, isWorkflow)
	for _, name := range base.Differing(theirs) {
		if bytes.Equal(ours[name], theirs[name]) {
			continue
		}
		switch {
		case name == "updated_at":
			ours[name] = laterTime(ours[name], theirs[name])
		case name == "implementers":
			// Whoever worked on the issue in either history must stay barred from approving it.
			ours[name] = union(ours[name], theirs[name])
		case slices.Contains(ourChanges, name), weMovedIssue && isWorkflow(name):
			clashes = append(clashes, name)
		case theirs[name] == nil:
			delete(ours, name)
		default:
			ours[name] = theirs[name]
		}
	}
	merged, err = log.Marshal(ours)
	return merged, clashes, err
}

// isWorkflow reports whether a field of an issue is part of who holds it and how far it has come. These make sense only
// together: their approval, merged with our later submission, would approve a commit that nobody has seen.
func isWorkflow(field string) bool {
	return !slices.Contains([]string{
		"title", "description", "acceptance", "goal", "type", "priority", "points", "labels", "sprint", "parent_id",
		"depends_on", "touches", "external", "aliases", "defer_until", "defer_count", "due_date", "updated_at",
	}, field)
}

func laterTime(a, b json.RawMessage) json.RawMessage {
	var first, second time.Time
	// A time that is absent stays the zero time.
	_ = json.Unmarshal(a, &first)
	_ = json.Unmarshal(b, &second)
	if second.After(first) {
		return b
	}
	return a
}

// union returns the JSON list a, followed by the items of b that it lacks.
func union(a, b json.RawMessage) json.RawMessage {
	var all, more []json.RawMessage
	// A list that is absent stays empty.
	_ = json.Unmarshal(a, &all)
	_ = json.Unmarshal(b, &more)
	for _, item := range more {
		if !slices.ContainsFunc(all, func(other json.RawMessage) bool { return bytes.Equal(item, other) }) {
			all = append(all, item)
		}
	}
	joined, _ := log.Marshal(all)
	return joined
}
