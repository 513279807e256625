package edit

import (
	"errors"
	"fmt"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// ownTable marks the header of a table that AddTable wrote. There is no closing
// mark, because programs that rewrite TOML put their new tables in front of it.
const ownTable = " # added by td setup"

// AddTable appends the table [parent.name] to a TOML text that does not define it.
func AddTable(text, parent, name, body string) (string, error) {
	defined, err := hasTable(text, parent, name)
	if err != nil || defined {
		return text, err
	}
	added := appendParagraph(text, fmt.Sprintf("[%s.%s]%s\n%s", parent, name, ownTable, body))
	if _, err := hasTable(added, parent, name); err != nil {
		return "", fmt.Errorf("%s is not written as a [table], so [%[1]s.%s] cannot be added to it", parent, name)
	}
	return added, nil
}

// RemoveTable takes out a table that AddTable wrote, and the tables inside it.
func RemoveTable(text, parent, name string) (string, error) {
	header := "[" + parent + "." + name
	if _, err := hasTable(text, parent, name); err != nil || !strings.Contains(text, header+"]"+ownTable) {
		return text, err
	}
	for _, prefix := range []string{header + "]", header + "."} {
		for start, end := findTable(text, prefix); start != end; start, end = findTable(text, prefix) {
			text = cutParagraph(text, start, end)
		}
	}
	_, err := hasTable(text, parent, name)
	return text, err
}

// findTable returns the span from the first header with the prefix to its last setting.
func findTable(text, prefix string) (start, end int) {
	offset := len(text) - len(strings.TrimPrefix(text, byteOrderMark))
	for line := range strings.Lines(text[offset:]) {
		content, inside := strings.TrimSpace(line), start != end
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

func hasTable(text, parent, name string) (bool, error) {
	var settings map[string]any
	if err := toml.Unmarshal([]byte(strings.TrimPrefix(text, byteOrderMark)), &settings); err != nil {
		if located, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ := located.Position()
			return false, fmt.Errorf("line %d: %w", line, err)
		}
		return false, err
	}
	tables, _ := settings[parent].(map[string]any)
	return tables[name] != nil, nil
}
