package tui

import (
	tea "charm.land/bubbletea/v2"

	"github.com/tandem/tandem/todo"
)

func (m *model) goTo(tab view) tea.Cmd {
	m.tab, m.page = tab, nil
	return nil
}

func (m *model) cover(page view) tea.Cmd {
	m.page = page
	return nil
}

// back leaves the page or, with none open, drops the filter.
func (m *model) back() tea.Cmd {
	if m.page != nil {
		return m.cover(nil)
	}
	return m.clearSearch()
}

func (m *model) quit() tea.Cmd {
	switch {
	case m.page != nil:
		return m.back()
	case len(m.doing) > 0:
		return m.open(question("Quit now?", "Still at work: "+m.doing[0]+". Quitting stops it.", func() tea.Cmd { return tea.Quit }))
	default:
		return tea.Quit
	}
}

// textView is a page with nothing to select.
type textView struct{ pager }

func (*textView) subject() *todo.Issue { return nil }

func (m *model) openSelected() tea.Cmd {
	if issue := m.view().subject(); issue != nil && m.page == nil {
		return m.cover(newIssueView(m.world, issue))
	}
	if m.view() == &m.agents && m.agents.selected().place != nil {
		page, place := &textView{}, m.agents.selected().place
		page.set(func(doc *document) { m.writePlace(doc, place) })
		return m.cover(page)
	}
	return nil
}

func (m *model) reload() tea.Cmd {
	if m.reviews.superseded() {
		m.reviews.forget()
	}
	return m.refreshNow()
}

func (m *model) toggleClosed() tea.Cmd {
	m.request.Closed = !m.request.Closed
	m.goTo(&m.board)
	return m.readOverview()
}

func (m *model) chooseBoard() tea.Cmd {
	boards := m.overview.Boards
	d := &menu{title: "Boards", pick: func(n int) tea.Cmd {
		m.request.Board = boards[n].ID
		m.goTo(&m.board)
		return m.refresh()
	}}
	for n, board := range boards {
		if board.ID == m.overview.Board.ID {
			d.at = n
		}
		d.options = append(d.options, append(line{plain.on(board.Name)}.fit(24), faint.on(" "+board.Query)))
	}
	return m.open(d)
}
