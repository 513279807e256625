package tui

import (
	"context"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/present"
	"github.com/tandem/tandem/todo"
)

// digestView lists what has happened since the user last looked, as td digest does.
type digestView struct {
	*projectState
	cursor
	// since is when the period begins, and start is that in words. They are zero until the first read.
	since time.Time
	start string
	rows  []digestRow
}

// digestRow is one item of a section.
type digestRow struct {
	section string
	// table has all the section's items, and this is number n of them.
	table *table
	n     int
}

func (r *digestRow) issue() todo.ID { return todo.ID(r.table.rows[r.n][0].Text) }

// key identifies a row from one refresh to the next. A section grows at its top, so that is its place from the bottom.
func (r *digestRow) key() digestKey { return digestKey{r.section, len(r.table.rows) - r.n} }

type digestKey struct {
	section    string
	fromBottom int
}

// loadDigest counts as a look, so only the first read may ask for what is unseen. The rest ask for the same period.
func (m *model) loadDigest() tea.Cmd {
	v, monitor := &m.digest, m.reader().Monitor()
	// since is looked up as the read begins, because this one may be queued behind the first.
	read := func(ctx context.Context) (coord.Digest, error) { return monitor.Digest(ctx, v.since) }
	return load(m, &m.loaders.digest, read, func(digest coord.Digest) tea.Cmd {
		v.update(digest)
		return nil
	})
}

func (v *digestView) update(digest coord.Digest) {
	v.since, v.start = digest.Since, present.DigestStart(digest)
	var rows []digestRow
	for _, section := range present.DigestSections(digest) {
		slices.Reverse(section.Rows)
		items := newTable(section.Rows)
		for n := range section.Rows {
			rows = append(rows, digestRow{section: section.Title, table: &items, n: n})
		}
	}
	if v.at > 0 {
		keepSelection(&v.cursor, v.rows, rows, (*digestRow).key)
	}
	v.rows = rows
}

// selectedIssue is nil, since a row has too little of its issue to act on. The user opens it first.
func (*digestView) selectedIssue() *todo.Issue { return nil }

func (v *digestView) selectedID() todo.ID {
	if len(v.rows) == 0 {
		return ""
	}
	return v.rows[v.at].issue()
}

func (v *digestView) move(m motion) { v.cursor.move(m, len(v.rows)) }

func (v *digestView) draw(s *screen, a area) {
	if v.since.IsZero() {
		return
	}
	if len(v.rows) == 0 {
		s.putCentred(a, line{plain.text("Nothing has happened since " + v.start + ".")})
		return
	}
	s.onWheel(a, v.move)
	top, list := a.cutTop(1)
	// The first item in view has its section's heading above it, as has each that begins a section.
	from, to := v.visibleRange(len(v.rows), max(1, list.height-v.sections()))
	period := line{faint.textf("Since %s (%s ago), newest first", v.start, v.ago(v.since))}
	s.put(top, atBothEnds(period, v.position(len(v.rows)), top.width))
	for i := from; i < to; i++ {
		r := &v.rows[i]
		var slot area
		if i == from || r.n == 0 {
			slot, list = list.cutTop(1)
			title := line{bold.text(strings.ToUpper(r.section)), faint.textf(" %d", len(r.table.rows))}
			s.put(slot, ruled(title, nil, slot.width))
		}
		slot, list = list.cutTop(1)
		s.putItem(slot, i == v.at, func() { v.at = i }, r.table.row(r.n, slot.width-margin))
	}
}

func (v *digestView) sections() (count int) {
	for i := 0; i < len(v.rows); i += len(v.rows[i].table.rows) {
		count++
	}
	return count
}
