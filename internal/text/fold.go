package text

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
	folded := make([]byte, 0, 512)
	var last byte
	for i := range len(text) {
		c := text[i]
		switch {
		case c-'A' <= 'Z'-'A':
			c += 'a' - 'A'
		case c >= utf8.RuneSelf:
			return foldUnicode(text)
		case c < ' ' || c == '\x7f':
			c = ' '
		}
		if c|last != ' ' || last == 0 { // unless both are spaces
			folded = append(folded, c)
		}
		last = c
	}
	return string(folded)
}

func foldUnicode(text string) string {
	var folded strings.Builder
	folded.Grow(len(text))
	afterSpace := false
	for _, r := range norm.NFKD.String(text) {
		space := unicode.IsSpace(r) || unicode.IsControl(r)
		switch {
		case space && afterSpace, isAccent(r):
			continue
		case space:
			folded.WriteByte(' ')
		case r < utf8.RuneSelf:
			folded.WriteRune(unicode.ToLower(r))
		default:
			folded.WriteString(plainLetter(r))
		}
		afterSpace = space
	}
	// Hangul syllables and voiced kana were taken apart with everything else.
	return norm.NFC.String(folded.String())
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
