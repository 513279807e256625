package tui

import (
	"context"
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/tandem/tandem/todo"
)

// action is one write, made as the user's own session.
type action struct {
	// label names it while it runs, as in "Landing td-a1b2c3".
	label string
	// run makes the write, and returns what to tell the user if it succeeded.
	run func(context.Context) (string, error)
}

// perform runs an action in the background, and shows how it ended. onEnd may be nil.
func (m *model) perform(a action, onEnd func(error)) tea.Cmd {
	m.runningActions = append(m.runningActions, a.label)
	return inBackground(m, a.run, func(outcome string, err error) tea.Cmd {
		at := slices.Index(m.runningActions, a.label)
		m.runningActions = slices.Delete(m.runningActions, at, at+1)
		if onEnd != nil {
			onEnd(err)
		}
		if err != nil {
			m.openDialog(newErrorDialog(a.label+" failed", err))
		} else {
			m.messages = append(m.messages, green.text("✓ "+outcome))
		}
		return m.refreshNow()
	})
}

// confirm says what an action will do, and performs it if the user agrees.
func (m *model) confirm(question, consequence string, a action) {
	m.openDialog(newQuestion(question, consequence, func() tea.Cmd { return m.perform(a, nil) }))
}

// idList names one issue, for a request that takes several.
func idList(issue todo.Issue) []string { return []string{string(issue.ID)} }
