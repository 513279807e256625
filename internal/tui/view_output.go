package tui

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/agent"
	"github.com/tandem/tandem/internal/present"
	"github.com/tandem/tandem/internal/rules/attempt"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// outputView is a page with what one attempt of a run has printed. While its end is in view, it follows the output.
type outputView struct {
	textView
	issue todo.ID
	// number is the attempt's. Zero stands for the latest that had an agent, until that has been read.
	number int
	// raw shows an agent's events as it printed them.
	raw   bool
	shown output
}

// output is the end of what an attempt printed.
type output struct {
	// attempts are all the issue's, and at is the index of this one.
	attempts []attempt.Kept
	at       int
	text     string
	// cut says that the file has more before the text.
	cut bool
}

// outputShown is how much of a file's end is read, in bytes. The file may have 64 MiB.
const outputShown = 128 << 10

// showOutput opens the output of the selected issue's latest attempt.
func (m *model) showOutput() {
	id := m.selectedID()
	if id == "" {
		m.say(faint.text("No issue is selected."))
		return
	}
	v := &outputView{issue: id}
	if slot := m.slotOf(id); slot != nil && m.isShowing(&m.runs) {
		v.number = slot.Number
	}
	m.page = v
}

// outputBindings are the keys of an open output, which go before any others of the same key.
func (m *model) outputBindings(v *outputView) []binding {
	step := func(by int) func() tea.Cmd {
		return func() tea.Cmd {
			at := v.shown.at + by
			if at < 0 || at >= len(v.shown.attempts) {
				return nil
			}
			m.page = &outputView{issue: v.issue, number: v.shown.attempts[at].Number, raw: v.raw}
			return nil
		}
	}
	toggleRaw := func() tea.Cmd {
		v.raw = !v.raw
		return m.loadOutput(v)
	}
	return []binding{
		{"[", "earlier", "the attempt before", step(-1), v.shown.at > 0},
		{"]", "later", "the attempt after", step(1), v.shown.at < len(v.shown.attempts)-1},
		{"v", "raw", "the events as printed", toggleRaw, v.shown.text != ""},
	}
}

func (m *model) loadOutput(v *outputView) tea.Cmd {
	project, id, number, raw := m.reader(), v.issue, v.number, v.raw
	read := func(ctx context.Context) (output, error) { return readOutput(ctx, project, id, number, raw) }
	return load(m, &m.loaders.output, read, func(fresh output) tea.Cmd {
		v.update(fresh)
		return nil
	})
}

func readOutput(ctx context.Context, p *coord.Project, id todo.ID, number int, raw bool) (output, error) {
	attempts, err := p.Runs().Attempts(ctx, string(id))
	if err != nil || len(attempts) == 0 {
		return output{}, err
	}
	o := output{attempts: attempts, at: len(attempts) - 1}
	for at, a := range attempts {
		isLatestAgent := number == 0 && a.Agent.Kind != ""
		if a.Number == number || isLatestAgent {
			o.at = at
		}
	}
	chosen := attempts[o.at]
	if chosen.OutputFile == "" {
		return o, nil
	}
	o.text, o.cut, err = readEnd(chosen.OutputFile)
	if !raw && chosen.Agent.Kind.IsAgent() {
		o.text = inWords(chosen.Agent.Kind, o.text)
	}
	return o, err
}

// readEnd returns the last lines of a file as plain text, and whether there are more before them.
func readEnd(path string) (end string, cut bool, err error) {
	file, err := os.Open(path)
	if err != nil {
		return "", false, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return "", false, err
	}
	start := max(0, info.Size()-outputShown)
	content, err := io.ReadAll(io.NewSectionReader(file, start, outputShown))
	end, cut = string(content), start > 0
	if _, wholeLines, _ := strings.Cut(end, "\n"); cut && wholeLines != "" {
		end = wholeLines
	}
	end = strings.ReplaceAll(strings.ToValidUTF8(end, "?"), "\r\n", "\n")
	return ansi.Strip(end), cut, err
}

// inWords replaces an agent's events, which are lines of JSON, by a line for each thing that it did or said.
func inWords(kind session.Kind, printed string) string {
	reader := agent.NewReader(kind)
	var words strings.Builder
	var last string
	for printedLine := range strings.Lines(printed) {
		if !strings.HasPrefix(printedLine, "{") {
			words.WriteString(printedLine)
			continue
		}
		fmt.Fprint(reader.Stdout(), printedLine)
		if action := reader.Progress().Action; action != last {
			last = action
			words.WriteString("• " + action + "\n")
		}
	}
	return words.String()
}

func (v *outputView) update(fresh output) {
	unchanged := v.write != nil && fresh.text == v.shown.text
	v.shown = fresh
	if len(fresh.attempts) > 0 {
		v.number = fresh.attempts[fresh.at].Number
	}
	if unchanged {
		return
	}
	v.setContentAtEnd(func(doc *document) {
		if fresh.cut {
			doc.wrap(nil, faint.textf("This is the end of it. For the whole: td run log %s %d", v.issue, v.number))
		}
		doc.wrap(nil, plain.text(fresh.text))
	})
}

func (v *outputView) draw(s *screen, a area) {
	if v.write == nil {
		return
	}
	if len(v.shown.attempts) == 0 {
		s.putCentred(a, line{plain.textf("No run has taken %s.", v.issue)})
		return
	}
	chosen := v.shown.attempts[v.shown.at]
	title := line{idSpan(v.issue), bold.textf(" attempt %d", chosen.Number), faint.textf(" of %d", len(v.shown.attempts))}
	var facts []span
	for _, c := range present.Attempt(chosen.Attempt)[1:] {
		facts = append(facts, spanOf(c))
	}
	top, body := a.cutTop(2)
	s.put(top, ruled(title, nil, top.width), dotted(facts...))
	switch {
	case chosen.OutputFile != "":
		v.pager.draw(s, body)
	case chosen.Open():
		s.putCentred(body, line{faint.text("It has printed nothing on this machine yet.")})
	default:
		why := slices.Concat(wrap(nil, plain.text(chosen.Reason), a.width), wrap(nil, faint.text(present.NoOutput), a.width))
		s.putCentred(body, why...)
	}
}
