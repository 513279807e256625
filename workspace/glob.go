package workspace

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/bmatcuk/doublestar/v4"
)

// globsOverlap reports whether any path matches both globs. A glob is a sequence
// of segments in which ** stands for any run of them, and a segment a sequence
// of characters in which * does, so one search serves both levels.
func globsOverlap(a, b string) bool {
	if endsDiffer(a, b) {
		return false
	}
	others := expandBraces(b)
	for _, x := range expandBraces(a) {
		for _, y := range others {
			if sequencesMeet(segments(x), segments(y), "**", segmentsMeet) {
				return true
			}
		}
	}
	return false
}

// endsDiffer settles most pairs, without allocating, by the plain text at either end.
func endsDiffer(a, b string) bool {
	plain := func(c byte) bool { return strings.IndexByte(globCharacters, c) < 0 }
	for i := 0; i < min(len(a), len(b)) && plain(a[i]) && plain(b[i]); i++ {
		if a[i] != b[i] {
			return true
		}
	}
	for i, j := len(a)-1, len(b)-1; i >= 0 && j >= 0 && plain(a[i]) && plain(b[j]); i, j = i-1, j-1 {
		if a[i] != b[j] {
			// A slash proves nothing: **/x matches x, and {x,} may leave it last.
			return a[i] != '/' && b[j] != '/'
		}
	}
	return false
}

// sequencesMeet reports whether a and b can spell the same sequence, where wild
// stands for any run of items and meet says if two other items can be the same.
func sequencesMeet(a, b []string, wild string, meet func(x, y string) bool) bool {
	tried := make([]bool, (len(a)+1)*(len(b)+1))
	var from func(i, j int) bool
	from = func(i, j int) bool {
		if i > len(a) || j > len(b) || tried[i*(len(b)+1)+j] {
			return false
		}
		tried[i*(len(b)+1)+j] = true
		switch {
		case i < len(a) && a[i] == wild, j < len(b) && b[j] == wild:
			// The wild item ends here, or takes in the other side's next.
			return from(i+1, j) || from(i, j+1)
		case i == len(a) || j == len(b):
			return i == len(a) && j == len(b)
		default:
			return meet(a[i], b[j]) && from(i+1, j+1)
		}
	}
	return from(0, 0)
}

func segmentsMeet(a, b string) bool {
	return a == b || sequencesMeet(tokens(a), tokens(b), "*", charactersMeet)
}

// charactersMeet compares two of: a character, an escaped one, ? and a class. If
// two sets of ranges share a character, they share one at or next to a range's end.
func charactersMeet(a, b string) bool {
	if a == b || a == "?" || b == "?" {
		return true
	}
	if a[0] != '[' && b[0] != '[' {
		return strings.TrimPrefix(a, `\`) == strings.TrimPrefix(b, `\`)
	}
	for _, end := range a + b {
		for r := end - 1; r <= end+1; r++ {
			if doublestar.MatchUnvalidated(a, string(r)) && doublestar.MatchUnvalidated(b, string(r)) {
				return true
			}
		}
	}
	return false
}

func segments(glob string) []string {
	return strings.FieldsFunc(glob, func(r rune) bool { return r == '/' })
}

// tokens splits a glob into characters, escaped characters and classes.
func tokens(glob string) []string {
	all := make([]string, 0, len(glob))
	for glob != "" {
		n := tokenLength(glob)
		all, glob = append(all, glob[:n]), glob[n:]
	}
	return all
}

func tokenLength(glob string) int {
	switch glob[0] {
	case '\\':
		_, n := utf8.DecodeRuneInString(glob[1:])
		return 1 + n
	case '[':
		i := 1
		if i < len(glob) && (glob[i] == '!' || glob[i] == '^') {
			i++
		}
		// A class's first member may be a ].
		for first := i; i < len(glob) && (glob[i] != ']' || i == first); i++ {
			if glob[i] == '\\' {
				i++
			}
		}
		return min(i+1, len(glob))
	default:
		_, n := utf8.DecodeRuneInString(glob)
		return n
	}
}

// expandBraces spells out {a,b}. It stops once there are more than maxAlternatives.
func expandBraces(glob string) []string {
	var done []string
	for pending := []string{glob}; len(pending) > 0 && len(done) <= maxAlternatives; {
		last := len(pending) - 1
		choices := firstChoices(pending[last])
		if choices == nil {
			done = append(done, pending[last])
		}
		pending = slices.Concat(pending[:last], choices)
	}
	return done
}

// firstChoices spells out the first pair of braces only; nil if there is none.
func firstChoices(glob string) []string {
	var choices []string
	var open, start, depth int
	for i := 0; i < len(glob); i += tokenLength(glob[i:]) {
		switch {
		case glob[i] == '{':
			if depth++; depth == 1 {
				open, start = i, i+1
			}
		case glob[i] == ',' && depth == 1:
			choices, start = append(choices, glob[start:i]), i+1
		case glob[i] == '}' && depth > 1:
			depth--
		case glob[i] == '}' && depth == 1:
			choices = append(choices, glob[start:i])
			for n, choice := range choices {
				choices[n] = glob[:open] + choice + glob[i+1:]
			}
			return choices
		}
	}
	return nil
}
