package tui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/todo"
)

const narrowestScreen, lowestScreen = 40, 10

func (m *model) View() tea.View {
	v := tea.NewView(m.frame())
	v.AltScreen, v.MouseMode, v.ReportFocus = true, tea.MouseModeCellMotion, true
	v.WindowTitle = "td monitor"
	if n := m.overview.InReview; n > 0 {
		v.WindowTitle += fmt.Sprintf(" · %d to review", n)
	}
	return v
}

func (m *model) frame() string {
	if m.width < narrowestScreen || m.height < lowestScreen {
		return paint(wrap(nil, plain.f("td monitor needs %d×%d or more.", narrowestScreen, lowestScreen), max(m.width, 1)))
	}
	c, footer := newCanvas(m.height, m.highlight), m.footer(m.width-2)
	header, rest := area{1, 0, m.width - 2, m.height}.cutTop(2)
	body, bottom := rest.cutTop(rest.height - len(footer))
	m.drawHeader(c, header)
	if m.view() == &m.board && m.roomForPanels() && m.board.subject() != nil {
		var panels area
		body, panels = body.cutTop(body.height * 3 / 5)
		m.drawPanels(c, panels)
	}
	m.view().draw(c, body)
	c.put(bottom, footer...)
	m.zones = c.zones
	if len(m.dialogs) == 0 {
		return c.String()
	}
	// The view fades behind a dialog.
	for _, row := range c.rows {
		for i := range row {
			if row[i].ink != painted {
				row[i].ink = faint
			}
		}
	}
	layers := []*lipgloss.Layer{lipgloss.NewLayer(c.String())}
	for depth, d := range m.dialogs {
		lines := box(d, m.width, m.height)
		layers = append(layers, lipgloss.NewLayer(paint(lines)).X((m.width-lines[0].width())/2).Y(max(0, m.height-len(lines))*2/5).Z(depth+1))
	}
	return lipgloss.NewCompositor(layers...).Render()
}

func (m *model) roomForPanels() bool { return m.height >= 36 && m.width >= 120 }

// drawPanels puts the agents and what they last did under a board that has room.
func (m *model) drawPanels(c *canvas, a area) {
	a.y, a.height = a.y+1, a.height-2
	agents, activity := a.cutLeft(a.width/2 - 1)
	c.put(agents, append([]line{rule(line{bold.on("AGENTS")}, nil, agents.width)}, m.agents.brief(agents.height-1, agents.width)...)...)
	c.put(activity, append([]line{rule(line{bold.on("ACTIVITY")}, nil, activity.width)}, m.activity.latest(activity.height-1, activity.width)...)...)
	c.zones = append(c.zones, zone{area: agents, click: func() { m.goTo(&m.agents) }}, zone{area: activity, click: func() { m.goTo(&m.activity) }})
}

type tab struct {
	name string
	view view
}

func (m *model) tabs() []tab {
	return []tab{{"Board", &m.board}, {"Agents", &m.agents}, {"Review", &m.reviews}, {"Activity", &m.activity}}
}

func (m *model) nextTab(step int) tea.Cmd {
	tabs := m.tabs()
	at := slices.IndexFunc(tabs, func(t tab) bool { return t.view == m.tab })
	return m.goTo(tabs[(at+step+len(tabs))%len(tabs)].view)
}

func (m *model) drawHeader(c *canvas, a area) {
	var names, underline line
	for n, t := range m.tabs() {
		name := line{faint.f("%d ", n+1), plain.on(t.name)}
		under := faint.on(strings.Repeat("─", name.width()))
		if t.view == m.tab {
			name[1].ink, under = bold.and(accent), accent.on(strings.Repeat("━", name.width()))
		}
		c.zones = append(c.zones, zone{area: area{a.x + names.width(), a.y, name.width(), a.height}, click: func() { m.goTo(t.view) }})
		names, underline = append(append(names, name...), gap(2)), append(underline, under, faint.on("──"))
	}
	room := a.width - names.width()
	alerts := m.alerts()
	for len(alerts) > 1 && joined(" · ", alerts...).width() >= room {
		alerts = alerts[:len(alerts)-1]
	}
	place := line{bold.on(m.overview.Project)}
	if board := m.overview.Board; !board.Builtin {
		place = append(place, faint.on(" › "), plain.on(board.Name))
	}
	c.put(a, slices.Concat(names, spread(nil, joined(" · ", alerts...), room)), slices.Concat(underline, rule(nil, place, room)))
}

// alerts are what needs the user, most pressing first.
func (m *model) alerts() (alerts []span) {
	review, stranded := m.overview.InReview, 0
	for _, issue := range m.overview.Held {
		if issue.Status == todo.InProgress && m.sessions[issue.Claim.Session].Stale {
			stranded++
		}
	}
	for _, alert := range []struct {
		count int
		says  span
	}{
		{review, magenta.f("%d to review", review)},
		{m.survey.conflicts, red.on(text.Count(m.survey.conflicts, "conflict"))},
		{stranded, yellow.f("%d stale", stranded)},
		{m.overview.ToLand, green.f("%d to land", m.overview.ToLand)},
	} {
		if alert.count > 0 {
			alerts = append(alerts, alert.says)
		}
	}
	return alerts
}

// footer is what there is to tell the user, above the search or the keys.
func (m *model) footer(width int) []line {
	var lines []line
	for _, doing := range m.doing {
		lines = append(lines, line{yellow.on(doing + "…")})
	}
	for _, said := range m.said {
		lines = append(lines, wrap(nil, said, width)...)
	}
	if err := cmp.Or(m.search.err, m.feeds.failure(), m.pageFailure()); err != nil {
		failure := fault.From(err)
		lines = append(lines, wrap(nil, red.on(failure.Message), width)...)
		if failure.Hint != "" {
			lines = append(lines, wrap(nil, faint.on(failure.Hint), width)...)
		}
	}
	lines = lines[:min(len(lines), m.height/3)]
	if m.search.typing {
		return append(lines, m.search.draw(width))
	}
	return append(lines, m.keyLine(width))
}

func (m *model) pageFailure() error {
	switch m.page.(type) {
	case *issueView:
		return m.feeds.issue.err
	case *statsView:
		return m.feeds.stats.err
	default:
		return nil
	}
}
