package tui

import (
	"image"
	"slices"
	"strings"
)

// area is a rectangle of the screen, in cells.
type area struct{ x, y, width, height int }

// cutTop splits off the first rows.
func (a area) cutTop(rows int) (top, rest area) {
	rows = max(0, min(rows, a.height))
	return area{a.x, a.y, a.width, rows}, area{a.x, a.y + rows, a.width, a.height - rows}
}

// cutLeft splits off the first columns, and leaves a gutter after them.
func (a area) cutLeft(columns int) (left, rest area) {
	const gutter = 2
	columns = max(0, min(columns, a.width))
	return area{a.x, a.y, columns, a.height}, area{a.x + columns + gutter, a.y, max(0, a.width-columns-gutter), a.height}
}

func (a area) holds(p image.Point) bool { return p.In(image.Rect(a.x, a.y, a.x+a.width, a.y+a.height)) }

// canvas is one frame, and what the mouse does where. Each row is drawn from left
// to right.
type canvas struct {
	rows  []line
	used  []int
	zones []zone
	// highlight is the background of what is selected.
	highlight ink
}

// zone is an area that answers to the mouse. Either function may be nil.
type zone struct {
	area
	click func()
	wheel func(motion)
}

func newCanvas(height int, highlight ink) *canvas {
	return &canvas{rows: make([]line, height), used: make([]int, height), highlight: highlight}
}

// put draws as much of the lines as fits in the area.
func (c *canvas) put(a area, lines ...line) {
	for i, l := range lines[:max(0, min(len(lines), a.height))] {
		if y := a.y + i; a.width > 0 {
			c.rows[y] = append(append(c.rows[y], gap(a.x-c.used[y])), l.fit(a.width)...)
			c.used[y] = a.x + a.width
		}
	}
}

// item draws one thing of a list, after a margin that marks it if it is selected.
func (c *canvas) item(a area, selected bool, click func(), lines ...line) {
	marked := make([]line, len(lines))
	for i, l := range lines {
		if marked[i] = slices.Concat(line{gap(margin)}, l); selected {
			marked[i] = slices.Concat(line{accent.on("▌ ")}, l).fit(a.width).over(c.highlight)
		}
	}
	a.height = min(a.height, len(lines))
	c.put(a, marked...)
	c.zones = append(c.zones, zone{area: a, click: click})
}

// margin is the cells that [canvas.item] puts before each line.
const margin = 2

func (c *canvas) onWheel(a area, wheel func(motion)) {
	c.zones = append(c.zones, zone{area: a, wheel: wheel})
}

// notice centres a few lines in an area that has nothing else to show.
func (c *canvas) notice(a area, lines ...line) {
	width := 0
	for _, l := range lines {
		width = min(a.width, max(width, l.width()))
	}
	_, a = a.cutTop((a.height - len(lines)) / 3)
	c.put(area{a.x + (a.width-width)/2, a.y, width, a.height}, lines...)
}

func (c *canvas) String() string { return paint(c.rows) }

func paint(lines []line) string {
	var out strings.Builder
	for i, l := range lines {
		if i > 0 {
			out.WriteByte('\n')
		}
		l.paint(&out)
	}
	return out.String()
}
