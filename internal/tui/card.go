package tui

import (
	"slices"
	"strings"

	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/todo"
)

// card shows an issue on a few lines: its id and age, at most titleLines of its title, and who holds it.
func (p *projectState) card(issue *todo.Issue, width, titleLines int) []line {
	width-- // the highlight looks better with a blank cell at the end

	identity := line{prioritySpan(issue.Priority), spaces(1), idSpan(issue.ID), faint.textf(" %s", issue.Type)}
	head := atBothEnds(identity, line{p.timeInStatus(issue)}, width)

	title := wrap(nil, titleSpan(issue), width)
	if len(title) > titleLines {
		// Joining the next line to the last makes that too long, so fit ends it with an ellipsis.
		last := titleLines - 1
		title[last] = slices.Concat(title[last], line{spaces(1)}, title[last+1]).fit(width)
		title = title[:titleLines]
	}

	foot := dotted(keepingStale(p.holder(issue), width-1), p.badge(issue)) // the last cell is for an ellipsis
	if len(foot) == 0 {
		foot = line{faint.text(strings.Join(issue.Labels, ", "))}
	}
	return slices.Concat([]line{head}, title, []line{foot})
}

// issueRow shows an issue on one line.
func (p *projectState) issueRow(issue *todo.Issue, withStatus bool, width int) line {
	start := line{prioritySpan(issue.Priority), spaces(1), idSpan(issue.ID), spaces(1)}
	if withStatus {
		start = append(start, column(statusSpan(issue.Status), statusWidth)...)
	}
	start = append(start, titleSpan(issue))

	const ageWidth = 5
	age := p.timeInStatus(issue)
	room, badge := width*2/5, p.badge(issue)
	holder := keepingStale(p.holder(issue), room-dotted(badge, spaces(1)).width()+1)
	end := dotted(badge, holder).cut(room)
	end = append(end, spaces(ageWidth-len(age.text)), age, spaces(1))
	return atBothEnds(start, end, width)
}

// statusWidth is the width of a column of statuses: "in progress" and a space.
const statusWidth = 12

func idSpan(id todo.ID) span            { return blue.text(string(id)) }
func titleSpan(issue *todo.Issue) span  { return plain.text(text.Line(issue.Title)) }
func statusSpan(s todo.Status) span     { return statusStyle(s).text(asWords(s)) }
func prioritySpan(p todo.Priority) span { return priorityStyle(p).text(string(p)) }

// asWords turns a name such as in_progress into "in progress".
func asWords[S ~string](name S) string { return strings.ReplaceAll(string(name), "_", " ") }
