package tui

import (
	"context"
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/todo"
)

// tab is one of the main views, with its name in the header.
type tab struct {
	name string
	view view
}

func (m *model) tabs() []tab {
	return []tab{
		{"Board", &m.board}, {"Agents", &m.agents}, {"Review", &m.reviews}, {"Activity", &m.activity},
		{"Digest", &m.digest}, {"Runs", &m.runs},
	}
}

// listedTabs are those in the header. The last is left out while there is no run, and its room goes to the alerts.
func (m *model) listedTabs() []tab {
	tabs := m.tabs()
	if len(m.slots) == 0 && m.tab != &m.runs {
		return tabs[:len(tabs)-1]
	}
	return tabs
}

// showTab brings a tab's view to the front, and closes any page.
func (m *model) showTab(v view) {
	m.tab = v
	m.page = nil
}

// cycleTabs shows the next tab for a step of 1, and the previous one for -1.
func (m *model) cycleTabs(step int) {
	tabs := m.listedTabs()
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
func (m *model) openSelected() tea.Cmd {
	if m.page != nil {
		return nil
	}
	if issue := m.tab.selectedIssue(); issue != nil {
		m.page = newIssueView(m.projectState, issue)
		return nil
	}
	if id := m.selectedID(); id != "" {
		return m.readAndOpen(id)
	}
	tree := m.agents.selectedRow().worktree
	if m.isShowing(&m.agents) && tree != nil {
		m.page = newTextView(func(doc *document) { m.writeWorktree(doc, tree) })
	}
	return nil
}

// readAndOpen opens a page for an issue of which only the id is known, unless the user has moved on meanwhile.
func (m *model) readAndOpen(id todo.ID) tea.Cmd {
	from, issues := m.currentView(), m.reader().Issues()
	read := func(ctx context.Context) ([]coord.Detail, error) { return issues.Show(ctx, string(id)) }
	return inBackground(m, read, func(details []coord.Detail, err error) tea.Cmd {
		if err != nil {
			m.openDialog(newErrorDialog("Cannot open "+string(id), err))
		} else if m.isShowing(from) {
			page := newIssueView(m.projectState, &details[0].Issue)
			page.update(details[0])
			m.page = page
		}
		return nil
	})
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
