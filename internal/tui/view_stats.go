package tui

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/present"
	"github.com/tandem/tandem/internal/rules/spending"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

// statsView is a page with the project's statistics, as small charts.
type statsView struct{ textView }

// statistics are those of the issues, and what runs have spent on them.
type statistics struct {
	coord.Stats
	spent spending.Report
}

func readStatistics(ctx context.Context, p *coord.Project) (s statistics, err error) {
	s.Stats, err = p.Issues().Stats(ctx)
	if err != nil {
		return s, err
	}
	s.spent, err = p.Runs().Spending(ctx)
	return s, err
}

func (v *statsView) update(s statistics) {
	const minChartWidth = 34
	typeStyle := func(todo.Type) style { return blue }
	entries := s.Entries.ByType
	v.setContent(func(doc *document) {
		doc.columns(minChartWidth,
			func(d *document) { writeStatuses(d, &s.Stats) },
			func(d *document) { writeClosedPerDay(d, s.ClosedPerDay[:]) })
		doc.columns(minChartWidth,
			func(d *document) { writeBars(d, "PRIORITY", todo.Priorities(), s.ByPriority, priorityStyle) },
			func(d *document) { writeBars(d, "TYPE", commonestFirst(s.ByType), s.ByType, typeStyle) })
		doc.columns(2*minChartWidth,
			func(d *document) { writeReviewTimes(d, &s.Stats) },
			func(d *document) { writeBars(d, "JOURNAL", commonestFirst(entries), entries, entryStyle) })
		if s.spent.Total.Attempts > 0 {
			doc.heading("RUNS")
			doc.lines = append(doc.lines, newTable(present.Spending(s.spent)).lines(doc.width)...)
		}
	})
}

// writeStatuses draws a bar for each status, and says how much of what is closed has yet to land.
func writeStatuses(doc *document, s *coord.Stats) {
	writeBars(doc, "STATUS", todo.Statuses(), s.ByStatus, statusStyle)
	if s.ToLand > 0 {
		doc.add(append(column(yellow.text("  to land"), statsLabelWidth), plain.textf("%5d", s.ToLand),
			faint.text(" of the closed"))...)
	}
}

// commonestFirst sorts the keys by their counts, and those with equal counts by name.
func commonestFirst[K todo.Type | journal.Type](counts map[K]int) []K {
	keys := slices.Sorted(maps.Keys(counts))
	slices.SortStableFunc(keys, func(a, b K) int { return counts[b] - counts[a] })
	return keys
}

// barLength scales a count so that the largest gets the full length. It rounds up, so only zero has no bar.
func barLength(count, largest, fullLength int) int { return (fullLength*count + largest - 1) / largest }

// statsLabelWidth is the width of the names down the left of a chart or table.
const statsLabelWidth = 12

// writeBars draws a horizontal bar for each key.
func writeBars[K ~string](doc *document, heading string, keys []K, counts map[K]int, styleOf func(K) style) {
	total, largest := 0, 1
	for _, count := range counts {
		total += count
		largest = max(largest, count)
	}
	doc.heading(heading, faint.textf("%d", total))
	for _, key := range keys {
		row := append(column(plain.text(asWords(key)), statsLabelWidth), plain.textf("%5d ", counts[key]))
		cells := barLength(counts[key], largest, max(1, doc.width-row.width()))
		bar := styleOf(key).text(strings.Repeat("■", cells))
		doc.add(append(row, bar)...)
	}
}

// writeClosedPerDay draws an upright bar for each day, ending with today.
func writeClosedPerDay(doc *document, closed []int) {
	const (
		rows       = 4
		axisWidth  = 4
		stepsInRow = 8 // block characters come in eighths of a cell
	)
	blocks := []rune(" ▁▂▃▄▅▆▇█")
	total, largest := 0, 1
	for _, count := range closed {
		total += count
		largest = max(largest, count)
	}
	doc.heading("CLOSED PER DAY", faint.textf("%d", total))

	dayWidth := clamp((doc.width-axisWidth)/len(closed), 2, 5)
	for row := rows - 1; row >= 0; row-- {
		cells := line{spaces(axisWidth)}
		if row == rows-1 {
			cells = line{faint.textf("%3d ", largest)}
		}
		for _, count := range closed {
			stepsAboveRow := barLength(count, largest, rows*stepsInRow) - row*stepsInRow
			block := blocks[clamp(stepsAboveRow, 0, stepsInRow)]
			cells = append(cells, green.text(strings.Repeat(string(block), dayWidth-1)), spaces(1))
		}
		doc.add(cells...)
	}
	firstDay := line{faint.textf("    %d days ago", len(closed)-1)}
	chartWidth := axisWidth + dayWidth*len(closed) - 1
	doc.add(atBothEnds(firstDay, line{faint.text("today")}, chartWidth)...)
}

// writeReviewTimes writes a table of how work gets through review: all of it, and each kind of agent's.
func writeReviewTimes(doc *document, s *coord.Stats) {
	const columns = "%10v%13v%13v%9v"
	writeRow := func(name span, flow *coord.Flow) {
		rework := fmt.Sprintf("%.0f%%", 100*flow.ReworkRate)
		figures := plain.textf(columns, flow.Reviewed, median(flow.CycleTime), median(flow.ReviewWait), rework)
		doc.add(append(column(name, statsLabelWidth), figures)...)
	}
	doc.heading("REVIEW", faint.text("median times"))
	doc.add(spaces(statsLabelWidth), faint.textf(columns, "reviewed", "cycle time", "review wait", "rework"))
	writeRow(bold.text("all"), &s.Flow)
	for _, kind := range slices.Sorted(maps.Keys(s.ByAgent)) {
		writeRow(plain.text(string(kind)), s.ByAgent[kind])
	}
}

func median(d coord.Durations) string {
	if d.Count == 0 {
		return "-"
	}
	return text.Age(time.Duration(d.MedianSeconds * float64(time.Second)))
}
