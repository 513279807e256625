package tui

import (
	"slices"
	"strings"

	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/todo"
)

// cardShape is how many rows a card takes, and what for.
type cardShape struct {
	// titleLines is zero for an issue that is a single row, and no card.
	titleLines int
	// hasFoot gives a row to the holder and the badge. Without one, the badge takes the place of the type.
	hasFoot bool
	// spaced leaves a blank row under the card.
	spaced bool
}

func (c cardShape) height() int { return 1 + c.titleLines + oneIf(c.hasFoot) + oneIf(c.spaced) }

// roomIn is how many cards fit in some rows. The last needs no blank row under it.
func (c cardShape) roomIn(rows int) int { return (rows + oneIf(c.spaced)) / c.height() }

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// card shows an issue on a few lines: its id and age, its title, and who holds it.
func (p *projectState) card(issue *todo.Issue, width int, shape cardShape) []line {
	width-- // the highlight looks better with a blank cell at the end

	identity := line{prioritySpan(issue.Priority), spaces(1), idSpan(issue.ID)}
	title := wrap(nil, p.titleOnBoard(issue), width)
	if len(title) > shape.titleLines {
		// Joining the next line to the last makes that too long, so fit ends it with an ellipsis.
		last := shape.titleLines - 1
		title[last] = slices.Concat(title[last], line{spaces(1)}, title[last+1]).fit(width)
		title = title[:shape.titleLines]
	}
	if !shape.hasFoot {
		badge := line{p.badge(issue)}.cut(max(0, width-identity.width()-1))
		return append([]line{atBothEnds(identity, badge, width)}, title...)
	}

	head := atBothEnds(append(identity, faint.textf(" %s", issue.Type)), line{p.timeInStatus(issue)}, width)
	badge := p.badge(issue)
	foot := dotted(p.holder(issue, roomBeside(badge, width)), badge)
	if !issue.Claim.Held() {
		foot = dotted(badge, faint.text(strings.Join(issue.Labels, ", ")))
	}
	return slices.Concat([]line{head}, title, []line{foot})
}

// roomBeside is what is left of a width for a name, once a badge and a dot have theirs.
func roomBeside(badge span, width int) int {
	const shortestName = 12
	return max(shortestName, width-dotted(badge, spaces(1)).width()+1)
}

// issueRow shows an issue on one line.
func (p *projectState) issueRow(issue *todo.Issue, withStatus bool, width int) line {
	start := line{prioritySpan(issue.Priority), spaces(1), idSpan(issue.ID), spaces(1)}
	if withStatus {
		start = append(start, column(statusSpan(issue.Status), statusWidth)...)
	}
	start = append(start, p.titleOnBoard(issue))

	const ageWidth = 5
	age := p.timeInStatus(issue)
	room, badge := width*2/5, p.badge(issue)
	end := dotted(badge, p.holder(issue, roomBeside(badge, room))).cut(room)
	end = append(end, spaces(ageWidth-len(age.text)), age, spaces(1))
	return atBothEnds(start, end, width)
}

// titleOnBoard makes an epic's title bold, and dims that of an issue which waits for others.
func (p *projectState) titleOnBoard(issue *todo.Issue) span {
	title := titleSpan(issue)
	if issue.Type == todo.Epic {
		title.style = bold
	} else if p.waits(issue) {
		title.style = faint
	}
	return title
}

// statusWidth is the width of a column of statuses: "in progress" and a space.
const statusWidth = 12

func idSpan(id todo.ID) span            { return blue.text(string(id)) }
func titleSpan(issue *todo.Issue) span  { return plain.text(text.Line(issue.Title)) }
func statusSpan(s todo.Status) span     { return statusStyle(s).text(asWords(s)) }
func prioritySpan(p todo.Priority) span { return priorityStyle(p).text(string(p)) }

// stageSpan is the status, except that approved work which has yet to land is not called closed.
func stageSpan(s todo.Status, landing todo.Landing) span {
	if landing == todo.AwaitsLanding {
		return yellow.text("to land")
	}
	return statusSpan(s)
}

// asWords turns a name such as in_progress into "in progress".
func asWords[S ~string](name S) string { return strings.ReplaceAll(string(name), "_", " ") }
