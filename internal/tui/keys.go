package tui

import (
	"slices"
	"strconv"

	tea "charm.land/bubbletea/v2"

	"github.com/tandem/tandem/todo"
)

// binding is a key. The one list of them drives the keyboard, the footer and the help.
type binding struct {
	key string
	// word is for the footer, which leaves out a binding that has none.
	word, help string
	do         func() tea.Cmd
	// apt says whether the footer offers the key just now. It works regardless,
	// since what is allowed is for coord to say.
	apt bool
}

func (m *model) issueBindings() []binding {
	var is todo.Issue
	selected := m.view().subject()
	if selected != nil {
		is = *selected
	}
	on := func(do func(todo.Issue) tea.Cmd) func() tea.Cmd {
		return func() tea.Cmd {
			if selected == nil {
				m.said = []span{faint.on("No issue is selected.")}
				return nil
			}
			return do(is)
		}
	}
	some, reviewing := selected != nil, m.view() == &m.reviews
	waits := is.Status == todo.InReview || is.Landing == todo.AwaitsLanding
	stale := is.Status == todo.InProgress && m.sessions[is.Claim.Session].Stale
	return []binding{
		{"enter", "open", "open the issue", m.openSelected, m.page == nil && (some || m.tab == &m.agents)},
		{"d", "diff", "read what was submitted", on(m.goToDiff), waits && !reviewing},
		{"a", "approve", "approve the commit shown", on(m.approve), is.Status == todo.InReview && reviewing},
		{"x", "reject", "reject, with a reason", on(m.reject), is.Status == todo.InReview},
		{"v", "changes", "diff since the rejection", m.toggleSinceReview, reviewing && m.reviews.wasRejected()},
		{"L", "land", "land the approved commit", on(m.land), is.Landing == todo.AwaitsLanding},
		{"u", "release", "release stale work", m.release, stale},
		{"r", "submit", "submit it, for its holder", on(m.submit), is.Status == todo.InProgress},
		{"c", "create", "create an issue", m.create, m.view() == &m.board},
		{"e", "edit", "edit the issue", on(m.edit), some && !reviewing},
		{"m", "comment", "comment on it", on(m.comment), some},
		{"n", "workspace", "make a new workspace", m.newWorkspace, is.Status == todo.Open || m.view() == &m.agents},
		{"p", "priority", "change its priority", on(m.prioritize), some && !reviewing},
		{"t", "link", "link it to a workspace", on(m.link), is.Status == todo.Open},
		{"y", "", "copy its id", on(m.copyID), false},
	}
}

func (m *model) viewBindings() []binding {
	onBoard := m.view() == &m.board
	return []binding{
		{"esc", "back", "back, or clear the filter", m.back, m.page != nil},
		{"tab", "", "next view, or 1 to 4", func() tea.Cmd { return m.nextTab(1) }, false},
		{"shift+tab", "", "previous view", func() tea.Cmd { return m.nextTab(-1) }, false},
		{"/", "", "filter by words or TDQ", m.startSearch, false},
		{"b", "boards", "choose a saved board", m.chooseBoard, onBoard && len(m.overview.Boards) > 1},
		{"z", "closed", "show or hide the closed", m.toggleClosed, onBoard},
		{"s", "stats", "statistics", func() tea.Cmd { return m.cover(&statsView{}) }, onBoard},
		{"R", "", "read everything again", m.reload, false},
		{"?", "", "this list", func() tea.Cmd { return m.cover(m.help()) }, false},
		{"q", "", "quit", m.quit, false},
	}
}

func (m *model) press(key string) tea.Cmd {
	if motion, ok := motionOf(key); ok {
		m.view().move(motion)
		return nil
	}
	if n, err := strconv.Atoi(key); err == nil && n >= 1 && n <= len(m.tabs()) {
		return m.goTo(m.tabs()[n-1].view)
	}
	for _, b := range slices.Concat(m.issueBindings(), m.viewBindings()) {
		if b.key == key {
			return b.do()
		}
	}
	return nil
}

// keyLine offers as many of the keys that suit the selection as fit.
func (m *model) keyLine(width int) line {
	end := hints("/", "filter", "?", "keys")
	var offered line
	if m.request.Filter != nil {
		filter := line{accent.on("/ " + m.search.field.value())}
		offered = append(filter.fit(min(filter.width(), width/3)), gap(2))
	}
	bindings := slices.Concat(m.viewBindings()[:1], m.issueBindings(), m.viewBindings()[1:])
	if m.view() == &m.reviews && m.reviews.subject() != nil {
		bindings = slices.Insert(bindings, 0, binding{key: "space", word: "scroll", apt: true})
	}
	for _, b := range bindings {
		if hint := hints(b.key, b.word); b.apt && offered.width()+hint.width()+2+end.width() <= width {
			offered = append(append(offered, hint...), gap(2))
		}
	}
	return slices.Concat(offered.fit(width-end.width()), end)
}

func (m *model) help() view {
	moves := []binding{
		{key: "↑↓ j k", help: "up and down, or the wheel"},
		{key: "←→ h l", help: "between lanes or panes"},
		{key: "space", help: "page down (pgdn, ctrl+d)"},
		{key: "pgup", help: "page up (ctrl+u)"},
		{key: "g G", help: "to the top, to the bottom"},
	}
	issues, views, v := m.issueBindings(), m.viewBindings(), &textView{}
	v.set(func(doc *document) {
		doc.columns(36, func(d *document) {
			writeBindings(d, "MOVE", moves)
			writeBindings(d, "VIEW", views)
		}, func(d *document) { writeBindings(d, "ACT", issues) })
	})
	return v
}

func writeBindings(doc *document, heading string, bindings []binding) {
	doc.heading(heading)
	widest := 0
	for _, b := range bindings {
		widest = max(widest, line{plain.on(b.key)}.width())
	}
	for _, b := range bindings {
		doc.wrap(line{bold.and(accent).on(b.key)}.fit(widest+2), plain.on(b.help))
	}
}
