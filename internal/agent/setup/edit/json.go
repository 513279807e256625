package edit

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
	"github.com/tidwall/gjson"
)

// JSON is a settings file, which may have comments and trailing commas.
// New values follow the file's own indentation and line endings.
type JSON struct {
	root    hujson.Value
	mark    string // the byte order mark, if there was one
	indent  string
	newline string
	parsed  string // the text before any edit
}

// A Match says whether a value is one that the caller is looking for.
type Match func(gjson.Result) bool

// ParseJSON reads a settings file. A blank one is an empty object.
func ParseJSON(text string) (*JSON, error) {
	body := strings.TrimPrefix(text, byteOrderMark)
	doc := &JSON{mark: text[:markLength(text)], indent: "  ", newline: newlineOf(text)}
	if strings.ContainsRune(body, 0) {
		return nil, errors.New("it is not UTF-8 text")
	}
	if strings.TrimSpace(body) == "" {
		body = "{}\n"
	}
	doc.parsed = body
	var err error
	doc.root, err = hujson.Parse([]byte(body))
	if err != nil {
		return nil, fmt.Errorf("it is not valid JSON: %s", strings.TrimPrefix(err.Error(), "hujson: "))
	}
	object, ok := doc.root.Value.(*hujson.Object)
	if !ok {
		return nil, errors.New("it does not hold a JSON object")
	}
	if len(object.Members) > 0 {
		if _, indent, ok := splitLastLine(object.Members[0].Name.BeforeExtra); ok {
			doc.indent = indent
		}
	}
	return doc, nil
}

// String returns the file's text, or nothing if no setting or comment is left in it.
func (d *JSON) String() string {
	text := d.root.String()
	if strings.Join(strings.Fields(text), "") == "{}" {
		return ""
	}
	return d.mark + text
}

// Changed reports whether any edit had an effect.
func (d *JSON) Changed() bool { return d.root.String() != d.parsed }

// Get returns the value under the keys, as plain JSON.
func (d *JSON) Get(keys ...string) gjson.Result {
	value := &d.root
	for _, key := range keys {
		at := indexOf(value, key)
		if at < 0 {
			return gjson.Result{}
		}
		value = itemsOf(value).value(at)
	}
	return plain(value)
}

// Add puts the JSON text under the keys, unless they hold a value already.
func (d *JSON) Add(keys []string, text string) error {
	return d.insertOr(keys, text, func(*hujson.Value, layout) error { return nil })
}

// Append adds the JSON text to the list under the keys.
func (d *JSON) Append(keys []string, text string) error {
	return d.insertOr(keys, "["+text+"]", func(list *hujson.Value, at layout) error {
		if _, ok := list.Value.(*hujson.Array); !ok {
			return fmt.Errorf("%q is not a list", strings.Join(keys, "."))
		}
		return d.insert(list, at, "", text)
	})
}

// Replace swaps the value under the keys for the JSON text, or adds it if there is none.
func (d *JSON) Replace(keys []string, text string) error {
	return d.insertOr(keys, text, func(old *hujson.Value, at layout) error {
		multiline := bytes.ContainsRune(hujson.Value{Value: old.Value}.Pack(), '\n')
		formatted, err := d.format(text, layout{multiline: multiline, margin: at.margin})
		if err != nil {
			return err
		}
		value, err := hujson.Parse([]byte(formatted))
		if err != nil {
			return err
		}
		old.Value = value.Value
		return nil
	})
}

// insertOr follows the keys. If one is missing, it inserts leaf under that key and those after it.
// If they all exist, it hands their value to found.
func (d *JSON) insertOr(keys []string, leaf string, found func(*hujson.Value, layout) error) error {
	value, at := &d.root, layout{multiline: true}
	for depth, key := range keys {
		if _, ok := value.Value.(*hujson.Object); !ok {
			return fmt.Errorf("%q is not an object", strings.Join(keys[:depth], "."))
		}
		index := indexOf(value, key)
		if index < 0 {
			for _, inner := range slices.Backward(keys[depth+1:]) {
				leaf = "{" + string(hujson.String(inner)) + ":" + leaf + "}"
			}
			return d.insert(value, at, key, leaf)
		}
		items := itemsOf(value)
		value = items.value(index)
		at = layoutOf(*items.lead(index), at)
	}
	return found(value, at)
}

// Remove deletes the values under the keys that match, and then the objects and
// lists that this left empty. The key "*" stands for every member or element.
func (d *JSON) Remove(keys []string, match Match) {
	remove(&d.root, keys, match)
}

func remove(container *hujson.Value, keys []string, match Match) (removed bool) {
	items := itemsOf(container)
	for i := items.len() - 1; i >= 0; i-- {
		if keys[0] != "*" && items.key(i) != keys[0] {
			continue
		}
		value := items.value(i)
		var unwanted bool
		if len(keys) == 1 {
			unwanted = match(plain(value))
		} else {
			removedInside := remove(value, keys[1:], match)
			removed = removed || removedInside
			unwanted = removedInside && itemsOf(value).blank()
		}
		if unwanted {
			items.delete(i)
			removed = true
		}
	}
	return removed
}

// indexOf finds a member of an object. Of duplicates the last counts, as it does for the agents.
func indexOf(object *hujson.Value, key string) int {
	items := itemsOf(object)
	for i := items.len() - 1; i >= 0; i-- {
		if items.key(i) == key {
			return i
		}
	}
	return -1
}

// plain drops a value's comments and trailing commas, so that gjson can read it.
func plain(value *hujson.Value) gjson.Result {
	standard := value.Clone()
	standard.Minimize()
	return gjson.ParseBytes(standard.Pack())
}
