package todo

import (
	"strings"

	"github.com/tandem/tandem/internal/sys/randomid"
)

// ID names an issue: "td-" and six hex digits. Imported ones may have more or fewer.
type ID string

const idPrefix = "td-"

// NewID draws random ids until it finds one that is not taken.
func NewID(taken func(ID) bool) ID { return randomid.New(idPrefix, taken) }

// ParseID reads an id or the start of one, in any letter case, with or without
// the prefix. It is false for text of any other shape.
func ParseID(text string) (ID, bool) {
	digits := strings.TrimPrefix(strings.ToLower(strings.TrimSpace(text)), idPrefix)
	if digits == "" || strings.Trim(digits, "0123456789abcdef") != "" {
		return "", false
	}
	return ID(idPrefix + digits), true
}

// Digits is the id without its prefix.
func (id ID) Digits() string { return strings.TrimPrefix(string(id), idPrefix) }
