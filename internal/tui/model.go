package tui

import (
	"context"
	"image"
	"slices"
	"sync"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/todo"
)

// view fills the screen between the header and the footer.
type view interface {
	draw(c *canvas, a area)
	move(motion)
	// subject is the issue that actions apply to, or nil.
	subject() *todo.Issue
}

type model struct {
	*world
	ctx      context.Context
	project  *coord.Project
	interval time.Duration
	feeds    feeds
	running  sync.WaitGroup
	notes    notes

	board    boardView
	agents   agentsView
	reviews  reviewView
	activity activityView
	// tab is one of those four. A page may cover it, and dialogs may cover both.
	tab, page view
	dialogs   []dialog
	search    search

	// doing is the actions under way, and said what has come of them since the last key.
	doing []string
	said  []span

	width, height int
	highlight     ink
	// zones are those of the last frame.
	zones []zone
}

func (m *model) Init() tea.Cmd {
	// Git gets a twentieth of the time at most, however busy the agents are.
	m.feeds.survey.rest, m.feeds.stats.rest, m.feeds.activity.rest = 19, 9, 3
	// The first frame goes out before the other reads compete with it.
	return tea.Batch(tea.RequestBackgroundColor, after(3*time.Second/framesPerSecond, m.watch), m.tick())
}

func (m *model) view() view {
	if m.page != nil {
		return m.page
	}
	return m.tab
}

func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	m.now = time.Now()
	var cmd tea.Cmd
	switch msg := msg.(type) {
	case then:
		cmd = msg()
		for _, note := range m.notes.take() {
			m.said = append(m.said, yellow.on("note: "+note))
		}
	case tea.WindowSizeMsg:
		hadPanels := m.roomForPanels()
		if m.width, m.height = msg.Width, msg.Height; m.roomForPanels() && !hadPanels {
			cmd = m.readVisible()
		}
	case tea.BackgroundColorMsg:
		m.highlight = highlightFor(msg.Color, msg.IsDark())
	case tea.FocusMsg:
		// The terminal may have gone from light to dark while the user was away.
		cmd = tea.RequestBackgroundColor
	default:
		cmd = m.input(msg)
	}
	return m, cmd
}

// input gives a key, a paste or the mouse to whatever is in front.
func (m *model) input(msg tea.Msg) tea.Cmd {
	key := keyOf(msg)
	if key != "" {
		m.said = nil
	}
	switch {
	case key == "ctrl+c":
		return tea.Quit
	case key == "ctrl+z":
		return tea.Suspend
	case len(m.dialogs) > 0:
		return m.dialogs[len(m.dialogs)-1].handle(m, msg)
	}
	before := m.view()
	var cmd tea.Cmd
	switch mouse, isMouse := msg.(tea.MouseMsg); {
	case isMouse:
		m.point(mouse)
	case m.search.typing:
		cmd = m.typeSearch(msg)
	default:
		cmd = m.press(key)
	}
	if m.view() != before {
		return tea.Batch(cmd, m.enter())
	}
	return tea.Batch(cmd, m.readSubmission())
}

// enter reads what a view that has just come to the front shows.
func (m *model) enter() tea.Cmd {
	m.feeds.stats.hurry()
	m.feeds.issue.err, m.feeds.stats.err = nil, nil
	if m.view() == &m.agents {
		return m.refreshNow()
	}
	return m.readVisible()
}

func (m *model) point(msg tea.MouseMsg) {
	_, clicked := msg.(tea.MouseClickMsg)
	turn, turned := motionOf(keyOf(msg))
	for _, z := range slices.Backward(m.zones) {
		switch {
		case !z.holds(image.Pt(msg.Mouse().X, msg.Mouse().Y)):
		case clicked && z.click != nil:
			z.click()
			return
		case turned && z.wheel != nil:
			z.wheel(turn)
			return
		}
	}
}
