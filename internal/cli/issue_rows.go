package cli

import (
	"strings"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/text/palette"
	"github.com/tandem/tandem/todo"
)

func statusStyle(s todo.Status) style { return style(palette.Status(s)) }

func priorityStyle(p todo.Priority) style { return style(palette.Priority(p)) }

// waitsToLand tells approved work that its base lacks from work that is done. The status of both is closed.
const waitsToLand = "(waits to land)"

// briefRow is issueRow for an issue that is only mentioned.
func briefRow(b coord.Brief) []cell {
	return issueRow(&todo.Issue{
		ID: b.ID, Title: b.Title, Status: b.Status, Type: b.Type, Priority: b.Priority, Landing: b.Landing,
	})
}

// issueRow is an issue as a row of a table.
func issueRow(i *todo.Issue) []cell {
	row := []cell{
		{string(i.ID), blue},
		{string(i.Priority), priorityStyle(i.Priority)},
		{string(i.Status), statusStyle(i.Status)},
		{string(i.Type), faint},
		{i.Title, plain},
	}
	if i.Landing == todo.AwaitsLanding {
		row = append(row, cell{strings.TrimSpace(waitsToLand + " " + i.PullRequest), yellow})
	}
	return row
}

// issues prints a table with a row for each.
func (p *page) issues(indent string, issues []todo.Issue) {
	rows := make([][]cell, len(issues))
	for i := range issues {
		rows[i] = issueRow(&issues[i])
	}
	p.table(indent, rows)
}

// briefs prints a heading and a row for each issue, or nothing if there are none.
func (p *page) briefs(heading string, briefs []coord.Brief) {
	if len(briefs) == 0 {
		return
	}
	p.heading("%s", heading)
	rows := make([][]cell, len(briefs))
	for i, b := range briefs {
		rows[i] = briefRow(b)
	}
	p.table("  ", rows)
}

// emitListing prints a list of issues as a table, or the message none if it is empty.
func (a *app) emitListing(list coord.Listing, none string) error {
	rest := list.Total - len(list.Issues)
	return emitLimited(a, list.Issues, rest, none, func(p *page, shown []todo.Issue) { p.issues("", shown) })
}
