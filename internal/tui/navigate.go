package tui

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/tandem/tandem/todo"
)

// tab is one of the four main views, with its name in the header.
type tab struct {
	name string
	view view
}

func (m *model) tabs() []tab {
	return []tab{{"Board", &m.board}, {"Agents", &m.agents}, {"Review", &m.reviews}, {"Activity", &m.activity}}
}

// showTab brings a tab's view to the front, and closes any page.
func (m *model) showTab(v view) {
	m.tab = v
	m.page = nil
}

// cycleTabs shows the next tab for a step of 1, and the previous one for -1.
func (m *model) cycleTabs(step int) {
	tabs := m.tabs()
	at := slices.IndexFunc(tabs, func(t tab) bool { return t.view == m.tab })
	m.showTab(tabs[(at+step+len(tabs))%len(tabs)].view)
}

// back closes the page or, with none open, clears the filter.
func (m *model) back() tea.Cmd {
	if m.page == nil {
		return m.clearSearch()
	}
	m.page = nil
	return nil
}

// quit closes the page or, with none open, ends the monitor. It asks first if that would cut an action short.
func (m *model) quit() tea.Cmd {
	if m.page != nil {
		return m.back()
	}
	if len(m.runningActions) == 0 {
		return tea.Quit
	}
	warning := "Still at work: " + m.runningActions[0] + ". Quitting stops it."
	m.openDialog(newQuestion("Quit now?", warning, func() tea.Cmd { return tea.Quit }))
	return nil
}

// textView is a page with nothing to select.
type textView struct{ pager }

func newTextView(write func(*document)) *textView { return &textView{pager{write: write}} }

func (*textView) selectedIssue() *todo.Issue { return nil }

// openSelected opens a page for the selected issue or, in the agents' view, for the selected worktree.
func (m *model) openSelected() {
	if m.page != nil {
		return
	}
	if issue := m.tab.selectedIssue(); issue != nil {
		m.page = newIssueView(m.projectState, issue)
		return
	}
	tree := m.agents.selectedRow().worktree
	if m.isShowing(&m.agents) && tree != nil {
		m.page = newTextView(func(doc *document) { m.writeWorktree(doc, tree) })
	}
}

// reload reads everything again. It is also how the user asks for the diff of a newer submission.
func (m *model) reload() tea.Cmd {
	if m.reviews.hasNewerSubmission() {
		m.reviews.dropSubmission()
	}
	return m.refreshNow()
}

func (m *model) toggleClosed() tea.Cmd {
	m.request.Closed = !m.request.Closed
	m.showTab(&m.board)
	return m.loadOverview()
}

func (m *model) chooseBoard() {
	boards := m.overview.Boards
	choices := &menu{title: "Boards"}
	for n, board := range boards {
		choices.options = append(choices.options, describedOption(board.Name, board.Query))
		if board.ID == m.overview.Board.ID {
			choices.at = n
		}
	}
	choices.pick = func(n int) tea.Cmd {
		m.request.Board = boards[n].ID
		m.showTab(&m.board)
		return m.refresh()
	}
	m.openDialog(choices)
}
