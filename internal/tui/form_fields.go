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

// The styles below leave out the cursor's blinking, which would wake an idle monitor twice a second.

// shortField is one line of text.
type shortField struct {
	label, initial string
	input          textinput.Model
}

func newShortField(label, value, placeholder string) *shortField {
	input := textinput.New()
	state := textinput.StyleState{Placeholder: lipgloss.NewStyle().Faint(true)}
	input.SetStyles(textinput.Styles{Focused: state, Blurred: state})
	input.Prompt = ""
	input.Placeholder = placeholder
	input.SetValue(text.Safe(value))
	return &shortField{label: label, initial: input.Value(), input: input}
}

func (f *shortField) name() string  { return f.label }
func (f *shortField) value() string { return f.input.Value() }
func (f *shortField) changed() bool { return f.value() != f.initial }

func (f *shortField) draw(focused bool, width, _ int) []line {
	f.input.Blur()
	if focused {
		f.input.Focus()
	}
	textWidth := max(1, width-1) // the last cell is for the cursor
	if f.input.Width() != textWidth {
		f.input.SetWidth(textWidth)
		// Setting the cursor to where it already is scrolls it back into view.
		f.input.SetCursor(f.input.Position())
	}
	return []line{{prestyled.text(f.input.View())}}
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
	input.Prompt = ""
	input.Placeholder = placeholder
	input.ShowLineNumbers = false
	input.MaxHeight = 0 // no limit
	// Enter saves the form, so a new line needs another key.
	input.KeyMap.InsertNewline.SetKeys("ctrl+j", "shift+enter", "alt+enter")
	input.SetValue(text.Safe(value))
	input.MoveToBegin()
	return &longField{label: label, initial: input.Value(), input: input}
}

func (f *longField) name() string  { return f.label }
func (f *longField) value() string { return f.input.Value() }
func (f *longField) changed() bool { return f.value() != f.initial }

func (f *longField) draw(focused bool, width, height int) (rows []line) {
	f.input.Blur()
	if focused {
		f.input.Focus()
	}
	f.input.SetWidth(width)
	f.input.SetHeight(height)
	for row := range strings.SplitSeq(f.input.View(), "\n") {
		rows = append(rows, line{prestyled.text(row)})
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

// anyChoiceField matches a choiceField of any word type, which a type switch cannot do by itself.
type anyChoiceField interface{ step(by int) }

func newChoiceField[W ~string](label string, options []W, value W) *choiceField[W] {
	at := max(0, slices.Index(options, value))
	return &choiceField[W]{label: label, options: options, at: at, initial: at}
}

func (f *choiceField[W]) name() string  { return f.label }
func (f *choiceField[W]) value() W      { return f.options[f.at] }
func (f *choiceField[W]) changed() bool { return f.at != f.initial }
func (f *choiceField[W]) step(by int)   { f.at = (f.at + by + len(f.options)) % len(f.options) }

func (f *choiceField[W]) draw(focused bool, _, _ int) []line {
	if !focused {
		return []line{{plain.text(string(f.value()))}}
	}
	options := make([]span, len(f.options))
	for i, option := range f.options {
		options[i] = faint.text(string(option))
	}
	options[f.at].style = bold.with(reverse)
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

// valueField is a field that holds a V.
type valueField[V any] interface {
	changed() bool
	value() V
}

// valueIfChanged returns nil for a field that the user left alone. Saving a new
// title then does not undo a priority that an agent set while the form was open.
func valueIfChanged[V any](f valueField[V]) *V {
	if !f.changed() {
		return nil
	}
	return new(f.value())
}
