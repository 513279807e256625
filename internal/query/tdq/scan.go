package tdq

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tandem/tandem/internal/text"
)

// A scanner hands out tokens as the parser asks for them, because where a word
// ends depends on its place: the colon ends the name in labels:area:auth, and
// not the value.
type scanner struct {
	source string
	at     int
}

// What ends a word, besides white space, && and ||.
const (
	endsName  = "(),=!<>~:"
	endsValue = "(),=<>~"
)

// here skips white space and points at the next character.
func (s *scanner) here() span {
	s.at = len(s.source) - len(strings.TrimLeftFunc(s.source[s.at:], unicode.IsSpace))
	_, size := utf8.DecodeRuneInString(s.source[s.at:])
	return span{s.source, s.at, s.at + size}
}

func (s *scanner) done() bool { return s.here().start == len(s.source) }

// escaped reports whether rest starts with a backslash that a shell left before
// an operator, as in: status \!= closed
func escaped(rest string) bool {
	return len(rest) > 1 && rest[0] == '\\' && strings.IndexByte("!<>=~", rest[1]) >= 0
}

func (s *scanner) take(symbol string) bool {
	at := s.here().start
	for n := range len(symbol) {
		if escaped(s.source[at:]) {
			at++
		}
		if at == len(s.source) || s.source[at] != symbol[n] {
			return false
		}
		at++
	}
	s.at = at
	return true
}

func (s *scanner) sees(symbol string) bool {
	ahead := *s
	return ahead.take(symbol)
}

func (s *scanner) takeKeyword(keyword string) bool {
	ahead := *s
	if !strings.EqualFold(ahead.word(endsName+`"`).text, keyword) {
		return false
	}
	*s = ahead
	return true
}

func (s *scanner) seesKeyword(keyword string) bool {
	ahead := *s
	return ahead.takeKeyword(keyword)
}

func (s *scanner) word(ends string) value {
	at := s.here()
	at.end = len(s.source)
	for n, r := range s.source[at.start:] {
		rest := s.source[at.start+n:]
		operator := escaped(rest) || strings.HasPrefix(rest, "&&") || strings.HasPrefix(rest, "||")
		if operator || unicode.IsSpace(r) || strings.ContainsRune(ends, r) {
			at.end = at.start + n
			break
		}
	}
	s.at = at.end
	return value{text: s.source[at.start:at.end], at: at}
}

// value reads a word or a quoted string. what names it if there is neither.
func (s *scanner) value(what, ends string) (value, error) {
	opening, _ := utf8.DecodeRuneInString(s.source[s.here().start:])
	switch opening {
	case '"', '\'':
		return s.quoted(opening)
	case '“':
		return s.quoted('”')
	case '‘':
		return s.quoted('’')
	}
	if v := s.word(ends); v.text != "" {
		return v, nil
	}
	return value{}, s.expected(what)
}

func (s *scanner) quoted(closing rune) (value, error) {
	at := s.here()
	var content strings.Builder
	for n := at.end; n < len(s.source); {
		r, size := utf8.DecodeRuneInString(s.source[n:])
		n += size
		if r == closing {
			s.at, at.end = n, n
			return value{text: content.String(), quoted: true, at: at}, nil
		}
		if r == '\\' && n < len(s.source) {
			if escape := strings.IndexByte(`nt\"'`, s.source[n]); escape >= 0 {
				r = rune("\n\t\\\"'"[escape])
				n++
			}
		}
		content.WriteRune(r)
	}
	return value{}, at.fail("this quote is never closed")
}

func (s *scanner) expected(what string) error {
	if s.done() {
		return s.here().fail("expected %s, but the query ends", what).WithHint("td query --examples")
	}
	found := s.here()
	if word := s.word(endsName); word.text != "" {
		found = word.at
	}
	return found.fail("expected %s, found %q", what, text.Clip(s.source[found.start:found.end], 40)).
		WithHint("to look for it as text, put it in quotes")
}
