package tui

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/todo"
)

// boardView is the lanes of a board: columns of cards where there is room, and
// otherwise lists, one above the other.
type boardView struct {
	*world
	lanes []lane
	// at is the lane with the selection.
	at int
	// awaited is an issue that the user made, to select once it has been read.
	awaited todo.ID
	// stacked is how the last frame was laid out.
	stacked bool
}

type lane struct {
	coord.Lane
	cursor
}

const (
	narrowestCard = 27
	// A card's height counts the blank line under it. A narrow one has two for its title.
	wideCard, wideCardHeight, cardHeight = 44, 4, 5
)

func issueID(i *todo.Issue) todo.ID { return i.ID }

// update takes fresh lanes. The selection follows its issue from lane to lane.
func (b *boardView) update(fresh []coord.Lane) {
	var wanted todo.ID
	if selected := b.subject(); selected != nil {
		wanted = selected.ID
	}
	old := b.lanes
	b.lanes = nil
	for _, l := range fresh {
		next := lane{Lane: l}
		if i := slices.IndexFunc(old, func(o lane) bool { return o.Status == l.Status }); i >= 0 {
			next.cursor = old[i].cursor
			follow(&next.cursor, old[i].Issues, l.Issues, issueID)
		}
		// A search looks among the closed too, and need not say that it found none.
		if l.Status != todo.Closed || l.Total > 0 || b.request.Closed {
			b.lanes = append(b.lanes, next)
		}
	}
	b.at = clamp(b.at, 0, len(b.lanes)-1)
	if b.choose(b.awaited) {
		b.awaited = ""
	} else if !b.choose(wanted) && b.subject() == nil && !b.cross(1) {
		b.cross(-1)
	}
}

func (b *boardView) choose(id todo.ID) bool {
	for n := range b.lanes {
		for i := range b.lanes[n].Issues {
			if b.lanes[n].Issues[i].ID == id {
				b.at, b.lanes[n].at = n, i
				return true
			}
		}
	}
	return false
}

func (b *boardView) subject() *todo.Issue {
	if len(b.lanes) == 0 || len(b.lanes[b.at].Issues) == 0 {
		return nil
	}
	return &b.lanes[b.at].Issues[b.lanes[b.at].at]
}

// cross goes to the nearest lane in a direction that has any issues.
func (b *boardView) cross(step int) bool {
	for n := b.at + step; n >= 0 && n < len(b.lanes); n += step {
		if len(b.lanes[n].Issues) > 0 {
			b.at = n
			return true
		}
	}
	return false
}

func (b *boardView) move(m motion) {
	if len(b.lanes) == 0 {
		return
	}
	l := &b.lanes[b.at]
	switch b.awaited = ""; {
	case m == left:
		b.cross(-1)
	case m == right:
		b.cross(1)
	case b.stacked && m == down && l.at >= len(l.Issues)-1 && b.cross(1):
		b.move(first)
	case b.stacked && m == up && l.at == 0 && b.cross(-1):
		b.move(last)
	default:
		l.move(m, len(l.Issues))
	}
}

func (b *boardView) draw(c *canvas, a area) {
	if b.subject() == nil {
		c.notice(a, b.whyEmpty()...)
		return
	}
	if b.stacked = len(b.lanes) == 1 || a.width < len(b.lanes)*(narrowestCard+2)-2 || a.height <= 2*cardHeight; b.stacked {
		for n, rows := range b.shareRows(a.height) {
			var part area
			part, a = a.cutTop(rows)
			b.drawLane(c, part, n, 1)
		}
		return
	}
	height := cardHeight
	if a.width/len(b.lanes) >= wideCard {
		height = wideCardHeight
	}
	for n := range b.lanes {
		var column area
		column, a = a.cutLeft((a.width+2)/(len(b.lanes)-n) - 2)
		b.drawLane(c, column, n, height)
	}
}

// shareRows deals out the rows in turn, so that a long lane hides no short one.
// Those left over go between the lanes.
func (b *boardView) shareRows(height int) []int {
	rows := make([]int, len(b.lanes))
	for dealt := true; dealt; {
		dealt = false
		for n := range b.lanes {
			if height > 0 && rows[n] <= len(b.lanes[n].Issues) {
				rows[n], height, dealt = rows[n]+1, height-1, true
			}
		}
	}
	if height >= len(rows)-1 {
		for n := range rows {
			rows[n]++
		}
	}
	return rows
}

func (b *boardView) drawLane(c *canvas, a area, n, itemHeight int) {
	l := &b.lanes[n]
	c.onWheel(a, func(m motion) {
		if len(l.Issues) > 0 {
			b.at = n
			b.move(m)
		}
	})
	head, a := a.cutTop(1)
	// The last card needs no blank line under it.
	from, to := l.window(len(l.Issues), (a.height+min(1, itemHeight-1))/itemHeight)
	c.put(head, rule(laneTitle(l.Status, l.Total), l.position(len(l.Issues)), head.width))
	for i := from; i < to; i++ {
		var slot area
		slot, a = a.cutTop(itemHeight)
		lines := []line{b.row(&l.Issues[i], l.Status == "", slot.width-margin)}
		if itemHeight > 1 {
			lines = b.card(&l.Issues[i], slot.width-margin, itemHeight-3)
		}
		c.item(slot, n == b.at && i == l.at, func() { b.at, l.at = n, i }, lines...)
	}
}

func laneTitle(status todo.Status, total int) line {
	return line{bold.and(statusInk(status)).on(strings.ToUpper(cmp.Or(statusName(status), "backlog"))), faint.f(" %d", total)}
}

func (b *boardView) whyEmpty() []line {
	switch {
	case b.request.Filter != nil:
		return []line{{plain.on("No issue matches.")}, {faint.on("esc clears the filter.")}}
	case b.overview.Unfinished > 0:
		return []line{{plain.f("Nothing is on %s just now.", b.overview.Board.Name)}, {faint.on("b chooses another board.")}}
	}
	step := func(command, does string) line { return append(line{accent.on(command)}.fit(27), plain.on(does)) }
	return []line{
		{bold.on("No open issues. To begin:")},
		{},
		step("c", "creates an issue, here"),
		step("td setup", "teaches your agents to use Tandem"),
		step("td workspace new --next", "gives one a worktree and an issue"),
		step("td import", "brings issues from another tool"),
		{},
		{faint.on("What they do appears here as it happens. z shows closed issues.")},
	}
}
