package tui

import (
	"slices"
	"strings"

	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/todo"
)

// card is an issue on a few lines, so many of them for its title.
func (w *world) card(i *todo.Issue, width, titleLines int) []line {
	width-- // the highlight looks better with a cell to spare
	title := wrap(nil, titleOf(i), width)
	if end := titleLines - 1; len(title) > titleLines {
		title = append(title[:end], slices.Concat(title[end], line{gap(1)}, title[end+1]).fit(width))
	}
	head := line{priorityInk(i.Priority).on(string(i.Priority)), gap(1), blue.on(string(i.ID)), faint.f(" %s", i.Type)}
	foot := joined(" · ", w.holder(i), w.remark(i))
	if len(foot) == 0 {
		foot = line{faint.on(strings.Join(i.Labels, ", "))}
	}
	return slices.Concat([]line{spread(head, line{w.age(i)}, width)}, title, []line{foot})
}

// row is an issue on one line.
func (w *world) row(i *todo.Issue, withStatus bool, width int) line {
	start := line{priorityInk(i.Priority).on(string(i.Priority)), gap(1), blue.on(string(i.ID)), gap(1)}
	if withStatus {
		start = append(start, line{statusInk(i.Status).on(statusName(i.Status))}.fit(12)...)
	}
	end := joined(" · ", w.remark(i), w.holder(i))
	age := w.age(i)
	end = append(end.fit(min(end.width(), width*2/5)), gap(5-len(age.text)), age, gap(1))
	return spread(append(start, titleOf(i)), end, width)
}

func titleOf(i *todo.Issue) span { return plain.on(text.Line(i.Title)) }
