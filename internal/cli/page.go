package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"

	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/internal/text/palette"
)

// emit prints a command's answer: value under --json, and otherwise what render
// puts on the page. A list must not be nil, so that none is [].
func emit[V any](a *app, value V, render func(*page)) error {
	if a.wantsJSON() {
		return a.emitJSON(value)
	}
	p := a.newPage()
	render(p)
	_, err := fmt.Fprint(a.Stdout, p.out.String())
	return err
}

func (a *app) emitJSON(value any) error {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	if isTerminal(a.Stdout) {
		encoder.SetIndent("", "  ")
	}
	if err := encoder.Encode(value); err != nil {
		return err
	}
	_, err := a.Stdout.Write(text.SafeJSON(encoded.Bytes()))
	return err
}

// page is text on its way to stdout. All that is put on it is made safe, so the
// only escapes that reach a terminal are the page's own colours.
type page struct {
	out strings.Builder
	// width is 0 without a terminal, and then nothing is cut.
	width  int
	colour bool
}

func (a *app) newPage() *page {
	p := &page{}
	if width, _, err := term.GetSize(descriptor(a.Stdout)); err == nil {
		p.width, p.colour = width, a.getenv("NO_COLOR") == "" && a.getenv("TERM") != "dumb"
	}
	return p
}

// tone is one of the terminal's own colours, which suit its background.
type tone string

const (
	plain   tone = ""
	bold    tone = palette.Bold
	faint   tone = palette.Faint
	red     tone = palette.Red
	green   tone = palette.Green
	yellow  tone = palette.Yellow
	blue    tone = palette.Blue
	magenta tone = palette.Magenta
	cyan    tone = palette.Cyan
)

func (p *page) put(t tone, s string) {
	if s = text.Safe(s); p.colour && t != plain && s != "" {
		s = "\x1b[" + string(t) + "m" + s + "\x1b[m"
	}
	p.out.WriteString(s)
}

// line prints one formatted line.
func (p *page) line(format string, args ...any) { p.toned(plain, format, args...) }

func (p *page) toned(t tone, format string, args ...any) {
	p.put(t, fmt.Sprintf(format, args...))
	p.out.WriteByte('\n')
}

// heading starts a section.
func (p *page) heading(format string, args ...any) {
	if p.out.Len() > 0 {
		p.out.WriteByte('\n')
	}
	p.toned(bold, format, args...)
}

// indented prints a text of any number of lines after a faint lead, aligned under itself.
func (p *page) indented(lead, body string) {
	indent := ansi.StringWidth(lead)
	p.put(faint, lead)
	p.line("%s", strings.ReplaceAll(p.wrap(strings.TrimRight(body, "\n"), indent), "\n", "\n"+strings.Repeat(" ", indent)))
}

// wrap breaks a text between words, in a terminal only.
func (p *page) wrap(s string, indent int) string {
	const narrowest = 20
	if p.width-indent < narrowest {
		return s
	}
	return ansi.Wordwrap(text.Safe(s), p.width-indent, "")
}

// cell is one entry of a table.
type cell struct {
	text string
	tone tone
}

// table prints aligned rows, one line each. In a terminal, the widest columns
// give way until they fit.
func (p *page) table(indent string, rows [][]cell) {
	const narrowest = 12
	widths := columnWidths(rows)
	for total := len(indent) + tableWidth(widths); p.width > 0 && total > p.width && len(widths) > 0 && slices.Max(widths) > narrowest; total-- {
		widths[slices.Index(widths, slices.Max(widths))]--
	}
	for _, row := range rows {
		padding := indent
		for i, c := range row {
			if shown := ansi.Truncate(c.text, widths[i], "…"); shown != "" {
				p.out.WriteString(padding)
				p.put(c.tone, shown)
				padding = strings.Repeat(" ", widths[i]-ansi.StringWidth(shown)+columnGap)
			} else if widths[i] > 0 {
				padding += strings.Repeat(" ", widths[i]+columnGap)
			}
		}
		p.out.WriteByte('\n')
	}
}

const columnGap = 2

// columnWidths also puts each cell's text on one line.
func columnWidths(rows [][]cell) (widths []int) {
	for _, row := range rows {
		for i := range row {
			if row[i].text = text.Line(row[i].text); i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], ansi.StringWidth(row[i].text))
		}
	}
	return widths
}

func tableWidth(columns []int) int {
	total := -columnGap
	for _, width := range columns {
		total += width + columnGap
	}
	return total
}

// fits reports whether a table would be printed with nothing cut.
func (p *page) fits(rows [][]cell) bool {
	return p.width == 0 || tableWidth(columnWidths(rows)) <= p.width
}
