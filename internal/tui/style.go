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

// style is a colour or a weight of text, as the parameters of an SGR escape sequence.
// The colours are the terminal's own, so they suit a light or a dark background. Whatever
// a colour says is also said by a word or a mark, for those who cannot see it.
type style string

const (
	plain   style = ""
	bold    style = palette.Bold
	faint   style = palette.Faint
	reverse style = palette.Reverse
	red     style = palette.Red
	green   style = palette.Green
	yellow  style = palette.Yellow
	blue    style = palette.Blue
	magenta style = palette.Magenta
	cyan    style = palette.Cyan

	accent = blue
	// prestyled marks text that an input field has drawn, with escape sequences of its own.
	prestyled style = "prestyled"
)

// with combines two styles, as in bold.with(red).
func (s style) with(other style) style { return style(strings.Trim(string(s+";"+other), ";")) }

// text makes a span in this style.
func (s style) text(text string) span { return span{text: text, style: s} }

// textf is like text, but formats as [fmt.Sprintf] does.
func (s style) textf(format string, args ...any) span { return s.text(fmt.Sprintf(format, args...)) }

// highlightFor returns the background of a selection, which is a shade off the terminal's own.
func highlightFor(background color.Color, dark bool) style {
	shade := lipgloss.Darken(background, 0.08)
	if dark {
		shade = lipgloss.Lighten(background, 0.08)
	}
	r, g, b, _ := shade.RGBA()
	return style(fmt.Sprintf("48;2;%d;%d;%d", r>>8, g>>8, b>>8))
}

func statusStyle(s todo.Status) style { return style(palette.Status(s)) }

func priorityStyle(p todo.Priority) style {
	colour := style(palette.Priority(p))
	if p == todo.P0 {
		return bold.with(colour)
	}
	return colour
}

func entryStyle(t journal.Type) style {
	switch t {
	case journal.Decision, journal.Closed:
		return green
	case journal.Blocker, journal.Rejection:
		return red
	case journal.Question, journal.Started, journal.Hypothesis, journal.Constraint, journal.Audit:
		return yellow
	case journal.Submitted, journal.Reviewed:
		return magenta
	case journal.Finding, journal.Evidence, journal.Result, journal.HandedOff, journal.Comment, journal.Answer:
		return cyan
	default:
		return faint
	}
}
