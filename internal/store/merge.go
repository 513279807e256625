package store

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"time"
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
	case v.base == nil || v.theirs == nil || v.ours == nil:
		return v.ours, []string{wholeRecord}, nil
	}
	var base, theirs, ours fields
	err = errors.Join(json.Unmarshal(v.base, &base), json.Unmarshal(v.theirs, &theirs), json.Unmarshal(v.ours, &ours))
	if err != nil {
		return nil, nil, err
	}
	ourChanges := differing(base, ours)
	weMovedIssue := table == IssueTable && slices.ContainsFunc(ourChanges, isWorkflow)
	for _, name := range differing(base, theirs) {
		switch {
		case bytes.Equal(ours[name], theirs[name]):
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
	merged, err = marshal(ours)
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

// differing lists the fields that are not the same in both, in order.
func differing(a, b fields) []string {
	names := fields{}
	maps.Copy(names, a)
	maps.Copy(names, b)
	maps.DeleteFunc(names, func(name string, _ json.RawMessage) bool { return bytes.Equal(a[name], b[name]) })
	return slices.Sorted(maps.Keys(names))
}

func laterTime(a, b json.RawMessage) json.RawMessage {
	var first, second time.Time
	_, _ = json.Unmarshal(a, &first), json.Unmarshal(b, &second) // one that is absent stays the zero time
	if second.After(first) {
		return b
	}
	return a
}

func union(a, b json.RawMessage) json.RawMessage {
	var all, more []json.RawMessage
	_, _ = json.Unmarshal(a, &all), json.Unmarshal(b, &more) // one that is absent stays empty
	for _, item := range more {
		if !slices.ContainsFunc(all, func(other json.RawMessage) bool { return bytes.Equal(item, other) }) {
			all = append(all, item)
		}
	}
	joined, _ := marshal(all)
	return joined
}
