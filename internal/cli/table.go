package cli

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/tandem/tandem/internal/text"
)

// cell is one entry of a table.
type cell struct {
	text  string
	style style
}

const columnGap = 2

// table prints aligned rows, one line each. In a terminal, cells are cut so that the rows fit.
func (p *page) table(indent string, rows [][]cell) {
	widths := columnWidths(rows)
	if p.width > 0 {
		shrinkColumns(widths, p.width-len(indent))
	}
	for _, row := range rows {
		// Padding is written only before a cell with text, so no line ends in spaces.
		padding := indent
		for i, c := range row {
			shown := ansi.Truncate(text.Line(c.text), widths[i], "…")
			if shown != "" {
				p.out.WriteString(padding)
				p.put(c.style, shown)
				padding = strings.Repeat(" ", widths[i]-ansi.StringWidth(shown)+columnGap)
			} else if widths[i] > 0 {
				padding += strings.Repeat(" ", widths[i]+columnGap)
			}
		}
		p.out.WriteByte('\n')
	}
}

// tableLines returns a table's lines, each with its newline, for a caller that prints something between rows that
// must stay aligned.
func (p *page) tableLines(indent string, rows [][]cell) []string {
	scratch := &page{width: p.width, colour: p.colour}
	scratch.table(indent, rows)
	return strings.SplitAfter(scratch.out.String(), "\n")[:len(rows)]
}

// fits reports whether a table would be printed with nothing cut.
func (p *page) fits(rows [][]cell) bool {
	return p.width == 0 || tableWidth(columnWidths(rows)) <= p.width
}

// columnWidths measures the widest cell of each column.
func columnWidths(rows [][]cell) []int {
	var widths []int
	for _, row := range rows {
		for i, c := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], ansi.StringWidth(text.Line(c.text)))
		}
	}
	return widths
}

// shrinkColumns narrows the widest column until the table fits in room, or every column is too narrow to cut.
func shrinkColumns(widths []int, room int) {
	const narrowest = 12
	for len(widths) > 0 && tableWidth(widths) > room {
		widest := slices.Index(widths, slices.Max(widths))
		if widths[widest] <= narrowest {
			return
		}
		widths[widest]--
	}
}

func tableWidth(columns []int) int {
	total := -columnGap
	for _, width := range columns {
		total += width + columnGap
	}
	return total
}
