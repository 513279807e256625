//go:build unix

package monitor_test

import (
	"fmt"
	"html"
	"image/color"
	"strings"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"
)

// theme is a terminal's colours.
type theme struct {
	name                   string
	background, foreground color.Color
	// basic is black, red, green, yellow, blue, magenta, cyan and white.
	basic [8]ansi.HexColor
}

func dark() theme {
	return theme{"dark", ansi.HexColor("#15181e"), ansi.HexColor("#d9dee7"),
		[8]ansi.HexColor{"#15181e", "#f47a7a", "#7fcf8b", "#e5c172", "#74abf5", "#c998f2", "#63c8d2", "#d9dee7"}}
}

func light() theme {
	return theme{"light", ansi.HexColor("#ffffff"), ansi.HexColor("#22262c"),
		[8]ansi.HexColor{"#22262c", "#c42b34", "#1b7a38", "#8f6400", "#1763cc", "#7f45d1", "#14777f", "#6f7780"}}
}

func (t theme) hex(c, otherwise color.Color) string {
	if basic, ok := c.(ansi.BasicColor); ok {
		c = t.basic[basic%8]
	} else if c == nil {
		c = otherwise
	}
	r, g, b, _ := c.RGBA()
	return fmt.Sprintf("#%02x%02x%02x", r>>8, g>>8, b>>8)
}

const cellWidth, cellHeight, border = 8.4, 18, 14

// svg draws the cells of a terminal.
func (t theme) svg(e *vt.Emulator) string {
	var out strings.Builder
	width, height := float64(e.Width())*cellWidth+2*border, e.Height()*cellHeight+2*border
	fmt.Fprintf(&out, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %.0f %d" width="%.0[1]f" font-size="14" `+
		`font-family="ui-monospace,Menlo,Consolas,'DejaVu Sans Mono',monospace">`+"\n", width, height)
	fmt.Fprintf(&out, `<rect width="100%%" height="100%%" rx="8" fill="%s"/>`+"\n", t.hex(nil, t.background))
	for y := range e.Height() {
		for x := 0; x < e.Width(); {
			text, cells := runAt(e, x, y)
			t.draw(&out, text, e.CellAt(x, y).Style, border+float64(x)*cellWidth, float64(border+y*cellHeight), float64(cells)*cellWidth)
			x += cells
		}
	}
	return out.String() + "</svg>\n"
}

// runAt is a word, or a stretch of one other character, in one style. Placing each
// by itself keeps the columns straight whatever font the reader has.
func runAt(e *vt.Emulator, x, y int) (text string, cells int) {
	first := e.CellAt(x, y)
	inWord := func(c *uv.Cell) bool { return len(c.Content) == 1 && c.Content != " " }
	for ; x+cells < e.Width(); cells += max(1, first.Width) {
		c := e.CellAt(x+cells, y)
		if !c.Style.Equal(&first.Style) || c.Content != first.Content && (!inWord(c) || !inWord(first)) {
			break
		}
		text += c.Content
	}
	return text, cells
}

func (t theme) draw(out *strings.Builder, text string, style uv.Style, x, y, width float64) {
	rect := func(dy, w, h float64, paint string) {
		fmt.Fprintf(out, `<rect x="%.1f" y="%.1f" width="%.1f" height="%.1f" %s/>`+"\n", x, y+dy, w, h, paint)
	}
	ink, paper := t.hex(style.Fg, t.foreground), t.hex(style.Bg, t.background)
	if style.Attrs&uv.AttrReverse != 0 {
		ink, paper = paper, ink
	}
	if paper != t.hex(nil, t.background) {
		rect(0, width, cellHeight, `fill="`+paper+`"`)
	}
	paint := `fill="` + ink + `"`
	if style.Attrs&uv.AttrFaint != 0 {
		paint += ` opacity=".55"`
	}
	if style.Attrs&uv.AttrBold != 0 {
		paint += ` font-weight="bold"`
	}
	// Terminals draw these themselves, so that they join up.
	switch {
	case strings.TrimSpace(text) == "":
	case strings.HasPrefix(text, "─"):
		rect(cellHeight/2, width, 1, paint)
	case strings.HasPrefix(text, "━"):
		rect(cellHeight/2-1, width, 3, paint)
	case text == "▌":
		rect(0, width/2, cellHeight, paint)
	default:
		fmt.Fprintf(out, `<text x="%.1f" y="%.0f" textLength="%.1f" %s>%s</text>`+"\n", x, y+cellHeight-4, width, paint, html.EscapeString(text))
	}
}
