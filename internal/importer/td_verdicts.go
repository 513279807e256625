package importer

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/review"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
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
	d.noteVerdict(Reviews, entry)
}

// action reads a row of td's undo history, which is the only table that has every rejection. Other rows are skipped.
func (t *tdDatabase) action(r record) {
	d := t.byID[tdID(r.word("entity_id"))]
	if d == nil || r.keyword("action_type") != "reject" || r.flag("undone") {
		t.otherActions++
		return
	}
	entry := t.tdEntry(d.name(), journal.Reviewed, r)
	entry.Verdict.Decision = review.Rejected
	d.noteVerdict(Rejections, entry)
	d.markRejected()
	t.shelf.parkEntries(d)
}

// noteVerdict keeps a verdict at the end of the timeline, until mergeVerdicts can compare it with the logs.
func (d *draft) noteVerdict(kind Kind, verdict journal.Entry) {
	d.Entries = append(d.Entries, verdict)
	d.kinds = append(d.kinds, kind)
}

// mergeVerdicts puts each verdict that was noted in its place.
func (d *draft) mergeVerdicts() {
	first := slices.IndexFunc(d.kinds, func(kind Kind) bool { return kind == Reviews || kind == Rejections })
	if first < 0 {
		return
	}
	verdicts, kinds := slices.Clone(d.Entries[first:]), slices.Clone(d.kinds[first:])
	d.Entries, d.kinds = d.Entries[:first], d.kinds[:first]
	for n, verdict := range verdicts {
		d.addVerdict(kinds[n], verdict)
	}
}

// addVerdict adds a verdict to the timeline. If td wrote a log along with it, that log becomes the verdict, so that
// the timeline does not say the same thing twice.
func (d *draft) addVerdict(kind Kind, verdict journal.Entry) {
	const together = 5 * time.Second
	for n := range d.Entries {
		log := &d.Entries[n]
		if log.Session != verdict.Session || log.At.Sub(verdict.At).Abs() > together {
			continue
		}
		reason, isVerdictLog := reasonInVerdictLog(log, verdict.Verdict.Decision)
		sameReason := verdict.Text == "" || strings.HasPrefix(verdict.Text, reason)
		if isVerdictLog && sameReason {
			log.Type = journal.Reviewed
			log.Text = cmp.Or(verdict.Text, reason)
			log.Verdict = verdict.Verdict
			d.merged = append(d.merged, kind)
			return
		}
	}
	d.addEntry(kind, verdict)
}

// reasonInVerdictLog reports whether a log is the one that marcus/td writes along with a verdict, such as
// "Rejected: no tests", and returns the reason in it.
func reasonInVerdictLog(log *journal.Entry, decision review.Decision) (reason string, ok bool) {
	if log.Type != journal.Progress {
		return "", false
	}
	verb := "Rejected"
	if decision == review.Approved {
		verb = "Approved"
	}
	for _, opening := range []string{verb, "Review recorded (" + string(decision) + ")"} {
		if log.Text == opening {
			return "", true
		}
		if reason, found := strings.CutPrefix(log.Text, opening+": "); found {
			return reason, true
		}
	}
	return "", false
}

// markRejected marks an issue that was once rejected as rework, unless it has been submitted again or closed since.
func (d *draft) markRejected() {
	d.Issue.Rework = d.Issue.Status != todo.InReview && d.Issue.Status != todo.Closed
}

// recoverFromLogs finds an issue's rejections and implementers in its logs. marcus/td's export has no field for them,
// but td writes a log in set words whenever an issue is started, submitted or rejected.
func (d *draft) recoverFromLogs() {
	for n := range d.Entries {
		log := &d.Entries[n]
		if reason, rejected := reasonInVerdictLog(log, review.Rejected); rejected {
			log.Type = journal.Reviewed
			log.Text = reason
			log.Verdict.Decision = review.Rejected
			d.markRejected()
		} else if log.Text == "Started work" || log.Text == "Submitted for review" {
			d.addImplementer(log.Session)
		}
	}
}
