package tui

import (
	"slices"
	"strings"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/review"
	"github.com/tandem/tandem/todo"
)

const activityLimit = 200

// activityView is the latest entries of every timeline, newest first.
type activityView struct {
	*world
	cursor
	happenings []coord.ActivityEntry
}

// update leaves a selection that is at the top there, on whatever is newest.
func (v *activityView) update(fresh []coord.ActivityEntry) {
	if v.at > 0 {
		follow(&v.cursor, v.happenings, fresh, func(h *coord.ActivityEntry) journal.EntryID { return h.ID })
	}
	v.happenings = fresh
}

func (v *activityView) subject() *todo.Issue {
	// A change to a setting has no issue to act on.
	if len(v.happenings) == 0 || v.happenings[v.at].Issue == "" {
		return nil
	}
	return v.happenings[v.at].About
}

func (v *activityView) move(m motion) { v.cursor.move(m, len(v.happenings)) }

func (v *activityView) draw(c *canvas, a area) {
	if len(v.happenings) == 0 {
		c.notice(a, line{plain.on("Nothing has happened yet.")}, line{faint.on("Every start, log, handoff and verdict appears here.")})
		return
	}
	const previewHeight = 5
	c.onWheel(a, v.move)
	head, a := a.cutTop(1)
	list, preview := a.cutTop(max(a.height/2, a.height-previewHeight))
	from, to := v.window(len(v.happenings), list.height)
	c.put(head, rule(line{bold.on("ACTIVITY")}, v.position(len(v.happenings)), head.width))
	for i := from; i < to; i++ {
		var slot area
		slot, list = list.cutTop(1)
		c.item(slot, i == v.at, func() { v.at = i }, v.happening(&v.happenings[i], slot.width-margin))
	}
	selected := &v.happenings[v.at]
	about := rule(line{blue.on(string(selected.Issue)), gap(1), titleOf(selected.About)}, nil, preview.width)
	said := text.Clip(selected.Sentence(), 4*previewHeight*preview.width)
	c.put(preview, append([]line{about}, wrap(line{gap(margin)}, plain.on(said), preview.width)...)...)
}

// latest is the first few rows, for a corner of another view.
func (v *activityView) latest(count, width int) []line {
	var rows []line
	for i := range min(count, len(v.happenings)) {
		rows = append(rows, v.happening(&v.happenings[i], width))
	}
	return rows
}

func (w *world) happening(h *coord.ActivityEntry, width int) line {
	const roomForTitles = 130
	kind, said := kindOf(&h.Entry), plain.on(text.Line(strings.ReplaceAll(text.Clip(h.Words(), 4*width), "\n", " · ")))
	if said.text == "" && width < roomForTitles {
		said = faint.on(h.About.Title)
	}
	row := slices.Concat(
		line{faint.f("%3s ", w.since(h.At))}, line{w.author(&h.Entry)}.fit(13),
		line{gap(1), blue.on(string(h.Issue)), gap(1)}, line{kind}.fit(11), line{said})
	if width < roomForTitles {
		return row
	}
	return spread(row, line{gap(1), faint.on(h.About.Title)}.fit(width/4), width)
}

// kindOf is a word for what an entry is.
func kindOf(e *journal.Entry) span {
	switch e.Verdict.Decision {
	case review.Approved:
		return green.on("approved")
	case review.Rejected:
		return red.on("rejected")
	}
	word, renamed := map[journal.Type]string{
		journal.Opened: "opened", journal.Started: "started", journal.Released: "released", journal.Unblocked: "unblocked",
		journal.Submitted: "submitted", journal.Closed: "closed", journal.Reopened: "reopened", journal.Rejection: "ruled out",
		journal.Orchestration: "plan",
	}[e.Type]
	if !renamed {
		word = string(e.Type)
	}
	return entryInk(e.Type).on(word)
}
