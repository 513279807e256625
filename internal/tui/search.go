package tui

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/tandem/tandem/query"
)

// search is the filter, as typed. While that does not parse, the last filter that
// did stays in force.
type search struct {
	field  *shortField
	typing bool
	err    error
}

func (m *model) startSearch() tea.Cmd {
	if m.search.field == nil {
		m.search.field = newShortField("", "", "words, or a query such as: type = bug AND priority <= P1")
	}
	if m.search.typing, m.page = true, nil; m.tab == &m.agents {
		m.tab = &m.board
	}
	return nil
}

func (m *model) typeSearch(msg tea.Msg) tea.Cmd {
	switch key := keyOf(msg); key {
	case "esc":
		return m.clearSearch()
	case "enter":
		m.search.typing = m.search.err != nil
		return nil
	case "up", "down":
		return m.press(key)
	}
	was := m.search.field.value()
	cmd := m.search.field.handle(msg)
	typed := m.search.field.value()
	if typed == was {
		return cmd
	}
	var filter *query.Query
	if m.search.err = nil; strings.TrimSpace(typed) != "" {
		if filter, m.search.err = query.Parse(typed); m.search.err != nil {
			return cmd
		}
	}
	return tea.Batch(cmd, m.filter(filter))
}

func (m *model) clearSearch() tea.Cmd {
	if m.search = (search{}); m.request.Filter == nil {
		return nil
	}
	return m.filter(nil)
}

func (m *model) filter(q *query.Query) tea.Cmd {
	m.request.Filter = q
	return tea.Batch(m.readOverview(), m.readVisible())
}

func (s *search) draw(width int) line {
	keys := hints("enter", "keep", "esc", "clear")
	room := width - keys.width() - 3
	return slices.Concat(line{bold.and(accent).on("/ ")}, s.field.draw(true, room, 1)[0].fit(room), line{gap(1)}, keys)
}
