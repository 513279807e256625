package tui

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/tandem/tandem/query"
)

// search is the filter as the user typed it. While the text does not parse, as halfway
// through "priority <= P1", the last filter that did parse stays in force.
type search struct {
	field  *shortField
	typing bool
	// err is why the text does not parse.
	err error
}

func (m *model) startSearch() {
	if m.search.field == nil {
		m.search.field = newShortField("", "", "words, or a query such as: type = bug AND priority <= P1")
	}
	m.search.typing = true
	// The filter has no effect on a page or on these views, so show something that it does change.
	m.page = nil
	if m.tab == &m.agents || m.tab == &m.digest || m.tab == &m.runs {
		m.tab = &m.board
	}
}

func (m *model) handleSearchInput(msg tea.Msg) tea.Cmd {
	key := keyOf(msg)
	switch key {
	case "esc":
		return m.clearSearch()
	case "enter":
		if m.search.err == nil {
			m.search.typing = false
		}
		return nil
	case "up", "down":
		return m.handleKey(key)
	}
	before := m.search.field.value()
	cmd := m.search.field.handle(msg)
	typed := m.search.field.value()
	if typed == before {
		return cmd
	}
	filter, err := parseFilter(typed)
	m.search.err = err
	if err != nil {
		return cmd
	}
	return tea.Batch(cmd, m.setFilter(filter))
}

// parseFilter returns no filter for a blank text.
func parseFilter(typed string) (filter *query.Query, err error) {
	if strings.TrimSpace(typed) != "" {
		filter, err = query.Parse(typed)
	}
	return filter, err
}

func (m *model) clearSearch() tea.Cmd {
	m.search = search{}
	if m.request.Filter == nil {
		return nil
	}
	return m.setFilter(nil)
}

func (m *model) setFilter(filter *query.Query) tea.Cmd {
	m.request.Filter = filter
	return tea.Batch(m.loadOverview(), m.loadCurrentView())
}

func (s *search) draw(width int) line {
	prompt := line{bold.with(accent).text("/ ")}
	keys := slices.Concat(line{spaces(1)}, keyHints("enter", "keep", "esc", "clear"))
	room := width - prompt.width() - keys.width()
	input := s.field.draw(true, room, 1)[0]
	return slices.Concat(prompt, input.fit(room), keys)
}
