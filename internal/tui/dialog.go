package tui

import (
	"slices"
	"strconv"

	tea "charm.land/bubbletea/v2"

	"github.com/tandem/tandem/internal/fault"
)

// dialog is a box over the view, which takes all input until it closes.
type dialog interface {
	// content lays the dialog out for the room inside its border. The border takes the title's colour.
	content(width, height int) (title span, body []line, keys line)
	handle(m *model, msg tea.Msg) tea.Cmd
}

func (m *model) openDialog(d dialog) { m.dialogs = append(m.dialogs, d) }

func (m *model) closeDialog(d dialog) {
	m.dialogs = slices.DeleteFunc(m.dialogs, func(open dialog) bool { return open == d })
}

const maxDialogWidth = 84

// drawDialog draws a dialog in its border, with the title in the top edge and the keys in the bottom edge.
func drawDialog(d dialog, screenWidth, screenHeight int) []line {
	const (
		borderWidth = 4 // a stroke and a space on each side
		otherRows   = 6 // above and below the body: a blank row, an edge and a row of the view
	)
	width := min(screenWidth-2*margin, maxDialogWidth) - borderWidth
	title, body, keys := d.content(width, max(1, screenHeight-otherRows))

	row := func(leftBorder string, inside line, rightBorder string) line {
		before := line{spaces(margin), title.style.text(leftBorder)}
		after := line{title.style.text(rightBorder), spaces(margin)}
		return slices.Concat(before, inside, after)
	}
	edge := func(leftCorner string, words line, rightCorner string) line {
		words = slices.Concat(line{spaces(1)}, words.cut(width-2), line{spaces(1)})
		return row(leftCorner+"─", words, dashes(width+1-words.width())+rightCorner)
	}
	blank := []line{nil}
	lines := []line{edge("╭", line{bold.text(title.text)}, "╮")}
	for _, l := range slices.Concat(blank, body, blank) {
		lines = append(lines, row("│ ", l.fit(width), " │"))
	}
	return append(lines, edge("╰", keys, "╯"))
}

// textDialog shows a text of any length, which may be a question.
type textDialog struct {
	title span
	pager
	// onYes runs if the user agrees. It is nil if the text is not a question.
	onYes func() tea.Cmd
	// withNote, which may be nil, is for a user who agrees and has something to add.
	withNote func()
}

// newErrorDialog shows an error in full, with its hint.
func newErrorDialog(title string, err error) *textDialog {
	failure := fault.From(err)
	d := &textDialog{title: red.text(title)}
	d.setContent(func(doc *document) {
		doc.wrap(nil, plain.text(failure.Message))
		if failure.Hint != "" {
			doc.add()
			doc.wrap(line{faint.text("hint: ")}, plain.text(failure.Hint))
		}
	})
	return d
}

// newQuestion asks before something that is hard to undo.
func newQuestion(title, explanation string, onYes func() tea.Cmd) *textDialog {
	d := &textDialog{title: yellow.text(title), onYes: onYes}
	d.setContent(func(doc *document) { doc.wrap(nil, plain.text(explanation)) })
	return d
}

func (d *textDialog) content(width, height int) (title span, body []line, keys line) {
	keys = keyHints("esc", "close")
	if d.onYes != nil {
		keys = keyHints("y", "yes", "n", "no")
	}
	if d.withNote != nil {
		keys = keyHints("y", "yes", "m", "yes, with a note", "n", "no")
	}
	return d.title, d.visible(width, height), keys
}

func (d *textDialog) handle(m *model, msg tea.Msg) tea.Cmd {
	key := keyOf(msg)
	if motion, ok := motionOf(key); ok {
		d.move(motion)
		return nil
	}
	// Enter does not answer a question, so that pressing it twice by accident agrees to nothing.
	isQuestion := d.onYes != nil
	switch {
	case key == "y" && isQuestion:
		m.closeDialog(d)
		return d.onYes()
	case key == "m" && d.withNote != nil:
		m.closeDialog(d)
		d.withNote()
	case key == "n" && isQuestion, key == "enter" && !isQuestion, key == "esc", key == "q":
		m.closeDialog(d)
	}
	return nil
}

// menu is a dialog that picks one of a list. The first ten options also answer to a digit.
type menu struct {
	title   string
	options []line
	cursor
	// pick is given the index of the option that the user chose.
	pick func(int) tea.Cmd
}

// describedOption is a row of a menu: a name, and what it stands for.
func describedOption(name, description string) line {
	return append(column(plain.text(name), 24), faint.text(" "+description))
}

func (d *menu) content(_, height int) (title span, body []line, keys line) {
	from, to := d.visibleRange(len(d.options), height)
	for i := from; i < to; i++ {
		mark, digit := spaces(margin), spaces(3)
		if i == d.at {
			mark = accent.text("▌ ")
		}
		if i < 10 {
			digit = faint.textf("%d  ", i)
		}
		body = append(body, append(line{mark, digit}, d.options[i]...))
	}
	return accent.text(d.title), body, keyHints("enter", "choose", "esc", "cancel")
}

func (d *menu) handle(m *model, msg tea.Msg) tea.Cmd {
	key := keyOf(msg)
	if motion, ok := motionOf(key); ok {
		d.move(motion, len(d.options))
		return nil
	}
	digit, err := strconv.Atoi(key)
	isOptionDigit := err == nil && digit < len(d.options)
	switch {
	case isOptionDigit:
		m.closeDialog(d)
		return d.pick(digit)
	case key == "enter":
		m.closeDialog(d)
		return d.pick(d.at)
	case key == "esc", key == "q":
		m.closeDialog(d)
	}
	return nil
}
