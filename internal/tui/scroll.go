package tui

import (
	"math"
	"slices"
)

// motion is a move of the selection or of the page, by key or by wheel.
type motion int

const (
	up motion = iota
	down
	left
	right
	pageUp
	pageDown
	first
	last
)

func motionOf(key string) (motion, bool) {
	m, ok := map[string]motion{
		"up": up, "k": up, "down": down, "j": down, "left": left, "h": left, "right": right, "l": right,
		"pgup": pageUp, "ctrl+u": pageUp, "ctrl+b": pageUp, "pgdown": pageDown, "ctrl+d": pageDown, "ctrl+f": pageDown, "space": pageDown,
		"home": first, "g": first, "end": last, "G": last,
	}[key]
	return m, ok
}

// steps is how far down a motion goes, where a page has so many rows.
func (m motion) steps(page int) int {
	page = max(1, page-1)
	return map[motion]int{up: -1, down: 1, pageUp: -page, pageDown: page, first: math.MinInt32, last: math.MaxInt32 / 2}[m]
}

func clamp(n, low, high int) int { return max(low, min(n, high)) }

// cursor is the selection in a list, and how far the list is scrolled.
type cursor struct {
	at, top int
	// shown is how many items there was room for in the last frame.
	shown int
}

func (c *cursor) move(m motion, count int) { c.at = clamp(c.at+m.steps(c.shown), 0, count-1) }

// window scrolls no further than it must to show the selection.
func (c *cursor) window(count, room int) (from, to int) {
	c.shown, c.at = room, clamp(c.at, 0, count-1)
	c.top = clamp(clamp(c.top, c.at-room+1, c.at), 0, count-room)
	return min(c.top, count), min(c.top+room, count)
}

// position says where in a list that does not fit the selection is.
func (c *cursor) position(count int) line {
	if count <= c.shown {
		return nil
	}
	return line{faint.f("%d/%d", c.at+1, count)}
}

// follow keeps the selected item selected when a list is replaced and, if the list
// is scrolled, on the same row of the screen. It reports whether the item is there.
func follow[T any, K comparable](c *cursor, old, fresh []T, key func(*T) K) bool {
	if c.at < len(old) {
		selected := key(&old[c.at])
		for i := range fresh {
			if key(&fresh[i]) != selected {
				continue
			}
			if c.top > 0 {
				c.top += i - c.at
			}
			c.at = i
			return true
		}
	}
	c.at = clamp(c.at, 0, len(fresh)-1)
	return false
}

// pager scrolls a document, which is laid out again only when it or the width changes.
type pager struct {
	write     func(*document)
	doc       document
	top, room int
}

// set replaces the content, and keeps the scroll position.
func (p *pager) set(write func(*document)) { p.write, p.doc = write, document{} }

func (p *pager) move(m motion) {
	p.top = clamp(p.top+m.steps(p.room), 0, len(p.doc.lines)-p.room)
}

func (p *pager) wheel(m motion) {
	const notch = 3
	for range notch {
		p.move(m)
	}
}

func (p *pager) layOut(width int) []line {
	if p.doc.width != width && p.write != nil {
		p.doc = document{width: width}
		p.write(&p.doc)
	}
	return p.doc.lines
}

// scrollbarWidth is the cells that a pager keeps free on its right.
const scrollbarWidth = 2

// visible is the lines in view, with a scrollbar if there are more.
func (p *pager) visible(width, height int) []line {
	lines := p.layOut(width - scrollbarWidth)
	if p.room = height; len(lines) <= height {
		return lines
	}
	p.top = min(p.top, len(lines)-height)
	size := max(1, height*height/len(lines))
	start := p.top * (height - size) / (len(lines) - height)
	shown := slices.Clone(lines[p.top : p.top+height])
	for i := range shown {
		track := faint.on(" │")
		if i >= start && i < start+size {
			track = accent.on(" ┃")
		}
		shown[i] = append(shown[i].fit(width-scrollbarWidth), track)
	}
	return shown
}

func (p *pager) draw(c *canvas, a area) {
	c.put(a, p.visible(a.width, a.height)...)
	c.onWheel(a, p.wheel)
}
