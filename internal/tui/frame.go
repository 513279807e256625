package tui

import (
	"cmp"
	"fmt"

	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/journal"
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
	if open := m.countOpen(journal.Question); open > 0 {
		v.WindowTitle += " · " + text.Count(open, "question")
	}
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
	if len(m.slots) > 0 {
		var top area
		const headings, blankRow = 2, 1
		top, leftHalf = leftHalf.cutTop(min(len(m.slots)+headings+blankRow, leftHalf.height*2/3))
		top.height -= blankRow
		drawPanel(top, "RUNS", m.runs.summary, &m.runs)
	}
	drawPanel(leftHalf, "AGENTS", m.agents.summary, &m.agents)
	drawPanel(rightHalf, "ACTIVITY", m.activity.summary, &m.activity)
}

// footer is the running actions, the messages and any error, above the search field or the keys.
func (m *model) footer(width int) []line {
	var lines []line
	if m.team.offline != nil {
		lines = append(lines, line{m.team.warning()})
	}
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

// pageFailure is why the view in front could not be read, or nil.
func (m *model) pageFailure() error {
	switch m.currentView().(type) {
	case *outputView:
		return m.loaders.output.err
	case *digestView:
		return m.loaders.digest.err
	case *issueView:
		return m.loaders.issue.err
	case *statsView:
		return m.loaders.stats.err
	default:
		return nil
	}
}
