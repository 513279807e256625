package tui

import (
	"cmp"
	"strings"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/todo"
)

// lane is the issues of one status, and which of them is selected.
type lane struct {
	coord.Lane
	cursor
	// ready and toLand count those of its issues that could be started, and that wait to land.
	ready, toLand    int
	anyHeld, anyEpic bool
}

// backlogLane is the status of the one lane of a backlog board, which has issues of every status.
const backlogLane todo.Status = ""

func (p *projectState) newLane(issues coord.Lane) lane {
	l := lane{Lane: issues}
	for i := range l.Issues {
		issue := &l.Issues[i]
		l.ready += oneIf(p.isReady(issue))
		l.toLand += oneIf(issue.Landing == todo.AwaitsLanding)
		l.anyHeld = l.anyHeld || issue.Claim.Held()
		l.anyEpic = l.anyEpic || issue.Type == todo.Epic
	}
	return l
}

// title is the lane's name and its counts, as in "OPEN 7 · 4 ready".
func (l *lane) title() line {
	title := laneTitle(l.Status, l.Total)
	switch {
	case len(l.Issues) < l.Total:
		return title // only the first few were counted
	case l.Status == todo.Open && l.ready < l.Total:
		return append(title, faint.textf(" · %d ready", l.ready))
	case l.toLand > 0:
		return append(title, faint.textf(" · %d to land", l.toLand))
	default:
		return title
	}
}

func laneTitle(status todo.Status, total int) line {
	name := strings.ToUpper(cmp.Or(asWords(status), "backlog"))
	return line{bold.with(statusStyle(status)).text(name), faint.textf(" %d", total)}
}

// shapeFor chooses the roomiest cards with which the whole lane fits in an area, or else the densest.
func (l *lane) shapeFor(a area) cardShape {
	// A card this wide has room for most titles on one line.
	const wideCardWidth = 44
	shapes := []cardShape{
		{titleLines: 1 + oneIf(a.width < wideCardWidth), hasFoot: true, spaced: true},
		{titleLines: 1, hasFoot: true, spaced: true},
		{titleLines: 1, hasFoot: l.anyHeld, spaced: true},
	}
	for _, shape := range shapes {
		if shape.roomIn(a.height) >= l.Total {
			return shape
		}
	}
	return cardShape{titleLines: 1, hasFoot: l.anyHeld}
}
