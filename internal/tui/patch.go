package tui

import (
	"slices"
	"strings"
)

// patchRow is what one row of a laid-out patch stands for.
type patchRow struct {
	// startsFile marks a file's heading.
	startsFile bool
	// text is the whole line of the patch, on the first of the rows that it takes.
	text string
	// file and line are where a point on this row goes. line is 0 for a row that is not code.
	file string
	line int
}

// patchView scrolls a patch, and has a cursor on one of its rows.
type patchView struct {
	pager
	// rows has an item for each line of the document.
	rows []patchRow
	at   int
	// sought is the text that was last searched for.
	sought string
}

// setContent replaces the content. write adds to the document, and says what each of its lines stands for.
func (v *patchView) setContent(write func(*document) []patchRow) {
	v.pager.setContent(func(doc *document) { v.rows = write(doc) })
}

// move moves the cursor by a row, or the page by more.
func (v *patchView) move(m motion) {
	if m != up && m != down {
		v.pager.move(m)
		v.at = clamp(v.at+m.steps(v.height), 0, len(v.rows)-1)
		return
	}
	v.at = clamp(v.at+m.steps(1), 0, len(v.rows)-1)
	v.top = clamp(v.top, v.at-v.height+1, v.at)
}

// jumpTo puts the cursor on a row, and that row near the top of the page with some rows above it.
func (v *patchView) jumpTo(row, above int) {
	v.at = row
	v.top = clamp(row-above, 0, len(v.rows)-v.height)
}

// find returns the next row after the cursor that matches or, for a step of -1, the one before. It goes round the end.
func (v *patchView) find(step int, matches func(patchRow) bool) (row int, found bool) {
	count := len(v.rows)
	for n := 1; n <= count; n++ {
		row = (v.at + step*n + count) % count
		if matches(v.rows[row]) {
			return row, true
		}
	}
	return 0, false
}

// nextFile goes to the heading of the next file or, for a step of -1, of the one before.
func (v *patchView) nextFile(step int) {
	if row, found := v.find(step, func(r patchRow) bool { return r.startsFile }); found {
		v.jumpTo(row, 0)
	}
}

// nextMatch goes to the next line that has the sought text, in any letter case. It says which of how many that is.
func (v *patchView) nextMatch(step int) (nth, total int) {
	sought := strings.ToLower(v.sought)
	matches := func(r patchRow) bool { return strings.Contains(strings.ToLower(r.text), sought) }
	row, found := v.find(step, matches)
	if !found {
		return 0, 0
	}
	v.jumpTo(row, v.height/3)
	for i, r := range v.rows {
		if matches(r) {
			total++
		}
		if i == row {
			nth = total
		}
	}
	return nth, total
}

// codeAtCursor is the line of code under the cursor or else the next one, if there is any.
func (v *patchView) codeAtCursor() (patchRow, bool) {
	rest := v.rows[min(v.at, len(v.rows)):]
	next := slices.IndexFunc(rest, func(r patchRow) bool { return r.line > 0 })
	if next < 0 {
		return patchRow{}, false
	}
	return rest[next], true
}

// draw marks the cursor's row if asked to. A click puts the cursor on a row, and then calls onClick.
func (v *patchView) draw(s *screen, a area, showCursor bool, onClick func()) {
	shown := slices.Clone(v.visible(a.width, a.height))
	if !v.scrolls() {
		v.top = 0
	}
	v.at = clamp(v.at, v.top, v.top+len(shown)-1) // the wheel may have left it behind
	if row := v.at - v.top; showCursor && row < len(shown) {
		shown[row] = withCursor(shown[row]).withBackground(s.highlight)
	}
	s.put(a, shown...)
	s.onWheel(a, v.wheel)
	for row := range shown {
		s.onClick(area{a.x, a.y + row, a.width, 1}, func() {
			v.at = v.top + row
			onClick()
		})
	}
}

// withCursor puts a mark in a row's first cell, if that is blank, as it is before a line number.
func withCursor(l line) line {
	mark := accent.text("▶")
	if len(l) == 0 {
		return line{mark}
	}
	rest, blank := strings.CutPrefix(l[0].text, " ")
	if !blank {
		return l
	}
	return slices.Concat(line{mark, l[0].style.text(rest)}, l[1:])
}
