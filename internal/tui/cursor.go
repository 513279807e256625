package tui

import "math"

// motion is a move of the selection or of the page, by key or by wheel.
type motion int

const (
	up motion = iota
	down
	left
	right
	pageUp
	pageDown
	toTop
	toBottom
)

func motionOf(key string) (motion, bool) {
	m, ok := map[string]motion{
		"up": up, "k": up,
		"down": down, "j": down,
		"left": left, "h": left,
		"right": right, "l": right,
		"pgup": pageUp, "ctrl+u": pageUp, "ctrl+b": pageUp,
		"pgdown": pageDown, "ctrl+d": pageDown, "ctrl+f": pageDown, "space": pageDown,
		"home": toTop, "g": toTop,
		"end": toBottom, "G": toBottom,
	}[key]
	return m, ok
}

// steps is how many rows down a motion goes, or up if negative. Paging keeps one row of the last page in view.
func (m motion) steps(pageRows int) int {
	const pastAnyEnd = math.MaxInt32 / 2
	page := max(1, pageRows-1)
	return map[motion]int{up: -1, down: 1, pageUp: -page, pageDown: page, toTop: -pastAnyEnd, toBottom: pastAnyEnd}[m]
}

// clamp keeps n between low and high. If high is below low, as for an empty list, it returns low.
func clamp(n, low, high int) int { return max(low, min(n, high)) }

// cursor is the selection in a list, and how far the list is scrolled.
type cursor struct {
	// at is the selected item, and top is the first item in view.
	at, top int
	// room is how many items the last frame had room for.
	room int
}

// move moves the selection in a list of count items.
func (c *cursor) move(m motion, count int) { c.at = clamp(c.at+m.steps(c.room), 0, count-1) }

// visibleRange scrolls no further than it must to show the selection, and returns the items in view.
func (c *cursor) visibleRange(count, room int) (from, to int) {
	c.room = room
	c.at = clamp(c.at, 0, count-1)
	c.top = clamp(c.top, c.at-room+1, c.at) // the selection is in view
	c.top = clamp(c.top, 0, count-room)     // and no room is wasted after the last item
	return min(c.top, count), min(c.top+room, count)
}

// position says where the selection is, as in "3/40". It is empty if the whole list is in view.
func (c *cursor) position(count int) line {
	if count <= c.room {
		return nil
	}
	return line{faint.textf("%d/%d", c.at+1, count)}
}

// keepSelection keeps the selected item selected when a list is replaced by a fresh one. In a scrolled
// list the item also stays on its row of the screen. It reports whether the item is in the fresh list.
func keepSelection[T any, K comparable](c *cursor, old, fresh []T, key func(*T) K) bool {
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
