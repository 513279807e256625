package cli

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"

	"github.com/tandem/tandem/internal/present"
	"github.com/tandem/tandem/internal/rules/attempt"
	"github.com/tandem/tandem/internal/rules/schedule"
	"github.com/tandem/tandem/internal/supervise"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/todo"
)

// runDisplay prints a line for each event. In a terminal it also keeps a table below them, which it redraws in place.
type runDisplay struct {
	out          io.Writer
	live, colour bool
	// table is what is on the screen below the events.
	table string
}

func (a *app) newRunDisplay() *runDisplay {
	live := isTerminal(a.Stderr) && a.getenv("TERM") != "dumb"
	return &runDisplay{out: a.Stderr, live: live, colour: live && a.getenv("NO_COLOR") == ""}
}

// Event prints one line. The whole of a long message is in the issue's timeline.
func (d *runDisplay) Event(event supervise.Event) {
	const longest = 400
	p := &page{colour: d.colour}
	p.put(faint, time.Now().Format(time.TimeOnly)+" ")
	p.put(eventStyle(event.Kind), fmt.Sprintf("%-9s", event.Kind))
	p.line(" %s", strings.TrimSpace(string(event.Issue)+" "+text.Clip(text.Line(event.Message), longest)))
	fmt.Fprint(d.out, d.erase()+p.out.String()+d.table)
}

func eventStyle(kind supervise.EventKind) style {
	switch kind {
	case supervise.Landed, supervise.Approved:
		return green
	case supervise.Blocked, supervise.Failed, supervise.Dropped, supervise.RedBase, supervise.Trouble:
		return red
	case supervise.Question, supervise.Rejected, supervise.Returned, supervise.Paused:
		return yellow
	default:
		return plain
	}
}

// erase moves the cursor to the start of the table, and clears the screen from there.
func (d *runDisplay) erase() string {
	if d.table == "" {
		return ""
	}
	return "\r" + ansi.CursorUp(strings.Count(d.table, "\n")) + ansi.EraseScreenBelow
}

// Table redraws the table if it has changed.
func (d *runDisplay) Table(slots []attempt.Slot, spent attempt.Usage) {
	if !d.live {
		return
	}
	table := d.draw(slots, spent)
	if table != d.table {
		fmt.Fprint(d.out, d.erase()+table)
		d.table = table
	}
}

// draw cuts the table to the screen, since a line that wraps or scrolls away could not be erased.
func (d *runDisplay) draw(slots []attempt.Slot, spent attempt.Usage) string {
	width, height, err := term.GetSize(descriptor(d.out))
	if err != nil || len(slots) == 0 {
		return ""
	}
	p := &page{width: width - 1, colour: d.colour}
	shown, rest := cutToLimit(slots, max(1, height-6))
	p.line("")
	p.table("", cellsOf(present.Slots(shown, present.SlotColumns{Title: true}, time.Now())))
	if rest > 0 {
		p.styledLine(faint, "and %d more", rest)
	}
	if spent.Metered {
		p.styledLine(faint, "%s so far", spent.Price())
	}
	var cut strings.Builder
	for line := range strings.Lines(p.out.String()) {
		cut.WriteString(ansi.Truncate(strings.TrimSuffix(line, "\n"), max(p.width, 20), "…") + "\n")
	}
	return cut.String()
}

func (p *page) runSummary(s supervise.Summary) {
	p.styledLine(bold, "%s", s.Sentence())
	if len(s.Landed) > 0 {
		p.indented("  landed   ", text.Join(s.Landed, " "))
	}
	if len(s.Closed) > 0 {
		p.indented("  closed   ", text.Join(s.Closed, " "))
	}
	withReasons := func(label string, ids []todo.ID) {
		for _, id := range ids {
			p.indented(label, string(id)+": "+text.Clip(text.Line(s.Reasons[id]), 400))
		}
	}
	withReasons("  waiting  ", s.Waiting)
	withReasons("  blocked  ", s.Blocked)
	withReasons("  cut off  ", s.CutOff)
	const mostPassedOver = 10
	passedOver, rest := cutToLimit(s.PassedOver, mostPassedOver)
	withReasons("  left     ", passedOver)
	p.restInJSON("  ", rest)
	for _, id := range slices.Sorted(maps.Keys(s.Warnings)) {
		p.indented("  look at  ", string(id)+": "+strings.Join(s.Warnings[id], "; "))
	}
	const mostMoves = 10
	moves, rest := cutToLimit(s.BaseMoves, mostMoves)
	for _, move := range moves {
		p.indented("  look at  ", "with no review, "+text.Clip(text.Line(move), 400))
	}
	p.restInJSON("  ", rest)
	if cost := describeUsage(s.Usage, s.Unmetered); cost != "" {
		p.indented("  cost     ", cost)
	}
	if len(s.Blocked) > 0 {
		p.styledLine(faint, "See what was tried with: td run log ID")
	}
	// An issue that got no verdict is still in review, so there is nothing to unblock.
	if slices.ContainsFunc(s.Blocked, func(id todo.ID) bool { return s.Reasons[id] != schedule.NoVerdict }) {
		p.styledLine(faint, "Go on with: td answer ID TEXT, or td unblock ID")
	}
}

// describeUsage reads, for example, "$1.20; 52000 tokens in, 900 out; 2 attempts unmetered".
func describeUsage(usage attempt.Usage, unmetered int) string {
	var parts []string
	if usage.Metered {
		parts = append(parts, usage.Price())
	}
	if usage.InputTokens+usage.OutputTokens > 0 {
		parts = append(parts, fmt.Sprintf("%d tokens in, %d out", usage.InputTokens, usage.OutputTokens))
	}
	if unmetered > 0 {
		parts = append(parts, text.Count(unmetered, "attempt")+" unmetered")
	}
	return strings.Join(parts, "; ")
}

func (p *page) runPreview(preview supervise.Preview) {
	for _, note := range preview.Notes {
		p.styledLine(yellow, "%s", note)
	}
	if len(preview.Order) == 0 {
		p.line("Nothing is ready for a run")
		return
	}
	p.heading("ORDER OF WORK (%d)", len(preview.Order))
	var rows [][]cell
	for _, planned := range preview.Order {
		row := []cell{{string(planned.ID), blue}, {string(planned.Step), yellow}, {planned.Title, plain}}
		if len(planned.After) > 0 {
			row = append(row, cell{"after " + text.Join(planned.After, " "), faint})
		}
		rows = append(rows, row)
	}
	p.table("  ", rows)
	p.heading("COMMANDS, as for %s, each with its prompt on stdin", preview.Order[0].ID)
	for _, line := range preview.Commands {
		p.styledLine(faint, "  %s, to %s:", line.Agent, line.Role)
		p.line("    %s", line.Command)
	}
}
