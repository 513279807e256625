package tui

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/tandem/tandem/internal/text"
)

// span is text in one style. The text may be anything that anyone stored, escape sequences included.
type span struct {
	text  string
	style style
}

// line is what goes on one row of the screen.
type line []span

// safeText is the span's text without control characters. All text reaches the screen
// through it, so an issue's title cannot send commands to the terminal or leave its row.
func (s span) safeText() string {
	if s.style == prestyled {
		// An input field lets no escape be typed into it, so its escapes are its own styling and are kept.
		parts := strings.Split(s.text, "\x1b")
		for i := range parts {
			parts[i] = text.Safe(parts[i])
		}
		return strings.Join(parts, "\x1b")
	}
	return strings.Map(func(r rune) rune {
		if r == '\n' || r == '\t' {
			return ' '
		}
		return r
	}, text.Safe(s.text))
}

// width is the number of cells that the line takes.
func (l line) width() int {
	cells := 0
	for _, s := range l {
		cells += ansi.StringWidth(s.safeText())
	}
	return cells
}

// fit cuts or pads the line to exactly width cells. A line that is cut ends in an ellipsis.
func (l line) fit(width int) line {
	tooLong := l.width() > width
	fitted := make(line, 0, len(l)+1)
	room := width
	for _, s := range l {
		s.text = s.safeText()
		cells := ansi.StringWidth(s.text)
		if tooLong && cells >= room {
			// The added ellipsis makes Truncate cut even a span that fills the room exactly.
			s.text = ansi.Truncate(s.text+"…", room, "…")
			return append(fitted, s, spaces(room-ansi.StringWidth(s.text)))
		}
		fitted = append(fitted, s)
		room -= cells
	}
	return append(fitted, spaces(room))
}

// cut shortens the line to at most width cells, and does not pad it.
func (l line) cut(width int) line { return l.fit(min(l.width(), width)) }

func (l line) withBackground(background style) line {
	l = slices.Clone(l)
	for i := range l {
		l[i].style = l[i].style.with(background)
	}
	return l
}

// render turns lines into the text and escape sequences that a terminal is sent.
func render(lines []line) string {
	var out strings.Builder
	for i, l := range lines {
		if i > 0 {
			out.WriteByte('\n')
		}
		for _, s := range l {
			out.WriteString(s.render())
		}
	}
	return out.String()
}

func (s span) render() string {
	if s.style == plain || s.style == prestyled || s.text == "" {
		return s.safeText()
	}
	return "\x1b[" + string(s.style) + "m" + s.safeText() + ansi.ResetStyle
}

func spaces(cells int) span { return plain.text(strings.Repeat(" ", max(0, cells))) }

// dashes is a piece of a horizontal rule.
func dashes(cells int) string { return strings.Repeat("─", max(0, cells)) }

// column cuts or pads a span to the width of a table's column.
func column(s span, width int) line { return line{s}.fit(width) }

// atBothEnds puts two texts at the two ends of a row. If both do not fit, the left one is cut.
func atBothEnds(left, right line, width int) line {
	rightWidth := right.width()
	if rightWidth == 0 || rightWidth >= width {
		return left.fit(width)
	}
	return slices.Concat(left.fit(width-rightWidth-1), line{spaces(1)}, right)
}

// joined puts a separator between the spans, and leaves out those that are empty.
func joined(separator string, spans ...span) line {
	var l line
	for _, s := range spans {
		if s.text == "" {
			continue
		}
		if len(l) > 0 {
			l = append(l, faint.text(separator))
		}
		l = append(l, s)
	}
	return l
}

// dotted joins the spans as in "open · P1 · bug".
func dotted(spans ...span) line { return joined(" · ", spans...) }

// cutToRows keeps as many lines as fit in some rows, with a last one that counts the rest.
func cutToRows(lines []line, rows int) []line {
	if len(lines) <= rows {
		return lines
	}
	shown := max(0, rows-1)
	return append(lines[:shown], line{faint.textf("and %d more", len(lines)-shown)})
}

func expandTabs(s string) string { return strings.ReplaceAll(s, "\t", "    ") }

// wrap breaks a text of any length into lines. The first begins with the prefix, and the others are indented as far.
func wrap(prefix line, body span, width int) []line {
	indent := prefix.width()
	safe := expandTabs(text.Safe(strings.TrimRight(body.text, "\n")))
	wrapped := ansi.Wrap(safe, max(1, width-indent), "")
	var lines []line
	for row := range strings.SplitSeq(wrapped, "\n") {
		lines = append(lines, append(slices.Clip(prefix), body.style.text(row)))
		prefix = line{spaces(indent)}
	}
	return lines
}

// ruled fills a row with a horizontal rule between two texts, as in "FILES ──────── +3 -1".
func ruled(title, note line, width int) line {
	if len(note) > 0 {
		note = slices.Concat(line{spaces(1)}, note)
	}
	if len(title) > 0 {
		title = append(title.cut(max(0, width-note.width()-1)), spaces(1))
	}
	rule := faint.text(dashes(width - title.width() - note.width()))
	return slices.Concat(title, line{rule}, note)
}
