package tui

import (
	"slices"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/todo"
)

// boardView shows the lanes of a board: as columns of cards where there is room,
// and otherwise stacked, as lists one above the other.
type boardView struct {
	*projectState
	lanes []lane
	// currentLane is the index of the lane that has the selection.
	currentLane int
	// justCreated is an issue that the user made, which is selected as soon as a refresh brings it.
	justCreated todo.ID
	// stacked is how the last frame was laid out.
	stacked bool
}

// The least room in which the lanes are columns of cards.
const minCardWidth, minColumnHeight = 27, 11

// update takes fresh lanes. The selection follows its issue from lane to lane.
func (v *boardView) update(fresh []coord.Lane) {
	var wasSelected todo.ID
	if issue := v.selectedIssue(); issue != nil {
		wasSelected = issue.ID
	}
	v.replaceLanes(fresh)
	if v.selectIssue(v.justCreated) {
		v.justCreated = ""
		return
	}
	if v.selectIssue(wasSelected) || v.selectedIssue() != nil {
		return
	}
	// The issue has left the board and its lane is empty.
	if !v.switchLane(1) {
		v.switchLane(-1)
	}
}

// replaceLanes gives each fresh lane the cursor of the old lane with the same status.
func (v *boardView) replaceLanes(fresh []coord.Lane) {
	old := v.lanes
	v.lanes = nil
	for _, l := range fresh {
		// A filter also searches the closed issues. If it finds none there, the empty lane would only take up room.
		isEmptyClosedLane := l.Status == todo.Closed && l.Total == 0
		if isEmptyClosedLane && !v.request.Closed {
			continue
		}
		next := v.newLane(l)
		at := slices.IndexFunc(old, func(o lane) bool { return o.Status == l.Status })
		if at >= 0 {
			next.cursor = old[at].cursor
			keepSelection(&next.cursor, old[at].Issues, l.Issues, func(issue *todo.Issue) todo.ID { return issue.ID })
		}
		v.lanes = append(v.lanes, next)
	}
	v.currentLane = clamp(v.currentLane, 0, len(v.lanes)-1)
}

func (v *boardView) hasEpic() bool {
	return slices.ContainsFunc(v.lanes, func(l lane) bool { return l.anyEpic })
}

// selectIssue selects an issue, and reports whether it is on the board.
func (v *boardView) selectIssue(id todo.ID) bool {
	for n := range v.lanes {
		for i := range v.lanes[n].Issues {
			if v.lanes[n].Issues[i].ID == id {
				v.selectAt(n, i)
				return true
			}
		}
	}
	return false
}

func (v *boardView) selectAt(laneIndex, issueIndex int) {
	v.currentLane = laneIndex
	v.lanes[laneIndex].at = issueIndex
}

func (v *boardView) selectedIssue() *todo.Issue {
	if len(v.lanes) == 0 {
		return nil
	}
	l := &v.lanes[v.currentLane]
	if len(l.Issues) == 0 {
		return nil
	}
	return &l.Issues[l.at]
}

// switchLane goes to the next lane that has issues for a step of 1, or to the
// previous one for -1. It reports whether there is such a lane.
func (v *boardView) switchLane(step int) bool {
	for n := v.currentLane + step; n >= 0 && n < len(v.lanes); n += step {
		if len(v.lanes[n].Issues) > 0 {
			v.currentLane = n
			return true
		}
	}
	return false
}

func (v *boardView) move(m motion) {
	if len(v.lanes) == 0 {
		return
	}
	v.justCreated = ""
	l := &v.lanes[v.currentLane]
	// Stacked lanes read as one list, so the arrows run on from one lane into the next.
	leavesBottom := v.stacked && m == down && l.at >= len(l.Issues)-1
	leavesTop := v.stacked && m == up && l.at == 0
	switch {
	case m == left:
		v.switchLane(-1)
	case m == right:
		v.switchLane(1)
	case leavesBottom:
		if v.switchLane(1) {
			v.move(toTop)
		}
	case leavesTop:
		if v.switchLane(-1) {
			v.move(toBottom)
		}
	default:
		l.move(m, len(l.Issues))
	}
}

func (v *boardView) draw(s *screen, a area) {
	if v.selectedIssue() == nil {
		s.putCentred(a, v.whyEmpty()...)
		return
	}
	tooNarrow := a.width < len(v.lanes)*(minCardWidth+gutter)-gutter
	tooLow := a.height < minColumnHeight
	v.stacked = len(v.lanes) == 1 || tooNarrow || tooLow
	if v.stacked {
		v.drawStacked(s, a)
	} else {
		v.drawColumns(s, a)
	}
}

func (v *boardView) drawStacked(s *screen, a area) {
	for n, rows := range v.shareRows(a.height) {
		var part area
		part, a = a.cutTop(rows)
		v.drawLane(s, part, n)
	}
}

func (v *boardView) drawColumns(s *screen, a area) {
	for n := range v.lanes {
		lanesLeft := len(v.lanes) - n
		var part area
		part, a = a.cutLeft((a.width+gutter)/lanesLeft - gutter)
		v.drawLane(s, part, n)
	}
}

// shareRows says how many rows each stacked lane gets. It deals them out one at a time, so that a
// long lane cannot push a short one off the screen. If enough are left, each lane gets a blank row under it.
func (v *boardView) shareRows(free int) []int {
	rows := make([]int, len(v.lanes))
	for dealt := true; dealt; {
		dealt = false
		for n := range v.lanes {
			needed := len(v.lanes[n].Issues) + 1 // and its heading
			if free > 0 && rows[n] < needed {
				rows[n]++
				free--
				dealt = true
			}
		}
	}
	if free >= len(rows)-1 {
		for n := range rows {
			rows[n]++
		}
	}
	return rows
}

// drawLane draws lane n: a row for each issue if the lanes are stacked, and otherwise a card.
func (v *boardView) drawLane(s *screen, a area, n int) {
	l := &v.lanes[n]
	s.onWheel(a, func(m motion) {
		if len(l.Issues) > 0 {
			v.currentLane = n
			v.move(m)
		}
	})
	heading, list := a.cutTop(1)
	var shape cardShape
	if !v.stacked {
		shape = l.shapeFor(list)
	}
	from, to := l.visibleRange(len(l.Issues), shape.roomIn(list.height))
	s.put(heading, ruled(l.title(), l.position(len(l.Issues)), heading.width))
	for i := from; i < to; i++ {
		var slot area
		slot, list = list.cutTop(shape.height())
		var lines []line
		if v.stacked {
			lines = []line{v.issueRow(&l.Issues[i], l.Status == backlogLane, slot.width-margin)}
		} else {
			lines = v.card(&l.Issues[i], slot.width-margin, shape)
		}
		s.putItem(slot, n == v.currentLane && i == l.at, func() { v.selectAt(n, i) }, lines...)
	}
}

// whyEmpty says why the board has no issues, and what to do about it.
func (v *boardView) whyEmpty() []line {
	if v.request.Filter != nil {
		return []line{{plain.text("No issue matches.")}, {faint.text("esc clears the filter.")}}
	}
	if v.overview.Unfinished > 0 {
		return []line{
			{plain.textf("Nothing is on %s just now.", v.overview.Board.Name)},
			{faint.text("b chooses another board.")},
		}
	}
	step := func(command, does string) line { return append(column(accent.text(command), 27), plain.text(does)) }
	return []line{
		{bold.text("No open issues. To begin:")},
		{},
		step("c", "creates an issue, here"),
		step("td setup", "teaches your agents to use Tandem"),
		step("td workspace new --next", "gives one a worktree and an issue"),
		step("I", "imports a plan, or another tool's issues"),
		{},
		{faint.text("What they do appears here as it happens. z shows closed issues.")},
	}
}
