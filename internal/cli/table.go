package cli

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/tandem/tandem/internal/present"
	"github.com/tandem/tandem/internal/text"
)

// cell is one entry of a table.
type cell struct {
	text  string
	style style
}

// cellsOf takes rows that the monitor shows too.
func cellsOf(rows []present.Row) [][]cell {
	cells := make([][]cell, len(rows))
	for n, row := range rows {
		for _, c := range row {
			cells[n] = append(cells[n], cell{c.Text, style(c.Style)})
		}
	}
	return cells
}

// table prints aligned rows, one line each. In a terminal, cells are cut so that the rows fit.
func (p *page) table(indent string, rows [][]cell) {
	widths := columnWidths(rows)
	if p.width > 0 {
		present.ShrinkColumns(widths, p.width-len(indent))
	}
	for _, row := range rows {
		// Padding is written only before a cell with text, so no line ends in spaces.
		padding := indent
		for i, c := range row {
			shown := text.Line(c.text)
			if p.width > 0 {
				shown = ansi.Truncate(shown, widths[i], "…")
			}
			if shown != "" {
				p.out.WriteString(padding)
				p.put(c.style, shown)
				padding = strings.Repeat(" ", widths[i]-ansi.StringWidth(shown)+present.ColumnGap)
			} else if widths[i] > 0 {
				padding += strings.Repeat(" ", widths[i]+present.ColumnGap)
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
	return p.width == 0 || present.TableWidth(columnWidths(rows)) <= p.width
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
