package tui

import "slices"

// document is text of any length, laid out for one width. A [pager] shows it.
type document struct {
	width int
	lines []line
}

// add adds one line, which is blank if there are no spans.
func (d *document) add(spans ...span) { d.lines = append(d.lines, spans) }

// wrap adds a text of any length, as the function [wrap] breaks it.
func (d *document) wrap(prefix line, body span) {
	d.lines = append(d.lines, wrap(prefix, body, d.width)...)
}

// field adds a labelled value, such as "Sprint     March".
func (d *document) field(name, value string) { d.wrap(label(name), plain.text(value)) }

func label(name string) line { return column(faint.text(name), 11) }

// heading starts a section. The note goes at the right end of its row.
func (d *document) heading(title string, note ...span) {
	d.separate()
	d.add(ruled(line{bold.text(title)}, note, d.width)...)
}

// separate adds a blank line, except at the top.
func (d *document) separate() {
	if len(d.lines) > 0 {
		d.add()
	}
}

// columns writes two parts side by side if each gets minWidth cells, and otherwise one after the other.
func (d *document) columns(minWidth int, writeLeft, writeRight func(*document)) {
	const between, maxWidth = 3, 70
	width := min((d.width-between)/2, maxWidth)
	if width < minWidth {
		writeLeft(d)
		writeRight(d)
		return
	}
	left, right := document{width: width}, document{width: width}
	writeLeft(&left)
	writeRight(&right)
	d.separate()
	for i := range max(len(left.lines), len(right.lines)) {
		d.add(slices.Concat(left.lineAt(i).fit(width+between), right.lineAt(i))...)
	}
}

// lineAt returns a blank line past the end.
func (d *document) lineAt(i int) line {
	if i < len(d.lines) {
		return d.lines[i]
	}
	return nil
}
