package tui

import (
	"slices"
	"strconv"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/tandem/tandem/internal/fault"
)

// dialog is a box over the view, which takes all input until it closes.
type dialog interface {
	// content is what goes in a box with room for so many cells.
	content(width, height int) (title span, body []line, keys line)
	handle(m *model, msg tea.Msg) tea.Cmd
}

func (m *model) open(d dialog) tea.Cmd {
	m.dialogs = append(m.dialogs, d)
	return nil
}

func (m *model) close(d dialog) {
	m.dialogs = slices.DeleteFunc(m.dialogs, func(open dialog) bool { return open == d })
}

// box draws a dialog and its frame, for a screen of some size.
func box(d dialog, width, height int) []line {
	const widest, frame = 84, 4
	width = min(width-2*margin, widest) - frame
	title, body, keys := d.content(width, max(1, height-6))
	edge := func(from, to string, words line) line {
		words = slices.Concat(line{gap(1)}, words.fit(min(words.width(), width-2)), line{gap(1)})
		return slices.Concat(line{title.ink.on(from + "─")}, words, line{title.ink.on(strings.Repeat("─", max(0, width+1-words.width())) + to)})
	}
	lines := []line{edge("╭", "╮", line{bold.on(title.text)})}
	for _, l := range slices.Concat([]line{nil}, body, []line{nil}) {
		lines = append(lines, slices.Concat(line{title.ink.on("│ ")}, l.fit(width), line{title.ink.on(" │")}))
	}
	lines = append(lines, edge("╰", "╯", keys))
	for i := range lines {
		lines[i] = slices.Concat(line{gap(margin)}, lines[i], line{gap(margin)})
	}
	return lines
}

// hints lists pairs of a key and what it does.
func hints(pairs ...string) (l line) {
	for pair := range slices.Chunk(pairs, 2) {
		l = append(l, gap(min(2, len(l))), bold.on(pair[0]), faint.on(" "+pair[1]))
	}
	return l
}

// keyOf names a key press, and the wheel as the arrow that it stands for.
func keyOf(msg tea.Msg) string {
	switch msg := msg.(type) {
	case tea.KeyPressMsg:
		return msg.String()
	case tea.MouseWheelMsg:
		return map[tea.MouseButton]string{tea.MouseWheelUp: "up", tea.MouseWheelDown: "down"}[msg.Button]
	default:
		return ""
	}
}

// message is a text of any length to read and, if it has a yes, to agree to.
type message struct {
	title span
	pager
	yes func() tea.Cmd
}

// refusal shows an error in full.
func refusal(title string, err error) *message {
	failure, d := fault.From(err), &message{title: red.on(title)}
	d.set(func(doc *document) {
		doc.wrap(nil, plain.on(failure.Message))
		if failure.Hint != "" {
			doc.add()
			doc.wrap(line{faint.on("hint: ")}, plain.on(failure.Hint))
		}
	})
	return d
}

// question asks before something that is hard to undo.
func question(title, words string, yes func() tea.Cmd) *message {
	d := &message{title: yellow.on(title), yes: yes}
	d.set(func(doc *document) { doc.wrap(nil, plain.on(words)) })
	return d
}

func (d *message) content(width, height int) (span, []line, line) {
	if d.yes != nil {
		return d.title, d.visible(width, height), hints("y", "yes", "n", "no")
	}
	return d.title, d.visible(width, height), hints("esc", "close")
}

func (d *message) handle(m *model, msg tea.Msg) tea.Cmd {
	switch key := keyOf(msg); {
	case key == "y" && d.yes != nil:
		m.close(d)
		return d.yes()
	case key == "esc", key == "q", key == "n" && d.yes != nil, key == "enter" && d.yes == nil:
		m.close(d)
	default:
		if motion, ok := motionOf(key); ok {
			d.move(motion)
		}
	}
	return nil
}

// menu picks one of a list. The first ten also answer to a digit.
type menu struct {
	title   string
	options []line
	cursor
	pick func(int) tea.Cmd
}

func (d *menu) content(_, height int) (span, []line, line) {
	var body []line
	for i, to := d.window(len(d.options), height); i < to; i++ {
		mark, digit := gap(margin), gap(3)
		if i == d.at {
			mark = accent.on("▌ ")
		}
		if i < 10 {
			digit = faint.f("%d  ", i)
		}
		body = append(body, append(line{mark, digit}, d.options[i]...))
	}
	return accent.on(d.title), body, hints("enter", "choose", "esc", "cancel")
}

func (d *menu) handle(m *model, msg tea.Msg) tea.Cmd {
	key := keyOf(msg)
	if digit, err := strconv.Atoi(key); err == nil && digit < len(d.options) {
		d.at, key = digit, "enter"
	}
	switch motion, moves := motionOf(key); {
	case moves:
		d.move(motion, len(d.options))
	case key == "enter":
		m.close(d)
		return d.pick(d.at)
	case key == "esc", key == "q":
		m.close(d)
	}
	return nil
}
