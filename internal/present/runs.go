package present

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tandem/tandem/internal/rules/attempt"
	"github.com/tandem/tandem/internal/rules/spending"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/internal/text/palette"
)

// SlotColumns chooses the columns that the table of a run may do without.
type SlotColumns struct{ Title, Host bool }

// Slots is the table of what runs are doing: a heading, and then a row for each slot.
func Slots(slots []attempt.Slot, with SlotColumns, now time.Time) []Row {
	rows := []Row{with.keep(heading("ISSUE", "TITLE", "STAGE", "AGENT", "HOST", "TIME", "COST", "LAST ACTION"))}
	for _, slot := range slots {
		// Another machine's clock may be ahead of this one's.
		elapsed := max(0, now.Sub(slot.StartedAt)).Round(time.Second)
		rows = append(rows, with.keep(Row{
			{string(slot.Issue), palette.Blue}, {text.Clip(slot.Title, 40), plain}, Stage(slot),
			{slot.Agent.String(), plain}, {slot.Run.Host, plain}, {elapsed.String(), plain},
			{costOf(slot.Attempt), plain}, {slot.Action, palette.Faint},
		}))
	}
	return rows
}

// keep takes from a whole row the columns that are not wanted.
func (c SlotColumns) keep(row Row) Row {
	const title, host = 1, 4
	if !c.Host {
		row = slices.Delete(row, host, host+1)
	}
	if !c.Title {
		row = slices.Delete(row, title, title+1)
	}
	return row
}

func heading(names ...string) Row {
	row := make(Row, len(names))
	for n, name := range names {
		row[n] = Cell{name, palette.Faint}
	}
	return row
}

// Stage is how far a slot has come, or that its run has died.
func Stage(slot attempt.Slot) Cell {
	if slot.Abandoned {
		return Cell{"abandoned", palette.Red}
	}
	return Cell{string(slot.Stage), palette.Yellow}
}

// costOf is empty for a step that has no agent, and for a known agent that may yet report its cost.
func costOf(a attempt.Attempt) string {
	mayYetReport := a.Open() && a.Agent.Kind.IsAgent() && !a.Usage.Metered
	if a.Agent.Kind == "" || mayYetReport {
		return ""
	}
	return a.Usage.Price()
}

// Attempt is a row that says what an attempt was for, and how it ended.
func Attempt(a attempt.Attempt) Row {
	state := strings.ReplaceAll(string(a.Outcome), "_", " ")
	if a.Open() {
		state = string(a.Stage)
	}
	return Row{
		{strconv.Itoa(a.Number), palette.Blue}, {string(a.Role), plain}, {a.Agent.String(), plain},
		{ago(a.StartedAt), palette.Faint}, {state, palette.Yellow}, {costOf(a), plain}, {text.Clip(a.Reason, 200), plain},
	}
}

// NoOutput says why an attempt may have no file of output.
const NoOutput = "there is nothing to show: it was empty, was deleted, or is on another machine"

// Spending is the table of what runs have used: a heading, the total, and then a row for each agent.
func Spending(report spending.Report) []Row {
	rows := []Row{heading("", "attempts", "tokens in", "tokens out", "cost"), Spent("all", report.Total)}
	for _, name := range slices.Sorted(maps.Keys(report.ByAgent)) {
		rows = append(rows, Spent(name, report.ByAgent[name]))
	}
	return rows
}

// Spent is one row of the table that [Spending] makes.
func Spent(name string, sum spending.Sum) Row {
	cost := fmt.Sprintf("$%.2f", sum.Cost)
	if sum.Unmetered == sum.Attempts {
		cost = "unmetered"
	} else if sum.Unmetered > 0 {
		cost += fmt.Sprintf(", and %d unmetered", sum.Unmetered)
	}
	return Row{
		{name, palette.Blue}, {strconv.Itoa(sum.Attempts), plain},
		{strconv.FormatInt(sum.InputTokens, 10), plain}, {strconv.FormatInt(sum.OutputTokens, 10), plain}, {cost, plain},
	}
}
