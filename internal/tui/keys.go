package tui

import (
	"slices"
	"strconv"

	tea "charm.land/bubbletea/v2"

	"github.com/tandem/tandem/todo"
)

// binding is what a key does. The keyboard, the footer and the help all work from the same bindings.
type binding struct {
	key string
	// word describes the key in the footer, and help describes it on the help page.
	word, help string
	do         func() tea.Cmd
	// offered says whether the footer lists the key just now. A key that is not
	// listed still works, because it is for coord to say what is allowed.
	offered bool
}

// noCmd adapts a function that only changes the model, and so has no command for Bubble Tea.
func noCmd(do func()) func() tea.Cmd {
	return func() tea.Cmd {
		do()
		return nil
	}
}

// onSelected adapts a function that needs an issue, and gives it the selected one.
func (m *model) onSelected(do func(todo.Issue)) func() tea.Cmd {
	return noCmd(func() {
		if issue := m.requireSelection(); issue != nil {
			do(*issue)
		}
	})
}

// requireSelection returns the selected issue. If there is none, it tells the user so and returns nil.
func (m *model) requireSelection() *todo.Issue {
	issue := m.currentView().selectedIssue()
	if issue == nil {
		m.say(faint.text("No issue is selected."))
	}
	return issue
}

// actionBindings are the keys that act on issues and workspaces.
func (m *model) actionBindings() []binding {
	var issue todo.Issue
	if selected := m.currentView().selectedIssue(); selected != nil {
		issue = *selected
	}
	var (
		hasIssue    = issue.ID != ""
		isOpen      = issue.Status == todo.Open
		inReview    = issue.Status == todo.InReview
		toLand      = issue.Landing == todo.AwaitsLanding
		inQueue     = inReview || toLand
		onAgentsTab = m.isShowing(&m.agents)
		onReviewTab = m.isShowing(&m.reviews)
		id          = m.selectedID()
		canOpen     = onAgentsTab || (id != "" && m.page == nil)
		anyAsked    = len(m.overview.Questions) > 0
	)
	return []binding{
		{"enter", "open", "open the issue", m.openSelected, canOpen},
		{"A", "answer", "answer what is asked", noCmd(m.answer), anyAsked && !onReviewTab},
		{"o", "output", "what a run's agent printed", noCmd(m.showOutput), m.slotOf(id) != nil},
		{"d", "diff", "read what was submitted", m.onSelected(m.showDiff), inQueue && !onReviewTab},
		{"a", "approve", "approve the commit shown", m.onSelected(m.approve), inReview && onReviewTab},
		{"x", "reject", "reject, with a reason", m.onSelected(m.reject), inReview},
		{"v", "changes", "diff since the rejection", noCmd(m.toggleSinceReview), m.showsRejectedWork()},
		{"L", "land", "land the approved commit", m.onSelected(m.land), toLand},
		{"u", "release", "release stale work", noCmd(m.release), m.hasStaleHolder(&issue)},
		{"r", "submit", "submit it, for its holder", m.onSelected(m.submit), issue.Status == todo.InProgress},
		{"c", "create", "create an issue", noCmd(m.create), m.isShowing(&m.board)},
		{"e", "edit", "edit the issue", m.onSelected(m.edit), hasIssue && !onReviewTab},
		{"m", "comment", "comment on it", m.onSelected(m.comment), hasIssue},
		{"n", "workspace", "make a new workspace", noCmd(m.newWorkspace), isOpen || onAgentsTab},
		{"p", "priority", "change its priority", m.onSelected(m.prioritize), hasIssue && !onReviewTab},
		{"t", "link", "link it to a workspace", m.onSelected(m.link), isOpen},
		{"S", "sync", "bring a workspace up to its base", noCmd(m.sync), onAgentsTab},
		{"I", "", "import a plan", noCmd(m.importPlan), false},
		{"y", "", "copy its id", m.copyID, false},
	}
}

// viewBindings are the keys that change what is shown. The first is esc.
func (m *model) viewBindings() []binding {
	onBoard := m.isShowing(&m.board)
	return []binding{
		{"esc", "back", "back, or clear the filter", m.back, m.page != nil},
		{"tab", "", "next view, or 1 to 6", noCmd(func() { m.cycleTabs(1) }), false},
		{"shift+tab", "", "previous view", noCmd(func() { m.cycleTabs(-1) }), false},
		{"/", "", "filter by words or TDQ", noCmd(m.startSearch), false},
		{"b", "boards", "choose a saved board", noCmd(m.chooseBoard), onBoard && len(m.overview.Boards) > 1},
		{"z", "closed", "show or hide the closed", m.toggleClosed, onBoard},
		{"s", "stats", "statistics", noCmd(func() { m.page = &statsView{} }), onBoard},
		{"R", "", "read everything again", m.reload, false},
		{"?", "", "this list", noCmd(m.showHelp), false},
		{"q", "", "quit", m.quit, false},
	}
}

func (m *model) handleKey(key string) tea.Cmd {
	if motion, ok := motionOf(key); ok {
		m.currentView().move(motion)
		return nil
	}
	for n, t := range m.tabs() {
		if key == strconv.Itoa(n+1) {
			m.showTab(t.view)
			return nil
		}
	}
	bindings := slices.Concat(m.actionBindings(), m.viewBindings())
	if m.showsDiff() {
		bindings = append(m.diffBindings(), bindings...)
	}
	if output, open := m.page.(*outputView); open {
		bindings = append(m.outputBindings(output), bindings...)
	}
	for _, b := range bindings {
		if b.key == key {
			return b.do()
		}
	}
	return nil
}

// keyHints takes keys and words in turn, and lists them as in "enter choose  esc cancel".
func keyHints(pairs ...string) line {
	var hints line
	for pair := range slices.Chunk(pairs, 2) {
		if len(hints) > 0 {
			hints = append(hints, spaces(2))
		}
		hints = append(hints, bold.text(pair[0]), faint.text(" "+pair[1]))
	}
	return hints
}

// keyLine is the footer's last row: the filter in force, and as many of the offered keys as fit.
func (m *model) keyLine(width int) line {
	alwaysOffered := keyHints("/", "filter", "?", "keys")
	if m.showsDiff() {
		alwaysOffered = keyHints("/", "search", "?", "keys")
	}
	room := width - alwaysOffered.width()
	var row line
	if m.request.Filter != nil {
		filter := line{accent.text("/ " + m.search.field.value())}
		row = append(filter.cut(width/3), spaces(2))
	}
	for _, b := range m.footerBindings() {
		hint := append(keyHints(b.key, b.word), spaces(2))
		if b.offered && row.width()+hint.width() <= room {
			row = append(row, hint...)
		}
	}
	return slices.Concat(row.fit(room), alwaysOffered)
}

// footerBindings puts the most useful keys first, since a narrow footer has no room for the last.
func (m *model) footerBindings() []binding {
	showsDiff := m.isShowing(&m.reviews) && m.reviews.selectedIssue() != nil
	scroll := binding{key: "space", word: "scroll", offered: showsDiff}
	views := m.viewBindings()
	back, otherViews := views[0], views[1:]
	actions := m.actionBindings()
	if m.showsDiff() {
		// The verdicts come first, and opening the issue or commenting on it last.
		firstGeneral := slices.IndexFunc(actions, func(b binding) bool { return b.key == "u" })
		actions = slices.Concat(actions[1:firstGeneral], m.diffBindings(), actions[:1], actions[firstGeneral:])
	}
	if output, open := m.page.(*outputView); open {
		actions = m.outputBindings(output)
	}
	return slices.Concat([]binding{scroll, back}, actions, otherViews)
}

func (m *model) showHelp() {
	moves := []binding{
		{key: "↑↓ j k", help: "up and down, or the wheel"},
		{key: "←→ h l", help: "between lanes or panes"},
		{key: "space", help: "page down (pgdn, ctrl+d)"},
		{key: "pgup", help: "page up (ctrl+u)"},
		{key: "g G", help: "to the top, to the bottom"},
	}
	actions, views := m.actionBindings(), m.viewBindings()
	writeLeft := func(doc *document) {
		writeBindings(doc, "MOVE", moves)
		writeBindings(doc, "VIEW", views)
		writeBindings(doc, "IN A RUN'S OUTPUT", m.outputBindings(&outputView{}))
	}
	inDiff := m.diffBindings()
	writeRight := func(doc *document) {
		writeBindings(doc, "ACT", actions)
		writeBindings(doc, "IN A DIFF", inDiff)
	}
	const minColumnWidth = 36
	m.page = newTextView(func(doc *document) { doc.columns(minColumnWidth, writeLeft, writeRight) })
}

func writeBindings(doc *document, heading string, bindings []binding) {
	doc.heading(heading)
	keyWidth := 0
	for _, b := range bindings {
		keyWidth = max(keyWidth, line{plain.text(b.key)}.width())
	}
	for _, b := range bindings {
		doc.wrap(column(bold.with(accent).text(b.key), keyWidth+2), plain.text(b.help))
	}
}
