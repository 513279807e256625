package tui

import (
	"slices"

	"github.com/tandem/tandem/internal/present"
)

func spanOf(c present.Cell) span { return style(c.Style).text(c.Text) }

// table aligns rows that the command line shows too.
type table struct {
	rows []present.Row
	// widths are those of each column's widest cell.
	widths []int
}

func newTable(rows []present.Row) table {
	t := table{rows: rows}
	for _, row := range rows {
		for i, c := range row {
			if i == len(t.widths) {
				t.widths = append(t.widths, 0)
			}
			t.widths[i] = max(t.widths[i], line{spanOf(c)}.width())
		}
	}
	return t
}

// row is the row with an index, in a table that has been narrowed to a width.
func (t table) row(n, width int) line {
	widths := slices.Clone(t.widths)
	present.ShrinkColumns(widths, width)
	var l line
	for i, c := range t.rows[n] {
		if widths[i] == 0 {
			continue
		}
		if len(l) > 0 {
			l = append(l, spaces(present.ColumnGap))
		}
		l = append(l, column(spanOf(c), widths[i])...)
	}
	return l
}

// lines is all the rows.
func (t table) lines(width int) []line {
	lines := make([]line, len(t.rows))
	for n := range lines {
		lines[n] = t.row(n, width)
	}
	return lines
}
