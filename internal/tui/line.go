package tui

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/tandem/tandem/internal/text"
)

// span is text in one ink. The text may be anything that anyone stored.
type span struct {
	text string
	ink  ink
}

// line is what goes on one row of the screen.
type line []span

// shown is the only way from a span to the screen, so stored text cannot drive
// the terminal or leave its row.
func (s span) shown() string {
	if s.ink == painted {
		// A field lets no escape be typed into it, so those that it has are its own.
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

func (l line) width() (cells int) {
	for _, s := range l {
		cells += ansi.StringWidth(s.shown())
	}
	return cells
}

// fit cuts or pads the line to exactly so many cells.
func (l line) fit(width int) line {
	fitted, over := make(line, 0, len(l)+1), l.width() > width
	for _, s := range l {
		s.text = s.shown()
		cells := ansi.StringWidth(s.text)
		if over && cells >= width {
			s.text = ansi.Truncate(s.text+"…", width, "…")
			return append(fitted, s, gap(width-ansi.StringWidth(s.text)))
		}
		fitted, width = append(fitted, s), width-cells
	}
	return append(fitted, gap(width))
}

// over puts the line on a background.
func (l line) over(background ink) line {
	l = slices.Clone(l)
	for i := range l {
		l[i].ink = l[i].ink.and(background)
	}
	return l
}

func (l line) paint(out *strings.Builder) {
	for _, s := range l {
		if s.ink == plain || s.ink == painted || s.text == "" {
			out.WriteString(s.shown())
		} else {
			out.WriteString("\x1b[" + string(s.ink) + "m" + s.shown() + ansi.ResetStyle)
		}
	}
}

func gap(cells int) span { return plain.on(strings.Repeat(" ", max(0, cells))) }

// spread puts two texts at the two ends of a row. The left one gives way.
func spread(left, right line, width int) line {
	cells := right.width()
	if cells == 0 || cells >= width {
		return left.fit(width)
	}
	return slices.Concat(left.fit(width-cells-1), line{gap(1)}, right)
}

// joined puts a separator between the spans that have any text.
func joined(separator string, spans ...span) (l line) {
	for _, s := range spans {
		if s.text == "" {
			continue
		}
		if len(l) > 0 {
			l = append(l, faint.on(separator))
		}
		l = append(l, s)
	}
	return l
}

func expandTabs(s string) string { return strings.ReplaceAll(s, "\t", "    ") }

// wrap breaks a text of any length into lines, aligned under each other after a lead.
func wrap(lead line, body span, width int) []line {
	indent := lead.width()
	wrapped := ansi.Wrap(expandTabs(text.Safe(strings.TrimRight(body.text, "\n"))), max(1, width-indent), "")
	var lines []line
	for row := range strings.SplitSeq(wrapped, "\n") {
		lines = append(lines, append(slices.Clip(lead), body.ink.on(row)))
		lead = line{gap(indent)}
	}
	return lines
}

// rule is a heading that runs on as a line, with a remark at its far end.
func rule(title, remark line, width int) line {
	if len(remark) > 0 {
		remark = slices.Concat(line{gap(1)}, remark)
	}
	if len(title) > 0 {
		title = slices.Concat(title.fit(min(title.width(), max(0, width-remark.width()-1))), line{gap(1)})
	}
	dashes := faint.on(strings.Repeat("─", max(0, width-title.width()-remark.width())))
	return slices.Concat(title, line{dashes}, remark)
}

// document is lines under headings, at one width.
type document struct {
	width int
	lines []line
}

func (d *document) add(spans ...span) { d.lines = append(d.lines, spans) }

func (d *document) wrap(lead line, body span) {
	d.lines = append(d.lines, wrap(lead, body, d.width)...)
}

func (d *document) heading(title string, remark ...span) {
	if len(d.lines) > 0 {
		d.add()
	}
	d.add(rule(line{bold.on(title)}, remark, d.width)...)
}

// columns writes two parts side by side if each gets at least so many cells, and
// otherwise one after the other.
func (d *document) columns(narrowest int, writeLeft, writeRight func(*document)) {
	const gutter, widest = 3, 70
	width := min((d.width-gutter)/2, widest)
	if width < narrowest {
		writeLeft(d)
		writeRight(d)
		return
	}
	left, right := document{width: width}, document{width: width}
	writeLeft(&left)
	writeRight(&right)
	if len(d.lines) > 0 {
		d.add()
	}
	for i := range max(len(left.lines), len(right.lines)) {
		d.add(slices.Concat(left.line(i).fit(width+gutter), right.line(i))...)
	}
}

func (d *document) line(i int) line {
	if i < len(d.lines) {
		return d.lines[i]
	}
	return nil
}
