package importer

import (
	"fmt"
	"slices"
	"strings"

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

// newRecord reads a JSON object. It returns nil, which reads as a record with no fields, for any other value.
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

// get returns the value of the first of the keys that has one, and marks that field as read.
func (r record) get(keys ...string) gjson.Result {
	for _, key := range keys {
		for n := range r {
			f := &r[n]
			if sameKey(f.key, key) && !isEmpty(f.value) {
				f.read = true
				return f.value
			}
		}
	}
	return gjson.Result{}
}

func isEmpty(value gjson.Result) bool {
	emptyString := value.Type == gjson.String && value.Str == ""
	return value.Type == gjson.Null || emptyString
}

// has reports whether any of the keys is there, with a value or without.
func (r record) has(keys ...string) bool {
	return slices.ContainsFunc(r, func(f field) bool { return f.isOneOf(keys) })
}

func (f field) isOneOf(keys []string) bool {
	return slices.ContainsFunc(keys, func(key string) bool { return sameKey(f.key, key) })
}

// sameKey reports whether a key as it was written, such as "createdAt" or "Created At", is the one given in snake
// case. It runs for every field of every record, so it compares in place and builds no string.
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

// text reads free text, and gives it Unix line ends.
func (r record) text(keys ...string) string {
	return own(strings.ReplaceAll(r.get(keys...).String(), "\r\n", "\n"))
}

// word reads an id, a name or one of a set of values, without the space around it.
func (r record) word(keys ...string) string { return own(strings.TrimSpace(r.get(keys...).String())) }

// keyword reads a word in lower case and with "_" for "-", so that "In-Progress" is "in_progress".
func (r record) keyword(keys ...string) string {
	return strings.ReplaceAll(strings.ToLower(r.word(keys...)), "-", "_")
}

func (r record) flag(keys ...string) bool { return r.get(keys...).Bool() }

func (r record) object(keys ...string) record { return newRecord(r.get(keys...)) }

func (r record) list(keys ...string) []gjson.Result { return r.get(keys...).Array() }

// texts reads a list of strings, and leaves out the empty ones.
func (r record) texts(keys ...string) []string {
	var texts []string
	for _, item := range r.list(keys...) {
		if !isEmpty(item) {
			texts = append(texts, own(item.String()))
		}
	}
	return texts
}

// words reads a list, or a string that joins one with commas.
func (r record) words(keys ...string) []string {
	items := r.texts(keys...)
	if value := r.get(keys...); value.Type == gjson.String {
		items = strings.Split(own(value.Str), ",")
	}
	for n, item := range items {
		items[n] = strings.TrimSpace(item)
	}
	return slices.DeleteFunc(items, func(item string) bool { return item == "" })
}

// isInUse is false for the values that tools write for a field which is not in use: "", false, 0, [] and {}.
func (f field) isInUse() bool {
	if f.value.Type == gjson.JSON {
		return len(nodesOf(f.value)) > 0 && strings.Trim(f.value.Raw, "{} \t\r\n") != ""
	}
	return !slices.Contains([]string{"", "false", "0"}, f.value.String())
}

// describeOthers lists every field that is in use, except the known ones, as "key: value" lines.
func (r record) describeOthers(known []string) string {
	var lines []string
	for n := range r {
		f := &r[n]
		if f.isOneOf(known) || !f.isInUse() {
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

// reportUnread notes in the account each field of a record that is in use and that nothing has read. It leaves out
// the fields named in repeats, which only say again what others do.
func (s *Source) reportUnread(name string, r record, repeats ...string) {
	for _, f := range r {
		if !f.read && f.isInUse() && !f.isOneOf(repeats) {
			s.adjust(name, fmt.Sprintf("the field %q was left out", text.Clip(f.key, 40)))
		}
	}
}
