package text

import (
	"fmt"
	"unicode"
	"unicode/utf8"
)

// SafeJSON escapes the characters that encoding/json leaves raw and that would drive a terminal: DEL, the C1 controls
// and the marks that override the direction of text. They can only occur inside strings, so the value stays the same.
func SafeJSON(encoded []byte) []byte {
	var safe []byte
	copied := 0
	for at := 0; at < len(encoded); {
		if encoded[at] < unicode.MaxASCII {
			at++
			continue
		}
		r, size := utf8.DecodeRune(encoded[at:])
		if unicode.IsControl(r) || overridesDirection(r) {
			safe = append(safe, encoded[copied:at]...)
			safe = fmt.Appendf(safe, `\u%04x`, r)
			copied = at + size
		}
		at += size
	}
	if safe == nil {
		return encoded
	}
	return append(safe, encoded[copied:]...)
}

// overridesDirection reports whether a character can make the text after it read backwards.
func overridesDirection(r rune) bool {
	embedsOrOverrides := '\u202a' <= r && r <= '\u202e'
	isolates := '\u2066' <= r && r <= '\u2069'
	return embedsOrOverrides || isolates
}
