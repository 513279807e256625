package log

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	fastjson "github.com/segmentio/encoding/json"
	"github.com/tidwall/gjson"
)

// The tables that a change may name. They are part of the log's format.
const (
	IssueTable       = "issue"
	EntryTable       = "entry"
	SessionTable     = "session"
	FocusTable       = "focus"
	SettingTable     = "setting"
	WorkspaceTable   = "workspace"
	LinkTable        = "link"
	LockTable        = "lock"
	NoteTable        = "note"
	BoardTable       = "board"
	WorkSessionTable = "work_session"
	CheckTable       = "check"
	PushedWorkTable  = "pushed_work"
	PullRequestTable = "pull_request"
	AttemptTable     = "attempt"
)

// Change is what became of one value in one table. A new value has only Set and a removed one only Was. Otherwise they
// hold the fields that differ, with null for one that is absent.
//
// The log states outcomes, not intentions, so replaying it runs no rule and gives the same state whatever the rules
// have since become.
type Change struct {
	Table string          `json:"table"`
	Key   string          `json:"key"`
	Set   json.RawMessage `json:"set,omitempty"`
	Was   json.RawMessage `json:"was,omitempty"`
}

// NewChange returns the change that leads from one JSON object to another. Either is nil where the value does not
// exist.
func NewChange(table, key string, before, after []byte) (Change, error) {
	if before == nil || after == nil {
		return Change{Table: table, Key: key, Set: after, Was: before}, nil
	}
	var oldFields, newFields Fields
	if err := json.Unmarshal(before, &oldFields); err != nil {
		return Change{}, err
	}
	if err := json.Unmarshal(after, &newFields); err != nil {
		return Change{}, err
	}
	setFields, wasFields := Fields{}, Fields{}
	for _, name := range oldFields.Differing(newFields) {
		setFields[name] = newFields[name]
		wasFields[name] = oldFields[name]
	}
	set, errSet := Marshal(setFields)
	was, errWas := Marshal(wasFields)
	return Change{Table: table, Key: key, Set: set, Was: was}, errors.Join(errSet, errWas)
}

// Creates reports whether the change made a new value.
func (c Change) Creates() bool { return c.Was == nil }

// size is about how many bytes the change takes on a line.
func (c Change) size() int {
	return len(`{"table":"","key":"","set":,"was":},`) + len(c.Table) + len(c.Key) + len(c.Set) + len(c.Was)
}

// appendTo adds the change to a line, as encoding/json would write it.
func (c Change) appendTo(line []byte) []byte {
	line = fastjson.AppendEscape(append(line, `{"table":`...), c.Table, 0)
	line = fastjson.AppendEscape(append(line, `,"key":`...), c.Key, 0)
	if len(c.Set) > 0 {
		line = append(append(line, `,"set":`...), c.Set...)
	}
	if len(c.Was) > 0 {
		line = append(append(line, `,"was":`...), c.Was...)
	}
	return append(line, '}')
}

// readChange reads the change that a text starts with, in one pass, and returns its length. Its values are slices of
// data, which has the same bytes as the text. Its names are copies.
func readChange(text string, data []byte) (c Change, length int) {
	length = len("{")
	gjson.Parse(text).ForEach(func(name, value gjson.Result) (more bool) {
		length = value.Index + len(value.Raw)
		raw := data[value.Index:length:length]
		switch name.Str {
		case "table":
			c.Table = tableNamed(value.Str)
		case "key":
			c.Key = strings.Clone(value.Str)
		case "set":
			c.Set = raw
		case "was":
			c.Was = raw
		}
		return strings.HasPrefix(strings.TrimSpace(text[length:]), ",")
	})
	return c, length
}

// tableNamed returns a copy of a table's name. Nearly all of a long log is in two tables, whose names need none.
func tableNamed(name string) string {
	switch name {
	case EntryTable:
		return EntryTable
	case IssueTable:
		return IssueTable
	default:
		return strings.Clone(name)
	}
}

// Apply returns the value after the change, or nil if the change removes it.
func (c Change) Apply(before []byte) ([]byte, error) {
	if c.Set == nil || c.Was == nil {
		return c.Set, nil
	}
	if before == nil {
		return nil, fmt.Errorf("it changes %s %s, which does not exist", c.Table, c.Key)
	}
	var fields Fields
	if err := json.Unmarshal(before, &fields); err != nil {
		return nil, err
	}
	// Decoding into a map keeps the fields that are already in it.
	if err := json.Unmarshal(c.Set, &fields); err != nil {
		return nil, err
	}
	for name, value := range fields {
		if value == nil || string(value) == "null" {
			delete(fields, name)
		}
	}
	return Marshal(fields)
}

// Fields is a JSON object whose values are left encoded.
type Fields map[string]json.RawMessage

// Differing lists the names of the fields that are not the same in both objects, in order.
func (f Fields) Differing(other Fields) []string {
	all := Fields{}
	maps.Copy(all, f)
	maps.Copy(all, other)
	maps.DeleteFunc(all, func(name string, _ json.RawMessage) bool { return bytes.Equal(f[name], other[name]) })
	return slices.Sorted(maps.Keys(all))
}
