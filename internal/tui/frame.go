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
)

// The smallest terminal that the monitor draws in.
const minScreenWidth, minScreenHeight = 40, 10

// View gives Bubble Tea the current frame, and the terminal modes that the monitor needs.
func (m *model) View() tea.View {
	v := tea.NewView(m.frame())
	v.AltScreen = true
	v.MouseMode = tea.MouseModeCellMotion
	v.ReportFocus = true
	v.WindowTitle = "td monitor"
	if m.overview.InReview > 0 {
		v.WindowTitle += fmt.Sprintf(" · %d to review", m.overview.InReview)
	}
	return v
}

// frame draws the header, the current view, the footer and any dialogs.
func (m *model) frame() string {
	if m.width < minScreenWidth || m.height < minScreenHeight {
		tooSmall := plain.textf("td monitor needs %d×%d or more.", minScreenWidth, minScreenHeight)
		return render(wrap(nil, tooSmall, max(m.width, 1)))
	}
	// One cell stays blank on each side.
	whole := area{x: 1, width: m.width - 2, height: m.height}
	footerLines := m.footer(whole.width)
	header, rest := whole.cutTop(2)
	body, footer := rest.cutTop(rest.height - len(footerLines))

	s := newScreen(m.height, m.highlight)
	m.drawHeader(s, header)
	showsCards := m.isShowing(&m.board) && m.board.selectedIssue() != nil
	if showsCards && m.hasRoomForPanels() {
		var panels area
		body, panels = body.cutTop(body.height * 3 / 5)
		m.drawPanels(s, panels)
	}
	m.currentView().draw(s, body)
	s.put(footer, footerLines...)
	m.zones = s.zones

	if len(m.dialogs) == 0 {
		return render(s.rows)
	}
	s.fade()
	return m.withDialogs(render(s.rows))
}

// withDialogs lays the dialogs over a frame, a little above its centre.
func (m *model) withDialogs(frame string) string {
	layers := []*lipgloss.Layer{lipgloss.NewLayer(frame)}
	for depth, d := range m.dialogs {
		box := drawDialog(d, m.width, m.height)
		x := (m.width - box[0].width()) / 2
		y := max(0, m.height-len(box)) * 2 / 5
		layers = append(layers, lipgloss.NewLayer(render(box)).X(x).Y(y).Z(depth+1))
	}
	return lipgloss.NewCompositor(layers...).Render()
}

func (m *model) hasRoomForPanels() bool { return m.height >= 36 && m.width >= 120 }

// drawPanels draws summaries of the agents and of the activity, which a large screen shows under the board.
func (m *model) drawPanels(s *screen, a area) {
	// A blank row stays above them and below them.
	a.y++
	a.height -= 2
	drawPanel := func(panel area, title string, summary func(rows, width int) []line, full view) {
		heading := ruled(line{bold.text(title)}, nil, panel.width)
		s.put(panel, append([]line{heading}, summary(panel.height-1, panel.width)...)...)
		s.onClick(panel, func() { m.showTab(full) })
	}
	leftHalf, rightHalf := a.cutLeft(a.width/2 - 1)
	drawPanel(leftHalf, "AGENTS", m.agents.summary, &m.agents)
	drawPanel(rightHalf, "ACTIVITY", m.activity.summary, &m.activity)
}

// drawHeader draws the tabs and the alerts, and under them a rule that ends in the project's name.
func (m *model) drawHeader(s *screen, a area) {
	var names, underline line
	for n, t := range m.tabs() {
		nameStyle, ruleStyle, stroke := plain, faint, "─"
		if t.view == m.tab {
			nameStyle, ruleStyle, stroke = bold.with(accent), accent, "━"
		}
		name := line{faint.textf("%d ", n+1), nameStyle.text(t.name)}
		s.onClick(area{a.x + names.width(), a.y, name.width(), a.height}, func() { m.showTab(t.view) })
		names = slices.Concat(names, name, line{spaces(2)})
		underline = append(underline, ruleStyle.text(strings.Repeat(stroke, name.width())), faint.text(dashes(2)))
	}

	room := a.width - names.width()
	alerts := m.alerts()
	for len(alerts) > 1 && dotted(alerts...).width() >= room {
		alerts = alerts[:len(alerts)-1]
	}
	title := line{bold.text(m.overview.Project)}
	if !m.overview.Board.Builtin {
		title = append(title, faint.text(" › "), plain.text(m.overview.Board.Name))
	}
	s.put(a,
		slices.Concat(names, atBothEnds(nil, dotted(alerts...), room)),
		slices.Concat(underline, ruled(nil, title, room)))
}

// alerts count what needs the user's attention, the most pressing first.
func (m *model) alerts() []span {
	stale := 0
	for _, issue := range m.overview.Held {
		if m.hasStaleHolder(&issue) {
			stale++
		}
	}
	var alerts []span
	if m.overview.InReview > 0 {
		alerts = append(alerts, magenta.textf("%d to review", m.overview.InReview))
	}
	if m.survey.conflicts > 0 {
		alerts = append(alerts, red.text(text.Count(m.survey.conflicts, "conflict")))
	}
	if stale > 0 {
		alerts = append(alerts, yellow.textf("%d stale", stale))
	}
	if m.overview.ToLand > 0 {
		alerts = append(alerts, green.textf("%d to land", m.overview.ToLand))
	}
	return alerts
}

// footer is the running actions, the messages and any error, above the search field or the keys.
func (m *model) footer(width int) []line {
	var lines []line
	for _, label := range m.runningActions {
		lines = append(lines, line{yellow.text(label + "…")})
	}
	for _, message := range m.messages {
		lines = append(lines, wrap(nil, message, width)...)
	}
	if err := cmp.Or(m.search.err, m.loaders.failure(), m.pageFailure()); err != nil {
		failure := fault.From(err)
		lines = append(lines, wrap(nil, red.text(failure.Message), width)...)
		if failure.Hint != "" {
			lines = append(lines, wrap(nil, faint.text(failure.Hint), width)...)
		}
	}
	lines = lines[:min(len(lines), m.height/3)]
	if m.search.typing {
		return append(lines, m.search.draw(width))
	}
	return append(lines, m.keyLine(width))
}

// pageFailure is why the open page could not be read, or nil.
func (m *model) pageFailure() error {
	switch m.page.(type) {
	case *issueView:
		return m.loaders.issue.err
	case *statsView:
		return m.loaders.stats.err
	default:
		return nil
	}
}
