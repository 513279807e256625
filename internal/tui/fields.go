package tui

import (
	"slices"
	"strings"

	"charm.land/bubbles/v2/textarea"
	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"

	"github.com/tandem/tandem/internal/text"
)

// The fields' cursors do not blink: that would keep an idle monitor awake.

// shortField is one line of text.
type shortField struct {
	label, initial string
	input          textinput.Model
}

func newShortField(label, value, placeholder string) *shortField {
	input := textinput.New()
	state := textinput.StyleState{Placeholder: lipgloss.NewStyle().Faint(true)}
	input.SetStyles(textinput.Styles{Focused: state, Blurred: state})
	input.Prompt, input.Placeholder = "", placeholder
	input.SetValue(text.Safe(value))
	return &shortField{label, input.Value(), input}
}

func (f *shortField) name() string  { return f.label }
func (f *shortField) value() string { return f.input.Value() }
func (f *shortField) changed() bool { return f.value() != f.initial }

func (f *shortField) draw(focused bool, width, _ int) []line {
	if f.input.Blur(); focused {
		f.input.Focus()
	}
	if width = max(1, width-1); f.input.Width() != width {
		f.input.SetWidth(width)
		f.input.SetCursor(f.input.Position()) // which scrolls it into view
	}
	return []line{{painted.on(f.input.View())}}
}

func (f *shortField) handle(msg tea.Msg) (cmd tea.Cmd) {
	f.input.Focus()
	f.input, cmd = f.input.Update(msg)
	return cmd
}

// longField is text of any number of lines.
type longField struct {
	label, initial string
	input          textarea.Model
}

func newLongField(label, value, placeholder string) *longField {
	input := textarea.New()
	dim := lipgloss.NewStyle().Faint(true)
	state := textarea.StyleState{Placeholder: dim, Prompt: dim, Selection: lipgloss.NewStyle().Reverse(true)}
	input.SetStyles(textarea.Styles{Focused: state, Blurred: state})
	input.Prompt, input.Placeholder, input.ShowLineNumbers, input.MaxHeight = "", placeholder, false, 0
	input.KeyMap.InsertNewline.SetKeys("ctrl+j", "shift+enter", "alt+enter")
	input.SetValue(text.Safe(value))
	input.MoveToBegin()
	return &longField{label, input.Value(), input}
}

func (f *longField) name() string  { return f.label }
func (f *longField) value() string { return f.input.Value() }
func (f *longField) changed() bool { return f.value() != f.initial }

func (f *longField) draw(focused bool, width, height int) (rows []line) {
	if f.input.Blur(); focused {
		f.input.Focus()
	}
	f.input.SetWidth(width)
	f.input.SetHeight(height)
	for row := range strings.SplitSeq(f.input.View(), "\n") {
		rows = append(rows, line{painted.on(row)})
	}
	return rows
}

func (f *longField) handle(msg tea.Msg) (cmd tea.Cmd) {
	f.input.Focus()
	f.input, cmd = f.input.Update(msg)
	return cmd
}

// choiceField is one of a few words.
type choiceField[W ~string] struct {
	label       string
	options     []W
	at, initial int
}

// chooser is any choiceField.
type chooser interface{ step(by int) }

func newChoiceField[W ~string](label string, options []W, value W) *choiceField[W] {
	at := max(0, slices.Index(options, value))
	return &choiceField[W]{label, options, at, at}
}

func (f *choiceField[W]) name() string  { return f.label }
func (f *choiceField[W]) value() W      { return f.options[f.at] }
func (f *choiceField[W]) changed() bool { return f.at != f.initial }
func (f *choiceField[W]) step(by int)   { f.at = (f.at + by + len(f.options)) % len(f.options) }

func (f *choiceField[W]) draw(focused bool, _, _ int) []line {
	if !focused {
		return []line{{plain.on(string(f.value()))}}
	}
	options := make([]span, len(f.options))
	for i, option := range f.options {
		options[i] = faint.on(string(option))
	}
	options[f.at].ink = bold.and(reverse)
	return []line{joined("  ", options...)}
}

func (f *choiceField[W]) handle(msg tea.Msg) tea.Cmd {
	switch keyOf(msg) {
	case "left", "h":
		f.step(-1)
	case "right", "l", "space":
		f.step(1)
	}
	return nil
}

// edited is a field's value if the user changed it, and otherwise nil, so that
// saving a form undoes nothing that others did meanwhile.
func edited[V any](f interface {
	changed() bool
	value() V
}) *V {
	if !f.changed() {
		return nil
	}
	return new(f.value())
}
