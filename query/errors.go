package query

import (
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/text"
)

// A span is a stretch of a query's source, kept so that an error can point at it.
type span struct {
	source     string
	start, end int
}

// fail makes an error whose first line says what is wrong, and whose next two
// show where.
func (s span) fail(format string, args ...any) *fault.Error {
	const margin = 36 // columns kept on either side, so that the excerpt fits a terminal
	flat := func(part string) string {
		return text.Safe(strings.NewReplacer("\n", " ", "\t", " ").Replace(part))
	}
	before := flat(s.source[:s.start])
	if excess := ansi.StringWidth(before) - margin; excess > 0 {
		before = ansi.TruncateLeft(before, excess, "…")
	}
	rest := ansi.Truncate(flat(s.source[s.start:]), margin, "…")
	width := min(max(1, ansi.StringWidth(flat(s.source[s.start:s.end]))), margin)
	return fault.New(fault.InvalidInput, "%s\n  %s%s\n  %s%s", fmt.Sprintf(format, args...),
		before, rest, strings.Repeat(" ", ansi.StringWidth(before)), strings.Repeat("^", width))
}

// unknown reports a word that is not among the known ones, with the nearest that is.
func (s span) unknown(what, word string, known []string) *fault.Error {
	suggestion := ""
	if near, ok := nearest(word, known); ok {
		suggestion = ": did you mean " + near + "?"
	}
	return s.fail("unknown %s %q%s", what, text.Clip(word, 40), suggestion).
		WithHint("use one of: %s", strings.Join(known, ", "))
}

// nearest finds the known word that is fewest slips of the finger away or, if
// none is near enough to be what was meant, one that the word is a part of.
func nearest(word string, known []string) (string, bool) {
	typed := text.Fold(text.Clip(word, 60))
	best, least := "", max(1, len(typed)/3)+1
	for _, candidate := range known {
		if d := distance([]rune(typed), []rune(text.Fold(candidate))); d < least {
			best, least = candidate, d
		}
	}
	for _, candidate := range known {
		if best == "" && len(typed) >= 3 && (strings.Contains(candidate, typed) || strings.HasPrefix(typed, candidate)) {
			best = candidate
		}
	}
	return best, best != ""
}

// distance counts insertions, deletions, changes and swaps of neighbours.
func distance(a, b []rune) int {
	cost := make([][]int, len(a)+1)
	for i := range cost {
		cost[i] = make([]int, len(b)+1)
		for j := range cost[i] {
			if i == 0 || j == 0 {
				cost[i][j] = i + j
				continue
			}
			change := cost[i-1][j-1]
			if a[i-1] != b[j-1] {
				change++
			}
			cost[i][j] = min(change, cost[i-1][j]+1, cost[i][j-1]+1)
			if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				cost[i][j] = min(cost[i][j], cost[i-2][j-2]+1)
			}
		}
	}
	return cost[len(a)][len(b)]
}
