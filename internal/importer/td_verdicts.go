package importer

import (
	"cmp"
	"strings"
	"time"

	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/review"
	"github.com/tandem/tandem/session"
)

func (t *tdDatabase) review(d *draft, r record) {
	entry := t.tdEntry(d.name(), journal.Reviewed, r)
	entry.Verdict = review.Verdict{Decision: review.Rejected, RequestedBy: session.ID(r.word("requested_by_session"))}
	if strings.HasPrefix(r.keyword("decision"), string(review.Approved)) {
		entry.Verdict.Decision = review.Approved
	}
	if r.flag("self_review") {
		entry.Text += " (self-review)"
	}
	if by := r.word("reviewed_by"); by != "" {
		entry.Text += " (reviewed by " + by + ")"
	}
	if r.word("superseded_at") != "" {
		entry.Text += " (since superseded)"
	}
	entry.Text = strings.TrimSpace(entry.Text)
	d.addVerdict(Reviews, entry)
}

// action takes rejections from the undo history, the only table that has them all.
func (t *tdDatabase) action(r record) {
	d := t.byID[tdID(r.word("entity_id"))]
	if d == nil || r.keyword("action_type") != "reject" || r.flag("undone") {
		t.otherActions++
		return
	}
	entry := t.tdEntry(d.name(), journal.Reviewed, r)
	entry.Verdict.Decision = review.Rejected
	d.addVerdict(Rejections, entry)
	d.markRejected()
}

// addVerdict makes one entry of a verdict and the log that td wrote along with it.
func (d *draft) addVerdict(kind Kind, verdict journal.Entry) {
	const together = 5 * time.Second
	for n := range d.Entries {
		log := &d.Entries[n]
		if log.Session != verdict.Session || log.At.Sub(verdict.At).Abs() > together {
			continue
		}
		if reason, ok := echoed(log, verdict.Verdict.Decision); ok && (verdict.Text == "" || strings.HasPrefix(verdict.Text, reason)) {
			log.Type, log.Text, log.Verdict = journal.Reviewed, cmp.Or(verdict.Text, reason), verdict.Verdict
			d.absorbed = append(d.absorbed, kind)
			return
		}
	}
	d.addEntry(kind, verdict)
}
