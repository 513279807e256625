package tui

import (
	"slices"
	"strings"

	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/journal"
)

// drawHeader draws the tabs and the alerts, and under them a rule that ends in the project's name.
// The alerts that have no room beside the tabs go on the rule.
func (m *model) drawHeader(s *screen, a area) {
	var names, underline line
	for n, t := range m.listedTabs() {
		nameStyle := plain
		if t.view == m.tab {
			nameStyle = bold.with(accent)
		}
		name := line{faint.textf("%d ", n+1), nameStyle.text(t.name)}
		if t.view == m.tab {
			underline = line{faint.text(dashes(names.width())), accent.text(strings.Repeat("━", name.width()))}
		}
		s.onClick(area{a.x + names.width(), a.y, name.width(), a.height}, func() { m.showTab(t.view) })
		names = slices.Concat(names, name, line{spaces(2)})
	}
	title := line{bold.text(m.overview.Project)}
	if !m.overview.Board.Builtin {
		title = append(title, faint.text(" › "), plain.text(m.overview.Board.Name))
	}

	roomAbove, roomBelow := a.width-names.width(), a.width-underline.width()
	above, rest := firstThatFit(m.alerts(), roomAbove)
	const spaceAndDots = 5
	below, _ := firstThatFit(rest, roomBelow-title.width()-spaceAndDots)
	if len(below) > 0 {
		title = slices.Concat(below, line{faint.text(" · ")}, title)
	}
	s.put(a,
		slices.Concat(names, atBothEnds(nil, above, roomAbove)),
		slices.Concat(underline, ruled(nil, title, roomBelow)))
}

// firstThatFit joins as many alerts as are narrower than room, and returns the others.
func firstThatFit(alerts []span, room int) (shown line, rest []span) {
	count := len(alerts)
	for count > 0 && dotted(alerts[:count]...).width() >= room {
		count--
	}
	return dotted(alerts[:count]...), alerts[count:]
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
	for _, kind := range []journal.Type{journal.Question, journal.Blocker} {
		if open := m.countOpen(kind); open > 0 {
			alerts = append(alerts, bold.with(entryStyle(kind)).text(text.Count(open, string(kind))))
		}
	}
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
		alerts = append(alerts, yellow.textf("%d to land", m.overview.ToLand))
	}
	return alerts
}
