package cli

import (
	"fmt"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"

	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/internal/text/palette"
)

// page collects text for stdout. Control characters in the text are made harmless, so an issue's title cannot send
// escape sequences to the terminal.
type page struct {
	out strings.Builder
	// width is 0 without a terminal, and then nothing is cut.
	width  int
	colour bool
}

// newPage starts a page that suits stdout: a terminal gets its width and colours, and a pipe gets neither.
func (a *app) newPage() *page {
	width, _, err := term.GetSize(descriptor(a.Stdout))
	if err != nil {
		return &page{}
	}
	return &page{width: width, colour: a.getenv("NO_COLOR") == "" && a.getenv("TERM") != "dumb"}
}

// style is a colour or a weight of text. The colours are the terminal's own, so they suit its background.
type style string

const (
	plain   style = ""
	bold    style = palette.Bold
	faint   style = palette.Faint
	red     style = palette.Red
	green   style = palette.Green
	yellow  style = palette.Yellow
	blue    style = palette.Blue
	magenta style = palette.Magenta
	cyan    style = palette.Cyan
)

// put prints text without ending the line.
func (p *page) put(t style, s string) {
	s = text.Safe(s)
	if p.colour && t != plain && s != "" {
		s = "\x1b[" + string(t) + "m" + s + "\x1b[m"
	}
	p.out.WriteString(s)
}

// line prints one formatted line.
func (p *page) line(format string, args ...any) { p.styledLine(plain, format, args...) }

func (p *page) styledLine(t style, format string, args ...any) {
	p.put(t, fmt.Sprintf(format, args...))
	p.out.WriteByte('\n')
}

// heading starts a section.
func (p *page) heading(format string, args ...any) {
	if p.out.Len() > 0 {
		p.out.WriteByte('\n')
	}
	p.styledLine(bold, format, args...)
}

// indented prints a faint label and then a text, whose later lines are aligned under its first.
func (p *page) indented(label, body string) {
	indent := ansi.StringWidth(label)
	wrapped := p.wrap(strings.TrimRight(body, "\n"), indent)
	p.put(faint, label)
	p.line("%s", strings.ReplaceAll(wrapped, "\n", "\n"+strings.Repeat(" ", indent)))
}

// wrap breaks a text between words to fit the terminal. Without a terminal it leaves the text as it is.
func (p *page) wrap(s string, indent int) string {
	const narrowest = 20
	if p.width-indent < narrowest {
		return s
	}
	return ansi.Wordwrap(text.Safe(s), p.width-indent, "")
}

// markdown prints a text as it is, except that its headings are bold in a terminal.
func (p *page) markdown(source string) {
	for line := range strings.Lines(source) {
		line = strings.TrimSuffix(line, "\n")
		if strings.HasPrefix(line, "#") {
			p.styledLine(bold, "%s", line)
		} else {
			p.line("%s", line)
		}
	}
}

// field is a labelled value, which is printed only if it is not empty.
type field struct{ label, value string }

// spaced turns a name such as in_review into words.
func spaced[S ~string](name S) string { return strings.ReplaceAll(string(name), "_", " ") }

func ago(t time.Time) string { return text.Age(time.Since(t)) + " ago" }
