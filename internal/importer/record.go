package importer

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/tandem/tandem/internal/text"
)

// record is a JSON object or a database row. It is lenient, because real files
// are: createdAt is created_at, a number may stand for a string and one value
// for a list.
type record []field

type field struct {
	key   string
	value gjson.Result
	// read is set once the value has been asked for, so that the fields which were not can be reported.
	read bool
}

// newRecord is nil for anything but an object.
func newRecord(object gjson.Result) record {
	if !object.IsObject() {
		return nil
	}
	fields := make(record, 0, 8)
	object.ForEach(func(key, value gjson.Result) bool {
		fields = append(fields, field{key: key.Str, value: value})
		return true
	})
	return fields
}

// get finds the first of the keys that has a value.
func (r record) get(keys ...string) gjson.Result {
	for _, key := range keys {
		for n := range r {
			if f := &r[n]; sameKey(f.key, key) && !isEmpty(f.value) {
				f.read = true
				return f.value
			}
		}
	}
	return gjson.Result{}
}

func isEmpty(value gjson.Result) bool {
	return value.Type == gjson.Null || value.Type == gjson.String && value.Str == ""
}

// has reports whether any of the keys is there, with a value or without.
func (r record) has(keys ...string) bool {
	return slices.ContainsFunc(r, func(f field) bool { return f.isOneOf(keys) })
}

func (f field) isOneOf(keys []string) bool {
	return slices.ContainsFunc(keys, func(key string) bool { return sameKey(f.key, key) })
}

// sameKey compares a key as it was written with one in snake case.
func sameKey(written, snake string) bool {
	at := 0
	for n := range len(written) {
		c := written[n]
		if c == '_' || c == '-' || c == ' ' {
			continue
		}
		if at < len(snake) && snake[at] == '_' {
			at++
		}
		if 'A' <= c && c <= 'Z' {
			c += 'a' - 'A'
		}
		if at == len(snake) || c != snake[at] {
			return false
		}
		at++
	}
	return at == len(snake)
}

// text is free text, with Unix line ends.
func (r record) text(keys ...string) string {
	return strings.ReplaceAll(r.get(keys...).String(), "\r\n", "\n")
}

// word is an id, a name or one of a set of values.
func (r record) word(keys ...string) string { return strings.TrimSpace(r.get(keys...).String()) }

// keyword is a word whose letter case means nothing.
func (r record) keyword(keys ...string) string {
	return strings.ReplaceAll(strings.ToLower(r.word(keys...)), "-", "_")
}

func (r record) flag(keys ...string) bool { return r.get(keys...).Bool() }

func (r record) object(keys ...string) record { return newRecord(r.get(keys...)) }

func (r record) list(keys ...string) []gjson.Result { return r.get(keys...).Array() }

func (r record) texts(keys ...string) []string {
	var texts []string
	for _, item := range r.list(keys...) {
		if !isEmpty(item) {
			texts = append(texts, item.String())
		}
	}
	return texts
}

// words reads a list, or a string that joins one with commas.
func (r record) words(keys ...string) []string {
	items := r.texts(keys...)
	if value := r.get(keys...); value.Type == gjson.String {
		items = strings.Split(value.Str, ",")
	}
	for n, item := range items {
		items[n] = strings.TrimSpace(item)
	}
	return slices.DeleteFunc(items, func(item string) bool { return item == "" })
}

// saysSomething is false for the values that tools write for a field which is not in use.
func (f field) saysSomething() bool {
	if f.value.Type == gjson.JSON {
		return len(nodesOf(f.value)) > 0 && strings.Trim(f.value.Raw, "{} \t\r\n") != ""
	}
	return !slices.Contains([]string{"", "false", "0"}, f.value.String())
}

// others reads every field with a value but the known ones, as "key: value" lines.
func (r record) others(known []string) string {
	var lines []string
	for n := range r {
		f := &r[n]
		if f.isOneOf(known) || !f.saysSomething() {
			continue
		}
		f.read = true
		value := f.value.String()
		if f.value.Type == gjson.JSON {
			value = f.value.Get(`@pretty:{"sortKeys":true}|@ugly`).Raw
		}
		lines = append(lines, f.key+": "+value)
	}
	slices.Sort(lines)
	return strings.Join(lines, "\n")
}

// reportUnread names each field of a record that has a value which nothing asked for. repeats are fields that
// only say again what others do.
func (s *Source) reportUnread(name string, r record, repeats ...string) {
	for _, f := range r {
		if !f.read && f.saysSomething() && !f.isOneOf(repeats) {
			s.adjust(name, fmt.Sprintf("the field %q was left out", text.Clip(f.key, 40)))
		}
	}
}

// parseTime reads every spelling of a time that has one meaning. One without a
// zone is in UTC, as SQLite writes it.
func parseTime(written string) (time.Time, bool) {
	if t, err := time.Parse(time.RFC3339, written); err == nil {
		return t, inRange(t)
	}
	if n, err := strconv.ParseFloat(written, 64); err == nil && n >= 1e8 && n < 1e14 {
		if n < 1e11 {
			n *= 1000 // seconds since 1970, not milliseconds
		}
		return time.UnixMilli(int64(n)).UTC(), true
	}
	// Old databases of td hold Go's own spelling, with a reading of the monotonic clock.
	written, _, _ = strings.Cut(strings.ToUpper(written), " M=")
	written = strings.TrimSuffix(strings.TrimSuffix(written, " UTC"), " GMT")
	for _, day := range []string{"2006-1-2", "2006/1/2", "20060102", "2 Jan 2006", "2 January 2006", "2-Jan-2006",
		"Jan 2, 2006", "January 2, 2006", "Mon, 2 Jan 2006"} {
		for _, clock := range []string{" 15:04:05", "T15:04:05", " 15:04", "T15:04", "T150405", " 3:04:05 PM", " 3:04 PM", ""} {
			for _, zone := range []string{"Z07:00", "", "Z0700", "Z07", " Z07:00", " -0700", " -0700 MST"} {
				if t, err := time.Parse(day+clock+zone, written); err == nil {
					return t, inRange(t)
				}
			}
		}
	}
	return time.Time{}, false
}

// inRange reports whether JSON can hold t.
func inRange(t time.Time) bool { return t.UTC().Year() >= 0 && t.UTC().Year() <= 9999 }
