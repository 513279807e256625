package log

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// Place is a field of a record or, if File is set, a file of the store.
type Place struct {
	Table, Key, Field string
	File              string
}

// String names the place for the user.
func (p Place) String() string {
	if p.File != "" {
		return p.File
	}
	return "the " + p.Field + " of " + strings.ReplaceAll(p.Table, "_", " ") + " " + p.Key
}

// isStatement reports whether a field holds what an entry says.
func (p Place) isStatement() bool {
	fields := []string{"message", "done", "remaining", "decisions", "uncertain"}
	return p.Table == EntryTable && slices.Contains(fields, p.Field)
}

// isProse reports whether a field holds what somebody typed, and nothing by which one record finds another.
func (p Place) isProse() bool {
	fields := []string{
		"text", "title", "description", "acceptance", "goal", "outcome", "content", "reason", "external",
		"labels", "label", "sprint", "touches", "dirty_files", "query", "value", "name", "warnings",
	}
	typed := p.isStatement() || slices.Contains(fields, p.Field)
	return typed && !p.isName()
}

// isName reports whether a field names a branch, a worktree or a file. Records find each other and git's objects by
// these, so a secret is replaced in all of them or in none.
func (p Place) isName() bool {
	switch p.Field {
	case "branch", "created_branch", "base", "worktree", "workspace", "file_path", "pattern", "aliases", "origin":
		return true
	case "name":
		return p.Table == WorkspaceTable
	case keyField:
		return p.Table == WorkspaceTable || p.Table == LinkTable || p.Table == LockTable
	default:
		return false
	}
}

// keyField is the Field of a Place that is a record's key.
const keyField = "key"

// mapStrings returns the change with its key and every string in it passed through replace.
func (c Change) mapStrings(replace func(Place, string) string) Change {
	at := Place{Table: c.Table, Key: c.Key, Field: keyField}
	return Change{c.Table, replace(at, c.Key), mapStrings(c.Set, at, replace), mapStrings(c.Was, at, replace)}
}

// mapStrings returns a JSON value byte for byte if replace changes none of its strings.
func mapStrings(value json.RawMessage, at Place, replace func(Place, string) string) json.RawMessage {
	changed := false
	mapPart := func(part json.RawMessage, at Place) json.RawMessage {
		mapped := mapStrings(part, at, replace)
		changed = changed || !bytes.Equal(part, mapped)
		return mapped
	}
	// The value is from a line whose checksum holds, so decoding it and encoding it again cannot fail.
	var decoded any
	switch {
	case bytes.HasPrefix(value, []byte("{")):
		var object Fields
		_ = json.Unmarshal(value, &object)
		for _, name := range slices.Sorted(maps.Keys(object)) {
			object[name] = mapPart(object[name], Place{Table: at.Table, Key: at.Key, Field: name})
		}
		decoded = object
	case bytes.HasPrefix(value, []byte("[")):
		var list []json.RawMessage
		_ = json.Unmarshal(value, &list)
		for i, part := range list {
			list[i] = mapPart(part, at)
		}
		decoded = list
	case bytes.HasPrefix(value, []byte(`"`)):
		var words string
		_ = json.Unmarshal(value, &words)
		replaced := replace(at, words)
		changed = replaced != words
		decoded = replaced
	}
	if !changed {
		return value
	}
	mapped, _ := Marshal(decoded)
	return mapped
}

// places is a set that keeps its order.
type places struct {
	list []Place
	has  map[Place]bool
}

func (p *places) add(place Place) {
	if p.has == nil {
		p.has = map[Place]bool{}
	}
	if !p.has[place] {
		p.has[place] = true
		p.list = append(p.list, place)
	}
}
