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
	draw(s *screen, a area)
	move(motion)
	// selectedIssue is the issue that actions apply to, or nil.
	selectedIssue() *todo.Issue
}

// listOfIDs is a view whose rows name their issues, and may not have them.
type listOfIDs interface{ selectedID() todo.ID }

// selectedID is the issue that the selection is on, or empty.
func (m *model) selectedID() todo.ID {
	if list, ok := m.currentView().(listOfIDs); ok {
		return list.selectedID()
	}
	if issue := m.currentView().selectedIssue(); issue != nil {
		return issue.ID
	}
	return ""
}

// model is the whole state of the monitor. It is a [tea.Model].
type model struct {
	*projectState
	ctx      context.Context
	project  *coord.Project
	interval time.Duration
	loaders  loaders
	// running counts the goroutines of background work.
	running sync.WaitGroup
	notices noticeBox

	board    boardView
	agents   agentsView
	reviews  reviewView
	activity activityView
	digest   digestView
	runs     runsView
	// tab is the one of those views that the user chose.
	tab view
	// page, if not nil, is shown in place of the tab until the user goes back. An opened issue is one.
	page view
	// dialogs are drawn over the view, the last one in front.
	dialogs []dialog
	search  search

	// runningActions has the labels of the actions that have not finished.
	runningActions []string
	// messages are shown in the footer until the next key press.
	messages []span

	width, height int
	// highlight is the background of what is selected.
	highlight style
	// zones say what the mouse does in each part of the last frame.
	zones []mouseZone
}

// Init starts to watch the store and to poll.
func (m *model) Init() tea.Cmd {
	// However busy the agents are, the survey keeps git running for at most a twentieth of the time.
	m.loaders.survey.pauseFactor = 19
	m.loaders.stats.pauseFactor = 9
	m.loaders.epics.pauseFactor = 9
	m.loaders.activity.pauseFactor = 3
	m.loaders.digest.pauseFactor = 3
	// Watching starts with a full refresh, so it waits until the first frame is on screen.
	const threeFrames = 3 * time.Second / framesPerSecond
	return tea.Batch(tea.RequestBackgroundColor, after(threeFrames, m.watchStore), after(threeFrames, m.watchTeam),
		m.poll())
}

func (m *model) currentView() view {
	if m.page != nil {
		return m.page
	}
	return m.tab
}

func (m *model) isShowing(v view) bool { return m.currentView() == v }

// say replaces the footer's messages with one.
func (m *model) say(message span) { m.messages = []span{message} }

// Update handles one message on the event loop.
func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	m.now = time.Now()
	var cmd tea.Cmd
	switch msg := msg.(type) {
	case callback:
		cmd = msg()
		for _, notice := range m.notices.drain() {
			m.messages = append(m.messages, yellow.text("note: "+notice))
		}
	case tea.WindowSizeMsg:
		cmd = m.resize(msg.Width, msg.Height)
	case tea.BackgroundColorMsg:
		m.highlight = highlightFor(msg.Color, msg.IsDark())
	case tea.FocusMsg:
		// The terminal may have gone from light to dark while the user was away.
		cmd = tea.RequestBackgroundColor
	default:
		cmd = m.handleInput(msg)
	}
	return m, cmd
}

func (m *model) resize(width, height int) tea.Cmd {
	hadPanels := m.hasRoomForPanels()
	m.width, m.height = width, height
	if m.hasRoomForPanels() && !hadPanels {
		return m.loadCurrentView()
	}
	return nil
}

// handleInput gives a key, a paste or a mouse event to whatever is in front.
func (m *model) handleInput(msg tea.Msg) tea.Cmd {
	key := keyOf(msg)
	if key != "" {
		m.messages = nil
	}
	switch {
	case key == "ctrl+c":
		return tea.Quit
	case key == "ctrl+z":
		return tea.Suspend
	case len(m.dialogs) > 0:
		return m.dialogs[len(m.dialogs)-1].handle(m, msg)
	}

	viewBefore := m.currentView()
	mouse, isMouse := msg.(tea.MouseMsg)
	var cmd tea.Cmd
	switch {
	case isMouse:
		m.handleMouse(mouse)
	case m.search.typing:
		cmd = m.handleSearchInput(msg)
	default:
		cmd = m.handleKey(key)
	}
	if !m.isShowing(viewBefore) {
		return tea.Batch(cmd, m.loadNewView())
	}
	// The input may have selected another submission in the review queue.
	return tea.Batch(cmd, m.loadSubmission())
}

// handleMouse gives a click or a turn of the wheel to the zone under the pointer that was drawn last.
func (m *model) handleMouse(msg tea.MouseMsg) {
	pointer := image.Pt(msg.Mouse().X, msg.Mouse().Y)
	_, isClick := msg.(tea.MouseClickMsg)
	direction, isWheel := motionOf(keyOf(msg))
	for _, zone := range slices.Backward(m.zones) {
		if !zone.contains(pointer) {
			continue
		}
		if isClick && zone.click != nil {
			zone.click()
			return
		}
		if isWheel && zone.wheel != nil {
			zone.wheel(direction)
			return
		}
	}
}

// keyOf names a key press, and a turn of the wheel as "up" or "down". For any other message it is empty.
func keyOf(msg tea.Msg) string {
	switch msg := msg.(type) {
	case tea.KeyPressMsg:
		return msg.String()
	case tea.MouseWheelMsg:
		return map[tea.MouseButton]string{tea.MouseWheelUp: "up", tea.MouseWheelDown: "down"}[msg.Button]
	default:
		return ""
	}
}
