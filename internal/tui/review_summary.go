package tui

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

// stateSpan says whether a submission could land, as in "check passed".
func stateSpan(a *coord.Assessment) span {
	switch {
	case a.Stale, len(a.Conflicts) > 0, a.Check == coord.CheckFailed:
		return red.text(a.State())
	case a.Check == coord.CheckPassed:
		return green.text(a.State())
	default:
		return faint.text(a.State())
	}
}

// queueRow shows an issue in the review queue, with as much of its assessment as there is room for.
func (p *projectState) queueRow(issue *todo.Issue, a *coord.Assessment, width int) line {
	if a == nil {
		return p.issueRow(issue, false, width)
	}
	var toLand, round span
	if issue.Landing == todo.AwaitsLanding {
		toLand = p.badge(issue)
	}
	if a.Round > 1 {
		round = yellow.textf("round %d", a.Round)
	}
	size := faint.textf("+%d -%d", a.Size.Additions, a.Size.Deletions)
	facts := []span{toLand, stateSpan(a), round, size, p.authorOf(a), p.timeInStatus(issue)}
	for len(facts) > 2 && dotted(facts...).width() > width*3/5 {
		facts = facts[:len(facts)-1]
	}
	start := line{prioritySpan(issue.Priority), spaces(1), idSpan(issue.ID), spaces(1), titleSpan(issue)}
	return atBothEnds(start, append(dotted(facts...), spaces(1)), width)
}

func (p *projectState) authorOf(a *coord.Assessment) span {
	if _, running := p.sessions[a.Author]; running || a.AuthorName == "" {
		return p.sessionLabel(a.Author)
	}
	return plain.text(a.AuthorName)
}

// writeAlerts writes what a reviewer must not miss: the facts, the warnings, and what the last round asked for.
func (v *reviewView) writeAlerts(doc *document, s *submission) {
	a := &s.assessment
	doc.add(dotted(v.authorOf(a), plain.text(a.Size.String()), plain.textf("round %d", a.Round), stateSpan(a))...)
	if s.PullRequest != "" {
		doc.field("PR", s.PullRequest)
	}
	if whyNotApprove := v.overview.Queue[v.at].Refusal; whyNotApprove != "" {
		doc.wrap(nil, yellow.text(whyNotApprove))
	}
	for _, warning := range a.Warnings() {
		doc.wrap(line{yellow.text("! ")}, yellow.text("It "+warning))
	}
	if len(a.Rejections) > 0 {
		doc.wrap(label("Sent back"), plain.text(a.Rejections[len(a.Rejections)-1].String()))
	}
}

// writeGist writes a line each of the handoff and of the latest comments, for a screen with room for little but code.
func (v *reviewView) writeGist(doc *document, s *submission) {
	writeCut := func(name, words string) {
		if words != "" {
			doc.add(append(label(name), plain.text(text.Line(words))).cut(doc.width)...)
		}
	}
	if h := s.Handoff; h != nil {
		writeCut("Handoff", strings.TrimSpace(h.Note+" "+strings.Join(h.Done, "; ")))
		writeCut("Remaining", strings.Join(h.Remaining, "; "))
		writeCut("Uncertain", strings.Join(h.Uncertain, "; "))
	}
	said := remarksIn(s.Timeline)
	for _, e := range said[:min(len(said), 2)] {
		writeCut(remarkKind(&e), e.Text)
	}
}

// writeDetails writes in full what the implementer said, the verdicts, the files and what was asked for.
func (v *reviewView) writeDetails(doc *document, s *submission) {
	if output := s.assessment.CheckOutput; output != "" {
		doc.heading("CHECK")
		doc.wrap(nil, plain.text(output))
	}
	if s.Handoff != nil {
		v.writeHandoff(doc, s.Handoff)
	} else {
		doc.heading("HANDOFF")
		doc.add(faint.text("None was left."))
	}
	said := remarksIn(s.Timeline)
	if len(said) > 0 {
		doc.heading("COMMENTS AND EVIDENCE", faint.text("newest first"))
	}
	for _, e := range said {
		doc.add(dotted(cyan.text(remarkKind(&e)), v.author(&e), faint.textf("%s ago", v.ago(e.At)))...)
		doc.wrap(line{spaces(2)}, plain.text(e.Text))
	}
	v.writeVerdicts(doc, s.Timeline)
	writeEarlierPoints(doc, &s.assessment)
	s.writeFiles(doc)
	writeRequirements(doc, &s.Issue)
}

// writeEarlierPoints lists the points of the rounds before the last, whose own are among the alerts.
func writeEarlierPoints(doc *document, a *coord.Assessment) {
	for _, round := range a.Rejections[:max(0, len(a.Rejections)-1)] {
		if len(round.Points) > 0 {
			doc.heading(fmt.Sprint("POINTS OF ROUND ", round.Number))
		}
		for _, point := range round.Points {
			doc.wrap(line{faint.text("• ")}, plain.text(point.String()))
		}
	}
}

// remarksIn picks the comments, the evidence and the notes left with submissions, newest first. Points are left out,
// since they are shown at their lines.
func remarksIn(timeline []journal.Entry) []journal.Entry {
	kinds := []journal.Type{journal.Comment, journal.Evidence, journal.Result, journal.Submitted}
	return slices.DeleteFunc(journal.Reasoning(timeline), func(e journal.Entry) bool {
		_, isPoint := e.Point()
		return isPoint || e.Text == "" || !slices.Contains(kinds, e.Type)
	})
}

func remarkKind(e *journal.Entry) string {
	switch e.Type {
	case journal.Comment:
		return "Comment"
	case journal.Submitted:
		return "Note"
	default:
		return "Evidence"
	}
}
