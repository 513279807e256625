package tui

import (
	"slices"

	tea "charm.land/bubbletea/v2"
)

// form asks for a few values. It stays open until its action has succeeded, so a
// refusal loses nothing that was typed.
type form struct {
	title  string
	intro  span
	fields []field
	at     int
	// verb is what enter does.
	verb   string
	action func() action
	// saved, which may be nil, runs once the action has succeeded.
	saved func()
	busy  bool
}

// field is one value of a form.
type field interface {
	name() string
	changed() bool
	// draw may take one row, or up to height if the field is for long text.
	draw(focused bool, width, height int) []line
	handle(msg tea.Msg) tea.Cmd
}

func (f *form) content(width, height int) (span, []line, line) {
	var body []line
	if f.intro.text != "" {
		body = append(wrap(nil, f.intro, width), nil)
	}
	const labelWidth, tallest = 13, 8
	long := 0
	for _, field := range f.fields {
		if _, ok := field.(*longField); ok {
			long++
		}
	}
	share := clamp((height-len(body)-len(f.fields)+long)/max(1, long), 1, tallest)
	for i, field := range f.fields {
		name := line{faint.on(field.name())}
		if i == f.at {
			name = line{bold.and(accent).on(field.name())}
		}
		for _, row := range field.draw(i == f.at && !f.busy, width-labelWidth, share) {
			body, name = append(body, slices.Concat(name.fit(labelWidth), row)), nil
		}
	}
	return accent.on(f.title), body, f.keys()
}

func (f *form) keys() line {
	if f.busy {
		return line{faint.on("working…")}
	}
	keys := []string{"enter", f.verb}
	if len(f.fields) > 1 {
		keys = append(keys, "tab", "next field")
	}
	switch f.fields[f.at].(type) {
	case *longField:
		keys = append(keys, "ctrl+j", "new line")
	case chooser:
		keys = append(keys, "←→", "choose")
	}
	return hints(append(keys, "esc", "cancel")...)
}

func (f *form) handle(m *model, msg tea.Msg) tea.Cmd {
	if f.busy {
		return nil
	}
	key := keyOf(msg)
	_, long := f.fields[f.at].(*longField)
	switch {
	case key == "enter", key == "ctrl+s":
		f.busy = true
		return m.perform(f.action(), func(err error) {
			if f.busy = false; err != nil {
				return
			}
			if m.close(f); f.saved != nil {
				f.saved()
			}
		})
	case key == "esc" && slices.ContainsFunc(f.fields, field.changed):
		return m.open(question("Discard what you typed?", "It has not been saved.", func() tea.Cmd {
			m.close(f)
			return nil
		}))
	case key == "esc":
		m.close(f)
	case key == "tab", key == "down" && !long:
		f.at = (f.at + 1) % len(f.fields)
	case key == "shift+tab", key == "up" && !long:
		f.at = (f.at + len(f.fields) - 1) % len(f.fields)
	default:
		return f.fields[f.at].handle(msg)
	}
	return nil
}
