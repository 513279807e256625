package edit

import (
	"errors"
	"fmt"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// ownMark ends a line that Tandem wrote: a table's header, or one setting. A table has no closing
// mark, because programs that rewrite TOML put their new tables in front of it.
const ownMark = " # added by td setup"

// A Table is the table [Parent.Name] of a TOML text.
type Table struct{ Parent, Name string }

func (t Table) header() string { return "[" + t.Parent + "." + t.Name + "]" }

// Add appends the table to a text that does not define it.
func (t Table) Add(text, body string) (string, error) {
	settings, err := t.settings(text)
	if err != nil || settings != nil {
		return text, err
	}
	added := appendParagraph(text, t.header()+ownMark+"\n"+body)
	if _, err := t.settings(added); err != nil {
		return "", fmt.Errorf("%s is not written as a [table], so %s cannot be added to it", t.Parent, t.header())
	}
	return added, nil
}

// Remove takes out the table, and the tables inside it, if Add wrote it.
func (t Table) Remove(text string) (string, error) {
	_, err := t.settings(text)
	if err != nil || !t.isOwn(text) {
		return text, err
	}
	text = cutTables(text, t.header())
	text = cutTables(text, "["+t.Parent+"."+t.Name+".")
	_, err = t.settings(text)
	return text, err
}

// Defined reports whether the text defines the table, whoever wrote it.
func (t Table) Defined(text string) bool {
	settings, _ := t.settings(text)
	return settings != nil
}

// Upgrade gives a setting a new value, if Add wrote the table and the setting still has the former value.
func (t Table) Upgrade(text, key, former, value string) string {
	if !t.isOwn(text) {
		return text
	}
	old := key + " = " + former
	return t.editLines(text, func(line string) string {
		if strings.TrimSpace(line) == old {
			return strings.Replace(line, old, key+" = "+value, 1)
		}
		return line
	})
}

// AddSetting puts a setting at the end of the table, unless the table has that key.
func (t Table) AddSetting(text, key, value string) (string, error) {
	settings, err := t.settings(text)
	if err != nil || settings[key] != nil {
		return text, err
	}
	start, end := findTable(text, t.header())
	line := key + " = " + value + ownMark + "\n"
	if !strings.HasSuffix(text[:end], "\n") {
		line = "\n" + strings.TrimSuffix(line, "\n")
	}
	added := text[:end] + inStyleOf(text, line) + text[end:]
	settings, _ = t.settings(added)
	if start == end || settings[key] == nil {
		return "", fmt.Errorf("%s is not written as a plain table, so %s cannot be added to it", t.header(), key)
	}
	return added, nil
}

// RemoveSetting takes out a setting that AddSetting wrote.
func (t Table) RemoveSetting(text, key, value string) string {
	removed := t.editLines(text, func(line string) string {
		if strings.TrimSpace(line) == key+" = "+value+ownMark {
			return ""
		}
		return line
	})
	if !strings.HasSuffix(text, "\n") {
		return strings.TrimSuffix(removed, newlineOf(text))
	}
	return removed
}

func (t Table) isOwn(text string) bool { return strings.Contains(text, t.header()+ownMark) }

// editLines replaces each line of the table, with its line ending, by what change makes of it.
func (t Table) editLines(text string, change func(line string) string) string {
	start, end := findTable(text, t.header())
	var table strings.Builder
	for line := range strings.Lines(text[start:end]) {
		table.WriteString(change(line))
	}
	return text[:start] + table.String() + text[end:]
}

// cutTables removes every table whose header has the prefix.
func cutTables(text, prefix string) string {
	for {
		start, end := findTable(text, prefix)
		if start == end {
			return text
		}
		text = cutParagraph(text, start, end)
	}
}

// findTable returns the span from the first header with the prefix to its last setting.
func findTable(text, prefix string) (start, end int) {
	offset := markLength(text)
	for line := range strings.Lines(text[offset:]) {
		content := strings.TrimSpace(line)
		inside := start != end
		switch {
		case !inside && strings.HasPrefix(content, prefix):
			start, end = offset, offset+len(line)
		case inside && strings.HasPrefix(content, "["):
			return start, end
		case inside && content != "" && !strings.HasPrefix(content, "#"):
			end = offset + len(line)
		}
		offset += len(line)
	}
	return start, end
}

// settings parses the text, and returns the table's settings. They are nil if it is not defined.
func (t Table) settings(text string) (map[string]any, error) {
	var document map[string]any
	if err := toml.Unmarshal([]byte(strings.TrimPrefix(text, byteOrderMark)), &document); err != nil {
		if located, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ := located.Position()
			return nil, fmt.Errorf("line %d: %w", line, err)
		}
		return nil, err
	}
	tables, _ := document[t.Parent].(map[string]any)
	settings, _ := tables[t.Name].(map[string]any)
	return settings, nil
}
