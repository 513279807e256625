package tui

import (
	"context"
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/todo"
)

// diffBindings are the keys of the review view. While it shows a diff, they go before any others of the same key.
func (m *model) diffBindings() []binding {
	v := &m.reviews
	hasDiff := m.showsDiff()
	return []binding{
		{"c", "point", "comment on the line at ▶", m.onSelected(m.commentOnLine), hasDiff},
		{"C", "check", "run land.check on it", m.check, hasDiff},
		{"]", "file", "next file", noCmd(func() { v.nextFile(1) }), hasDiff && len(v.onScreen().diff.Files) > 1},
		{"[", "", "previous file", noCmd(func() { v.nextFile(-1) }), false},
		{"/", "", "search the diff", noCmd(m.searchDiff), false},
		{"n", "next", "next match", noCmd(func() { m.nextMatch(1) }), hasDiff && v.patch.sought != ""},
		{"N", "", "previous match", noCmd(func() { m.nextMatch(-1) }), false},
	}
}

func (m *model) showsDiff() bool { return m.isShowing(&m.reviews) && m.reviews.onScreen().hasDiff() }

func (m *model) searchDiff() {
	sought := newShortField("Find", "", "text, in any letter case")
	m.openDialog(&prompt{title: "Search the diff", field: sought, onEnter: func() {
		m.reviews.patch.sought = sought.value()
		m.nextMatch(1)
	}})
}

func (m *model) nextMatch(step int) {
	patch := &m.reviews.patch
	if patch.sought == "" {
		m.say(faint.text("Search first, with /"))
		return
	}
	nth, total := patch.nextMatch(step)
	if total == 0 {
		m.say(yellow.textf("%q is not in the diff.", patch.sought))
		return
	}
	m.reviews.diffFocused = true
	m.say(faint.textf("%q: %d of %d", patch.sought, nth, total))
}

// commentOnLine makes a point on the commit on screen. The form shows the line, since it may cover it.
func (m *model) commentOnLine(issue todo.Issue) {
	row, found := m.reviews.patch.codeAtCursor()
	if !found {
		m.say(faint.text("There is no line of code from here on. → and the arrows choose one."))
		return
	}
	id, commit := string(issue.ID), m.reviews.onScreen().diff.Commit
	comment := newLongField("Point", "", "a rejection carries it to the implementer")
	at := newShortField("At", fmt.Sprintf("%s:%d", row.file, row.line), "PATH:LINE")
	code := faint.text(strings.TrimSpace(row.text))
	f := &form{title: "Comment on a line of " + id, intro: code, verb: "send", fields: []field{comment, at}}
	f.action = func() action {
		request := coord.LineComment{Issue: id, At: at.value(), Text: comment.value(), Commit: commit, FromRoot: true}
		return action{"Commenting on " + id, func(ctx context.Context) (string, error) {
			_, err := m.project.Reviews().Comment(ctx, request)
			return "Commented on " + request.At, err
		}}
	}
	m.openDialog(f)
}

// check runs land.check in the background, so that the user can read meanwhile.
func (m *model) check() tea.Cmd {
	id := string(m.reviews.selectedIssue().ID)
	return m.perform(action{"Checking " + id, func(ctx context.Context) (string, error) {
		check, err := m.project.Reviews().Check(ctx, coord.CheckRequest{Issue: id})
		switch {
		case err != nil:
			return "", err
		case check.Error != nil:
			return "", check.Error
		case check.State == coord.CheckNone:
			return "", fault.New(fault.InvalidInput, "it merges cleanly, but no land.check is set").
				WithHint("set one with: td config set land.check COMMAND")
		}
		return id + " passed its check", nil
	}}, nil)
}

// prompt is a dialog that asks for one line, and writes nothing.
type prompt struct {
	title   string
	field   *shortField
	onEnter func()
}

func (p *prompt) content(width, _ int) (title span, body []line, keys line) {
	return accent.text(p.title), p.field.draw(true, width, 1), keyHints("enter", "find", "esc", "cancel")
}

func (p *prompt) handle(m *model, msg tea.Msg) tea.Cmd {
	switch keyOf(msg) {
	case "enter":
		m.closeDialog(p)
		p.onEnter()
	case "esc":
		m.closeDialog(p)
	default:
		return p.field.handle(msg)
	}
	return nil
}
