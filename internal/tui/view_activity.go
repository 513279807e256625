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

// activityLimit is how many entries the view reads.
const activityLimit = 200

// activityView lists the latest entries of every timeline, newest first.
type activityView struct {
	*projectState
	cursor
	entries []coord.ActivityEntry
}

// update takes fresh entries. A selection on the first row stays there, on whatever is newest.
func (v *activityView) update(fresh []coord.ActivityEntry) {
	if v.at > 0 {
		keepSelection(&v.cursor, v.entries, fresh, func(e *coord.ActivityEntry) journal.EntryID { return e.ID })
	}
	v.entries = fresh
}

func (v *activityView) selectedIssue() *todo.Issue {
	// An entry about a changed setting has no issue.
	if len(v.entries) == 0 || v.entries[v.at].Issue == "" {
		return nil
	}
	return v.entries[v.at].About
}

func (v *activityView) move(m motion) { v.cursor.move(m, len(v.entries)) }

// previewHeight is the number of rows under the list that show the selected entry at more length.
const previewHeight = 5

func (v *activityView) draw(s *screen, a area) {
	if len(v.entries) == 0 {
		s.putCentred(a,
			line{plain.text("Nothing has happened yet.")},
			line{faint.text("Every start, log, handoff and verdict appears here.")})
		return
	}
	s.onWheel(a, v.move)
	heading, rest := a.cutTop(1)
	list, preview := rest.cutTop(max(rest.height/2, rest.height-previewHeight))
	from, to := v.visibleRange(len(v.entries), list.height)
	s.put(heading, ruled(line{bold.text("ACTIVITY")}, v.position(len(v.entries)), heading.width))
	for i := from; i < to; i++ {
		var slot area
		slot, list = list.cutTop(1)
		s.putItem(slot, i == v.at, func() { v.at = i }, v.entryRow(&v.entries[i], slot.width-margin))
	}
	s.put(preview, previewOf(&v.entries[v.at], preview.width)...)
}

func previewOf(e *coord.ActivityEntry, width int) []line {
	heading := ruled(line{idSpan(e.Issue), spaces(1), titleSpan(e.About)}, nil, width)
	sentence := clipToCells(e.Sentence(), previewHeight*width)
	return append([]line{heading}, wrap(line{spaces(margin)}, plain.text(sentence), width)...)
}

// clipToCells drops the part of a long text that cannot be on screen, so that no frame has to measure it.
func clipToCells(s string, cells int) string {
	const maxBytesPerCell = 4
	return text.Clip(s, maxBytesPerCell*cells)
}

// summary is the first few rows, for the panel under the board.
func (v *activityView) summary(rows, width int) []line {
	var lines []line
	for i := range min(rows, len(v.entries)) {
		lines = append(lines, v.entryRow(&v.entries[i], width))
	}
	return lines
}

// entryRow shows an entry on one line. A wide row ends with the issue's title,
// and a narrow one shows the title only if the entry has no text of its own.
func (v *activityView) entryRow(e *coord.ActivityEntry, width int) line {
	const minWidthForTitle = 130
	isWide := width >= minWidthForTitle
	title := faint.text(e.About.Title)
	words := plain.text(text.Line(strings.ReplaceAll(clipToCells(e.Words(), width), "\n", " · ")))
	if words.text == "" && !isWide {
		words = title
	}
	row := slices.Concat(v.whenAndWho(&e.Entry, width), line{idSpan(e.Issue), spaces(1)},
		kindColumn(&e.Entry), line{words})
	if !isWide {
		return row
	}
	return atBothEnds(row, line{spaces(1), title}.fit(width/4), width)
}

// whenAndWho is the first two columns of a row about an entry: its age and its author.
func (p *projectState) whenAndWho(e *journal.Entry, rowWidth int) line {
	const idAlone, agentAndID, minRowWidthForAgent = 10, 19, 90
	width := idAlone
	if rowWidth >= minRowWidthForAgent {
		width = agentAndID
	}
	who := column(p.nameWithin(e.Session, e.Agent, width), width)
	return slices.Concat(line{faint.textf("%3s ", p.ago(e.At))}, who, line{spaces(1)})
}

func kindColumn(e *journal.Entry) line { return column(entryKind(e), 11) }

// entryKind says in a word or two what an entry is.
func entryKind(e *journal.Entry) span {
	switch e.Verdict.Decision {
	case review.Approved:
		return green.text("approved")
	case review.Rejected:
		return red.text("rejected")
	}
	word, reworded := map[journal.Type]string{
		journal.Opened:        "opened",
		journal.Started:       "started",
		journal.Released:      "released",
		journal.Unblocked:     "unblocked",
		journal.Submitted:     "submitted",
		journal.Closed:        "closed",
		journal.Reopened:      "reopened",
		journal.Rejection:     "ruled out",
		journal.Orchestration: "plan",
	}[e.Type]
	if !reworded {
		word = string(e.Type)
	}
	return entryStyle(e.Type).text(word)
}
