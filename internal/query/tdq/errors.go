package tdq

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
	if near, ok := text.Nearest(word, known); ok {
		suggestion = ": did you mean " + near + "?"
	}
	return s.fail("unknown %s %q%s", what, text.Clip(word, 40), suggestion).
		WithHint("use one of: %s", strings.Join(known, ", "))
}
