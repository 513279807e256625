package workspace

import (
	"strings"
	"unicode"
)

// NameFor names a workspace and its branch after an issue: its id, and as many
// whole words of its title as fit.
func NameFor(id, title string) string {
	const maxBytes = 40
	name := id
	separates := func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) }
	for word := range strings.FieldsFuncSeq(strings.ToLower(title), separates) {
		if len(name)+1+len(word) > maxBytes {
			break
		}
		name += "-" + word
	}
	return name
}
