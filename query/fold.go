package query

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Fold reduces text to the form in which it is compared: lower case, without
// accents, and with one space for each run of white space or control
// characters. The result therefore never holds a newline or a tab.
func Fold(text string) string {
	if isPlain(text) {
		return strings.ToLower(text)
	}
	text = norm.NFKD.String(text)
	var folded strings.Builder
	folded.Grow(len(text))
	afterSpace := false
	for _, r := range text {
		space := r <= ' ' || r >= '\x7f' && (unicode.IsSpace(r) || unicode.IsControl(r))
		switch {
		case space && afterSpace, isAccent(r):
			continue
		case space:
			folded.WriteByte(' ')
		case 'A' <= r && r <= 'Z':
			folded.WriteByte(byte(r) + 'a' - 'A')
		case r < utf8.RuneSelf:
			folded.WriteByte(byte(r))
		default:
			folded.WriteString(plainLetter(r))
		}
		afterSpace = space
	}
	// Hangul syllables and voiced kana were taken apart with everything else.
	return norm.NFC.String(folded.String())
}

// isPlain is true of printable ASCII with single spaces, which most text is.
func isPlain(text string) bool {
	for i := range len(text) {
		if text[i] < ' ' || text[i] > '~' {
			return false
		}
	}
	return !strings.Contains(text, "  ")
}

// isAccent leaves out the marks of other scripts, which are part of the letter.
func isAccent(r rune) bool { return '\u0300' <= r && r <= '\u036f' }

// plainLetter also covers what Unicode does not take apart into letter and accent.
func plainLetter(r rune) string {
	switch r = unicode.ToLower(unicode.ToUpper(r)); r {
	case 'ß':
		return "ss"
	case 'æ':
		return "ae"
	case 'œ':
		return "oe"
	case 'ø':
		return "o"
	case 'ł':
		return "l"
	case 'đ':
		return "d"
	case '‘', '’':
		return "'"
	case '“', '”':
		return `"`
	}
	return string(r)
}
