package cli

import (
	"fmt"
	"strings"
	"time"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/internal/text/palette"
	"github.com/tandem/tandem/todo"
)

func statusTone(s todo.Status) tone { return tone(palette.Status(s)) }

func priorityTone(p todo.Priority) tone { return tone(palette.Priority(p)) }

func issueRow(i *todo.Issue) []cell {
	return []cell{
		{string(i.ID), blue},
		{string(i.Priority), priorityTone(i.Priority)},
		{string(i.Status), statusTone(i.Status)},
		{string(i.Type), faint},
		{i.Title, plain},
	}
}

// issues prints a table with a row for each.
func (p *page) issues(indent string, issues []todo.Issue) {
	rows := make([][]cell, len(issues))
	for i := range issues {
		rows[i] = issueRow(&issues[i])
	}
	p.table(indent, rows)
}

func (a *app) emitListing(list coord.Listing, none string) error {
	return emitStart(a, list.Issues, list.Total-len(list.Issues), none, func(p *page, shown []todo.Issue) { p.issues("", shown) })
}

// emitEach prints one value alone, and any other number as an array.
func emitEach[V any](a *app, values []V, render func(*page, V)) error {
	renderAll := func(p *page) {
		for _, v := range values {
			render(p, v)
		}
	}
	if len(values) == 1 {
		return emit(a, values[0], renderAll)
	}
	return emit(a, values, renderAll)
}

// emitResults takes a use case's two results, so that it can wrap the call.
func (a *app) emitResults(results []coord.Result, err error) error {
	if err != nil {
		return err
	}
	if len(results) == 0 { // a sweep, such as approve --all, found none
		return emit(a, results, func(p *page) { p.line("No issue was changed") })
	}
	return emitEach(a, results, (*page).result)
}

func (a *app) emitResult(result coord.Result, err error) error {
	return a.emitResults([]coord.Result{result}, err)
}

func (p *page) result(r coord.Result) {
	line := strings.ToUpper(strings.ReplaceAll(string(r.Action), "_", " ")) + " " + string(r.ID)
	switch {
	case r.Repeated:
		line += fmt.Sprintf(" (already %s)", r.Status)
		if r.Action == coord.Deleted || r.Action == coord.Restored {
			line = strings.Replace(line, string(r.Status), "so", 1)
		}
	case r.Action == coord.Started, r.Action == coord.ReviewRequested:
		line += fmt.Sprintf(" (session: %s)", r.Session)
	case r.Action == coord.Approved:
		line += fmt.Sprintf(" (reviewer: %s)", r.Session)
	case r.Action == coord.Rejected, r.Action == coord.Unstarted:
		line += " → " + string(r.Status)
	}
	p.line("%s", line)
	if r.Worktree != "" && r.Action == coord.Started {
		p.line("Its code is in another worktree; carry on there: %s", r.Worktree)
	}
	if r.Issue.Landing == todo.AwaitsLanding && (r.Action == coord.Approved || r.Action == coord.Closed) {
		p.toned(faint, "It waits to land: td land %s", r.ID)
	}
	p.related(r.Related)
}

func ago(t time.Time) string { return text.Age(time.Since(t)) + " ago" }
