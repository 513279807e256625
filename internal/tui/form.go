package tui

import (
	"slices"

	tea "charm.land/bubbletea/v2"
)

// form is a dialog that asks for a few values. It stays open until its action has
// succeeded, so a refusal loses nothing that was typed.
type form struct {
	title string
	// intro, which may be empty, goes above the fields.
	intro  span
	fields []field
	// focused is the index of the field that takes the keys.
	focused int
	// verb says what enter does, as in "create".
	verb string
	// action makes the write from what the fields hold when the user presses enter.
	action func() action
	// onSaved, which may be nil, runs once the action has succeeded.
	onSaved func()
	// saving is true while the action runs.
	saving bool
}

// field is one value of a form.
type field interface {
	name() string
	changed() bool
	// draw returns one row, or height rows if the field is for long text.
	draw(focused bool, width, height int) []line
	handle(msg tea.Msg) tea.Cmd
}

func isLong(f field) bool {
	_, long := f.(*longField)
	return long
}

func (f *form) content(width, height int) (title span, body []line, keys line) {
	const labelWidth = 13
	if f.intro.text != "" {
		// However long it is, the fields stay on screen.
		const spareRows = 3
		body = cutToRows(wrap(nil, f.intro, width), max(1, height-len(f.fields)-spareRows))
		body = append(body, line{})
	}
	longHeight := f.longFieldHeight(height - len(body))
	for i, field := range f.fields {
		label := line{faint.text(field.name())}
		if i == f.focused {
			label = line{bold.with(accent).text(field.name())}
		}
		for _, row := range field.draw(i == f.focused && !f.saving, width-labelWidth, longHeight) {
			body = append(body, slices.Concat(label.fit(labelWidth), row))
			label = nil // only a field's first row has it
		}
	}
	return accent.text(f.title), body, f.keys()
}

// longFieldHeight gives each short field a row, and shares the rest among the long ones.
func (f *form) longFieldHeight(rows int) int {
	const maxHeight = 8
	longFields := 0
	for _, field := range f.fields {
		if isLong(field) {
			longFields++
		} else {
			rows--
		}
	}
	return clamp(rows/max(1, longFields), 1, maxHeight)
}

func (f *form) keys() line {
	if f.saving {
		return line{faint.text("working…")}
	}
	keys := []string{"enter", f.verb}
	if len(f.fields) > 1 {
		keys = append(keys, "tab", "next field")
	}
	switch f.fields[f.focused].(type) {
	case *longField:
		keys = append(keys, "ctrl+j", "new line")
	case anyChoiceField:
		keys = append(keys, "←→", "choose")
	}
	keys = append(keys, "esc", "cancel")
	return keyHints(keys...)
}

func (f *form) handle(m *model, msg tea.Msg) tea.Cmd {
	if f.saving {
		return nil
	}
	key := keyOf(msg)
	focused := f.fields[f.focused]
	// In a long field the arrows move between its lines, and not between fields.
	switch {
	case key == "enter", key == "ctrl+s":
		return f.save(m)
	case key == "esc":
		f.cancel(m)
	case key == "tab", key == "down" && !isLong(focused):
		f.focused = (f.focused + 1) % len(f.fields)
	case key == "shift+tab", key == "up" && !isLong(focused):
		f.focused = (f.focused + len(f.fields) - 1) % len(f.fields)
	default:
		return focused.handle(msg)
	}
	return nil
}

func (f *form) save(m *model) tea.Cmd {
	f.saving = true
	return m.perform(f.action(), func(err error) {
		f.saving = false
		if err != nil {
			return
		}
		m.closeDialog(f)
		if f.onSaved != nil {
			f.onSaved()
		}
	})
}

// cancel closes the form, but asks first if that would lose what the user typed.
func (f *form) cancel(m *model) {
	if !slices.ContainsFunc(f.fields, field.changed) {
		m.closeDialog(f)
		return
	}
	discard := noCmd(func() { m.closeDialog(f) })
	m.openDialog(newQuestion("Discard what you typed?", "It has not been saved.", discard))
}
