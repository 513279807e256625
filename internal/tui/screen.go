package tui

import (
	"image"
	"slices"
)

// area is a rectangle of the screen, in cells.
type area struct{ x, y, width, height int }

// cutTop splits off the first rows.
func (a area) cutTop(rows int) (top, rest area) {
	rows = clamp(rows, 0, a.height)
	return area{a.x, a.y, a.width, rows}, area{a.x, a.y + rows, a.width, a.height - rows}
}

// gutter is the number of blank cells between two areas that stand side by side.
const gutter = 2

// cutLeft splits off the first columns, and leaves a gutter after them.
func (a area) cutLeft(columns int) (left, rest area) {
	columns = clamp(columns, 0, a.width)
	left = area{a.x, a.y, columns, a.height}
	rest = area{a.x + columns + gutter, a.y, max(0, a.width-columns-gutter), a.height}
	return left, rest
}

func (a area) contains(p image.Point) bool {
	return p.In(image.Rect(a.x, a.y, a.x+a.width, a.y+a.height))
}

// screen is a frame that is being drawn, and what the mouse does in each part of it.
// Text is only ever added to the end of a row, so areas must be drawn from left to right.
type screen struct {
	rows []line
	// filled is how many cells of each row have been drawn.
	filled []int
	zones  []mouseZone
	// highlight is the background of what is selected.
	highlight style
}

// mouseZone is an area that answers to the mouse. Either function may be nil.
type mouseZone struct {
	area
	click func()
	wheel func(motion)
}

func newScreen(height int, highlight style) *screen {
	return &screen{rows: make([]line, height), filled: make([]int, height), highlight: highlight}
}

// put draws as much of the lines as fits in the area.
func (s *screen) put(a area, lines ...line) {
	if a.width <= 0 {
		return
	}
	for i := range min(len(lines), a.height) {
		y := a.y + i
		s.rows[y] = append(s.rows[y], spaces(a.x-s.filled[y]))
		s.rows[y] = append(s.rows[y], lines[i].fit(a.width)...)
		s.filled[y] = a.x + a.width
	}
}

// margin is the number of cells that [screen.putItem] keeps on the left for the selection mark.
const margin = 2

// putItem draws one item of a list, which is marked and highlighted if it is selected.
func (s *screen) putItem(a area, selected bool, click func(), lines ...line) {
	marked := make([]line, len(lines))
	for i, l := range lines {
		if selected {
			marked[i] = slices.Concat(line{accent.text("▌ ")}, l).fit(a.width).withBackground(s.highlight)
		} else {
			marked[i] = slices.Concat(line{spaces(margin)}, l)
		}
	}
	a.height = min(a.height, len(lines))
	s.put(a, marked...)
	s.onClick(a, click)
}

// putCentred draws a few lines in the middle of an area that has nothing else to show.
func (s *screen) putCentred(a area, lines ...line) {
	width := 0
	for _, l := range lines {
		width = max(width, l.width())
	}
	width = min(width, a.width)
	_, a = a.cutTop((a.height - len(lines)) / 3)
	s.put(area{a.x + (a.width-width)/2, a.y, width, a.height}, lines...)
}

func (s *screen) onClick(a area, click func()) {
	s.zones = append(s.zones, mouseZone{area: a, click: click})
}

func (s *screen) onWheel(a area, wheel func(motion)) {
	s.zones = append(s.zones, mouseZone{area: a, wheel: wheel})
}

// fade dims all that has been drawn, so that a dialog stands out in front of it.
func (s *screen) fade() {
	for _, row := range s.rows {
		for i := range row {
			if row[i].style != prestyled {
				row[i].style = faint
			}
		}
	}
}
