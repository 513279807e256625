package tui

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

// statsView is the project's statistics, as small charts.
type statsView struct{ textView }

func (v *statsView) update(s coord.Stats) {
	const narrowest = 34
	v.set(func(doc *document) {
		doc.columns(narrowest,
			func(d *document) { writeBars(d, "STATUS", todo.Statuses(), s.ByStatus, statusInk) },
			func(d *document) { writeDays(d, s.ClosedPerDay[:]) })
		doc.columns(narrowest,
			func(d *document) { writeBars(d, "PRIORITY", todo.Priorities(), s.ByPriority, priorityInk) },
			func(d *document) {
				writeBars(d, "TYPE", commonestFirst(s.ByType), s.ByType, func(todo.Type) ink { return blue })
			})
		doc.columns(2*narrowest,
			func(d *document) { writeFlows(d, &s) },
			func(d *document) {
				writeBars(d, "JOURNAL", commonestFirst(s.Entries.ByType), s.Entries.ByType, entryInk)
			})
	})
}

func commonestFirst[K todo.Type | journal.Type](counts map[K]int) []K {
	keys := slices.Sorted(maps.Keys(counts))
	slices.SortStableFunc(keys, func(a, b K) int { return counts[b] - counts[a] })
	return keys
}

// eighths is how much of a length a count gets: at least a sliver, unless it is none.
func eighths(count, most, cells int) int { return (8*cells*count + most - 1) / most }

func writeBars[K ~string](doc *document, heading string, keys []K, counts map[K]int, inkOf func(K) ink) {
	total, most := 0, 1
	for _, count := range counts {
		total, most = total+count, max(most, count)
	}
	doc.heading(heading, faint.f("%d", total))
	for _, key := range keys {
		row := append(line{plain.on(strings.ReplaceAll(string(key), "_", " "))}.fit(12), plain.f("%5d ", counts[key]))
		cells := (eighths(counts[key], most, max(1, doc.width-row.width())) + 7) / 8
		doc.add(append(row, inkOf(key).on(strings.Repeat("■", cells)))...)
	}
}

// writeDays draws a column for each day, ending with today.
func writeDays(doc *document, closed []int) {
	const height = 4
	total, most := 0, max(1, slices.Max(closed))
	for _, count := range closed {
		total += count
	}
	doc.heading("CLOSED PER DAY", faint.f("%d", total))
	blocks, each := []rune(" ▁▂▃▄▅▆▇█"), clamp((doc.width-4)/len(closed), 2, 5)
	for row := height - 1; row >= 0; row-- {
		columns := line{gap(4)}
		if row == height-1 {
			columns = line{faint.f("%3d ", most)}
		}
		for _, count := range closed {
			block := blocks[clamp(eighths(count, most, height)-8*row, 0, 8)]
			columns = append(columns, green.on(strings.Repeat(string(block), each-1)), gap(1))
		}
		doc.add(columns...)
	}
	doc.add(spread(line{faint.f("    %d days ago", len(closed)-1)}, line{faint.on("today")}, 3+each*len(closed))...)
}

func writeFlows(doc *document, s *coord.Stats) {
	const columns = "%10v%13v%13v%9v"
	median := func(d coord.Durations) string {
		if d.Count == 0 {
			return "-"
		}
		return text.Age(time.Duration(d.MedianSeconds * float64(time.Second)))
	}
	row := func(name span, f *coord.Flow) {
		doc.add(append(line{name}.fit(12),
			plain.f(columns, f.Reviewed, median(f.CycleTime), median(f.ReviewWait), fmt.Sprintf("%.0f%%", 100*f.ReworkRate)))...)
	}
	doc.heading("REVIEW", faint.on("median times"))
	doc.add(gap(12), faint.f(columns, "reviewed", "cycle time", "review wait", "rework"))
	row(bold.on("all"), &s.Flow)
	for _, kind := range slices.Sorted(maps.Keys(s.ByAgent)) {
		row(plain.on(string(kind)), s.ByAgent[kind])
	}
}
