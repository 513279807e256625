// Package present has the words and tables that the command line and the monitor both show, so that the two agree.
// It draws nothing: each front end lays the cells out in its own way.
package present

import (
	"slices"
	"time"

	"github.com/tandem/tandem/internal/text"
)

// Cell is a piece of text, and one of the styles of the package palette. The text may be anything that anyone stored.
type Cell struct{ Text, Style string }

// Row is one row of a table.
type Row []Cell

// plain is the style of ordinary text.
const plain = ""

// ColumnGap is the number of blank cells between two columns.
const ColumnGap = 2

// ShrinkColumns narrows the widest column until the table fits in room, or every column is too narrow to cut.
func ShrinkColumns(widths []int, room int) {
	const narrowest = 12
	for len(widths) > 0 && TableWidth(widths) > room {
		widest := slices.Index(widths, slices.Max(widths))
		if widths[widest] <= narrowest {
			return
		}
		widths[widest]--
	}
}

// TableWidth is the width of some columns and the gaps between them.
func TableWidth(columns []int) int {
	total := -ColumnGap
	for _, width := range columns {
		total += width + ColumnGap
	}
	return total
}

func shortLine(s string, limit int) string { return text.Clip(text.Line(s), limit) }

func ago(t time.Time) string { return text.Age(time.Since(t)) + " ago" }
