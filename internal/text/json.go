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

func overridesDirection(r rune) bool {
	return r >= '\u202a' && r <= '\u202e' || r >= '\u2066' && r <= '\u2069'
}
