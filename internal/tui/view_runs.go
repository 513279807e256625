package tui

import (
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/tandem/tandem/internal/present"
	"github.com/tandem/tandem/internal/rules/attempt"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/todo"
)

// runsView is the table of td run, for all the runs that share the log.
type runsView struct {
	*projectState
	cursor
	// ticking says that a timer will read the slots again.
	ticking bool
}

func (m *model) loadSlots() tea.Cmd {
	return load(m, &m.loaders.slots, m.reader().Runs().Slots, func(slots []attempt.Slot) tea.Cmd {
		keepSelection(&m.runs.cursor, m.slots, slots, func(s *attempt.Slot) todo.ID { return s.Issue })
		m.slots = slots
		return m.followRuns()
	})
}

// followRuns reads the runs again in a second, if they are on screen. What an agent does is no write to the store.
func (m *model) followRuns() tea.Cmd {
	isAtWork := func(s attempt.Slot) bool { return !s.Abandoned }
	if m.runs.ticking || !m.showsRuns() || !slices.ContainsFunc(m.slots, isAtWork) {
		return nil
	}
	m.runs.ticking = true
	return after(time.Second, func() tea.Cmd {
		m.runs.ticking = false
		if output, open := m.page.(*outputView); open {
			return tea.Batch(m.loadSlots(), m.loadOutput(output))
		}
		return m.loadSlots()
	})
}

func (m *model) showsRuns() bool {
	_, showsOutput := m.page.(*outputView)
	showsPanel := m.isShowing(&m.board) && m.hasRoomForPanels()
	return showsOutput || showsPanel || m.isShowing(&m.runs)
}

// slotOf is what a run is doing to an issue, or nil.
func (p *projectState) slotOf(id todo.ID) *attempt.Slot {
	at := slices.IndexFunc(p.slots, func(s attempt.Slot) bool { return s.Issue == id })
	if at < 0 {
		return nil
	}
	return &p.slots[at]
}

func (v *runsView) selectedID() todo.ID {
	if len(v.slots) == 0 {
		return ""
	}
	return v.slots[v.at].Issue
}

// selectedIssue is nil until an agent holds the issue.
func (v *runsView) selectedIssue() *todo.Issue {
	if issue, held := v.overview.Held[v.selectedID()]; held {
		return &issue
	}
	return nil
}

func (v *runsView) move(m motion) { v.cursor.move(m, len(v.slots)) }

// table leaves the titles out where they would leave no room for the last actions.
func (v *runsView) table(width int) table {
	const minWidthForTitles = 100
	columns := present.SlotColumns{Title: width >= minWidthForTitles, Host: v.team.member}
	return newTable(present.Slots(v.slots, columns, v.now))
}

func (v *runsView) draw(s *screen, a area) {
	if len(v.slots) == 0 {
		s.putCentred(a,
			line{plain.text("No run is at work.")},
			line{faint.text("td run starts one. o on an issue shows what its agents printed.")})
		return
	}
	s.onWheel(a, v.move)
	heading, rest := a.cutTop(1)
	list, preview := rest.cutTop(max(rest.height/2, rest.height-previewHeight))
	width := a.width - margin
	slots := v.table(width)
	s.put(heading, append(line{spaces(margin)}, slots.row(0, width)...))
	from, to := v.visibleRange(len(v.slots), list.height)
	for i := from; i < to; i++ {
		var row area
		row, list = list.cutTop(1)
		s.putItem(row, i == v.at, func() { v.at = i }, slots.row(i+1, width))
	}
	s.put(preview, v.preview(&v.slots[v.at], preview.width)...)
}

// summary is the table, for the panel under the board.
func (v *runsView) summary(rows, width int) []line {
	return cutToRows(v.table(width).lines(width), rows)
}

// preview has in full what the table cuts short.
func (v *runsView) preview(slot *attempt.Slot, width int) []line {
	title := line{idSpan(slot.Issue), spaces(1), plain.text(text.Line(slot.Title))}
	indent := line{spaces(margin)}
	where := faint.textf("Attempt %d, of run %s on %s", slot.Number, slot.Run.ID, slot.Run.Host)
	doing := plain.text(slot.Action)
	if slot.Abandoned {
		doing = red.text("Its run has died. The next td run takes it up.")
	}
	heading := []line{ruled(title, v.position(len(v.slots)), width)}
	return slices.Concat(heading, wrap(indent, where, width), wrap(indent, doing, width))
}
