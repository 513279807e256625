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
	afterSpace := false
	for i := range len(text) {
		c := text[i]
		switch {
		case c >= utf8.RuneSelf:
			return foldUnicode(text)
		case 'A' <= c && c <= 'Z':
			c += 'a' - 'A'
		case c < ' ' || c == '\x7f':
			c = ' '
		}
		space := c == ' '
		if !space || !afterSpace {
			folded = append(folded, c)
		}
		afterSpace = space
	}
	return string(folded)
}

// foldUnicode is Fold for text that is not all ASCII, which takes much longer.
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
	// Splitting off the accents also split Hangul syllables and voiced kana, so those
	// are put together again.
	return norm.NFC.String(folded.String())
}

// isAccent is true only for the accents of Latin, Greek and Cyrillic. In other
// scripts a mark is part of the letter, and dropping it would change the word.
func isAccent(r rune) bool { return '\u0300' <= r && r <= '\u036f' }

// plainLetter puts a letter in lower case, and spells out those such as ß and ø
// that Unicode does not split into a plain letter and an accent.
func plainLetter(r rune) string {
	// Going through upper case makes one letter of the two Greek sigmas.
	r = unicode.ToLower(unicode.ToUpper(r))
	switch r {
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
