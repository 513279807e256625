package tui

import (
	"fmt"
	"image/color"
	"strings"

	"charm.land/lipgloss/v2"

	"github.com/tandem/tandem/internal/text/palette"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

// ink is the parameters of an SGR sequence. The colours are the terminal's own,
// which suit its background, and none carries a meaning that no word or mark does.
type ink string

const (
	plain   ink = ""
	bold    ink = palette.Bold
	faint   ink = palette.Faint
	reverse ink = palette.Reverse
	red     ink = palette.Red
	green   ink = palette.Green
	yellow  ink = palette.Yellow
	blue    ink = palette.Blue
	magenta ink = palette.Magenta
	cyan    ink = palette.Cyan

	accent = blue
	// painted marks a span that an input field has already styled.
	painted ink = "painted"
)

func (i ink) and(other ink) ink { return ink(strings.Trim(string(i+";"+other), ";")) }

// on makes a span of text in this ink.
func (i ink) on(text string) span { return span{text, i} }

func (i ink) f(format string, args ...any) span { return span{fmt.Sprintf(format, args...), i} }

// highlightFor is the background of a selection: the terminal's, a shade off.
func highlightFor(background color.Color, dark bool) ink {
	shade := lipgloss.Darken(background, 0.08)
	if dark {
		shade = lipgloss.Lighten(background, 0.08)
	}
	r, g, b, _ := shade.RGBA()
	return ink(fmt.Sprintf("48;2;%d;%d;%d", r>>8, g>>8, b>>8))
}

func statusInk(s todo.Status) ink { return ink(palette.Status(s)) }

func priorityInk(p todo.Priority) ink {
	colour := ink(palette.Priority(p))
	if p == todo.P0 {
		return bold.and(colour)
	}
	return colour
}

func entryInk(t journal.Type) ink {
	switch t {
	case journal.Decision, journal.Closed:
		return green
	case journal.Blocker, journal.Rejection:
		return red
	case journal.Started, journal.Hypothesis, journal.Constraint, journal.Audit:
		return yellow
	case journal.Submitted, journal.Reviewed:
		return magenta
	case journal.Finding, journal.Evidence, journal.Result, journal.HandedOff, journal.Comment:
		return cyan
	default:
		return faint
	}
}
