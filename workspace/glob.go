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

// endsDiffer reports that two globs cannot overlap, because the plain text at their starts or at their ends differs,
// as in src/* and docs/*, or *.go and *.md. That decides most pairs quickly, and a request may compare millions.
func endsDiffer(a, b string) bool {
	plain := func(c byte) bool { return strings.IndexByte(globCharacters, c) < 0 }
	for i := 0; i < min(len(a), len(b)) && plain(a[i]) && plain(b[i]); i++ {
		if a[i] != b[i] {
			return true
		}
	}
	for i, j := len(a)-1, len(b)-1; i >= 0 && j >= 0 && plain(a[i]) && plain(b[j]); i, j = i-1, j-1 {
		if a[i] != b[j] {
			// A slash may match nothing: **/x matches x, and so does x/{y,}.
			return a[i] != '/' && b[j] != '/'
		}
	}
	return false
}

// sequencesMeet reports whether a and b can spell the same sequence, where wild
// stands for any run of items and meet says if two other items can be the same.
func sequencesMeet(a, b []string, wild string, meet func(x, y string) bool) bool {
	// from reports whether a[i:] and b[j:] can. A pair of positions that was tried before has failed.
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

// segmentsMeet reports whether some file name matches both segments.
func segmentsMeet(a, b string) bool {
	return a == b || sequencesMeet(tokens(a), tokens(b), "*", charactersMeet)
}

// charactersMeet reports whether some character matches both tokens.
// Each is a character, an escaped character, ? or a class such as [a-z].
func charactersMeet(a, b string) bool {
	if a == b || a == "?" || b == "?" {
		return true
	}
	if a[0] != '[' && b[0] != '[' {
		return strings.TrimPrefix(a, `\`) == strings.TrimPrefix(b, `\`)
	}
	// If two classes share any character, they share one that is written in them
	// or is next to one that is. So only those need to be tried.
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
		all = append(all, glob[:n])
		glob = glob[n:]
	}
	return all
}

// tokenLength is the number of bytes in a glob's first token.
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
	pending := []string{glob}
	for len(pending) > 0 && len(done) <= maxAlternatives {
		last := len(pending) - 1
		choices := firstChoices(pending[last])
		if choices == nil {
			done = append(done, pending[last])
		}
		pending = slices.Concat(pending[:last], choices)
	}
	return done
}

// firstChoices spells out only the first pair of braces, so a{b,c}{d,e} gives ab{d,e} and ac{d,e}.
// It returns nil if there are no braces.
func firstChoices(glob string) []string {
	var choices []string
	var open, start, depth int
	for i := 0; i < len(glob); i += tokenLength(glob[i:]) {
		switch {
		case glob[i] == '{':
			depth++
			if depth == 1 {
				open, start = i, i+1
			}
		case glob[i] == ',' && depth == 1:
			choices = append(choices, glob[start:i])
			start = i + 1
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
