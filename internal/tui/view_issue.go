package tui

import (
	"slices"
	"strings"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

// issueView is a page with all that is stored about one issue.
type issueView struct {
	*projectState
	detail coord.Detail
	// split is true on a wide screen, where facts and timeline stand side by side.
	// On a narrow one, combined shows the one above the other.
	split                     bool
	facts, timeline, combined pager
	// focused is which of facts and timeline the keys scroll.
	focused *pager
}

// minWidthForSplit is the width from which the issue and review views have two columns.
const minWidthForSplit = 140

// newIssueView shows what the list already knows of the issue, until the rest has been read.
func newIssueView(state *projectState, issue *todo.Issue) *issueView {
	v := &issueView{projectState: state}
	v.focused = &v.facts
	v.update(coord.Detail{Issue: *issue})
	return v
}

func (v *issueView) update(detail coord.Detail) {
	v.detail = detail
	v.facts.setContent(v.writeFacts)
	v.timeline.setContent(v.writeTimeline)
	v.combined.setContent(func(doc *document) {
		v.writeFacts(doc)
		v.writeTimeline(doc)
	})
}

func (v *issueView) selectedIssue() *todo.Issue { return &v.detail.Issue }

func (v *issueView) move(m motion) {
	if !v.split {
		v.combined.move(m)
		return
	}
	if m == left {
		v.focused = &v.facts
		return
	}
	// If all the facts are in view, the user can only mean to scroll the timeline.
	if m == right || !v.facts.scrolls() {
		v.focused = &v.timeline
	}
	v.focused.move(m)
}

func (v *issueView) draw(s *screen, a area) {
	v.split = a.width >= minWidthForSplit
	if !v.split {
		v.combined.draw(s, a)
		return
	}
	facts, timeline := a.cutLeft(a.width / 2)
	v.facts.draw(s, facts)
	v.timeline.draw(s, timeline)
}

// writeFacts writes everything but the timeline.
func (v *issueView) writeFacts(doc *document) {
	d := &v.detail
	v.writeHeadline(doc, &d.Issue)
	for _, holdback := range v.overview.Holdbacks[d.ID] {
		doc.field("Held back", holdback.String())
	}
	writeShortFields(doc, &d.Issue)
	v.writeOpenQuestions(doc, d)
	writeRequirements(doc, &d.Issue)
	if d.Handoff != nil {
		v.writeHandoff(doc, d.Handoff)
	}
	writeRelatives(doc, "DEPENDS ON", d.Dependencies)
	writeRelatives(doc, "BLOCKS", d.Dependents)
	writeRelatives(doc, "CHILDREN", d.Children)
	if len(d.Files) > 0 {
		doc.heading("FILES")
	}
	for _, file := range d.Files {
		doc.add(plain.text(file.Path), faint.textf("  %s", file.Role))
	}
	v.writeVerdicts(doc, d.Timeline)
}

func (v *issueView) writeHeadline(doc *document, issue *todo.Issue) {
	doc.wrap(line{idSpan(issue.ID), spaces(1)}, bold.text(text.Line(issue.Title)))
	var points span
	if issue.Points > 0 {
		points = plain.text(text.Count(issue.Points, "point"))
	}
	doc.add(dotted(
		statusSpan(issue.Status), prioritySpan(issue.Priority), plain.text(string(issue.Type)), points,
		v.holder(issue, anyWidth), v.badge(issue), faint.textf("opened %s ago", v.ago(issue.CreatedAt)),
	)...)
}

func writeShortFields(doc *document, issue *todo.Issue) {
	writeIfSet := func(name, value string) {
		if value != "" {
			doc.field(name, value)
		}
	}
	writeIfSet("Goal", issue.Goal)
	writeIfSet("Labels", strings.Join(issue.Labels, ", "))
	writeIfSet("Parent", string(issue.Parent))
	writeIfSet("Sprint", issue.Sprint)
	writeIfSet("Due", string(issue.Due))
	writeIfSet("Deferred", string(issue.DeferUntil))
	writeIfSet("Workspace", string(issue.Workspace))
	writeIfSet("Touches", strings.Join(issue.Touches, " "))
	writeIfSet("PR", issue.PullRequest)
	writeIfSet("External", strings.Join(issue.External, " "))
	writeIfSet("Submitted", strings.TrimSpace(text.ShortCommit(issue.Submission.Commit)+" "+issue.Submission.Branch))
	writeIfSet("Outcome", strings.TrimSuffix(string(issue.OutcomeTag)+": "+issue.Outcome, ": "))
}

// writeRequirements writes what was asked for: the description and the acceptance criteria.
func writeRequirements(doc *document, issue *todo.Issue) {
	if issue.Description != "" {
		doc.heading("DESCRIPTION")
		doc.wrap(nil, plain.text(issue.Description))
	}
	if issue.Acceptance != "" {
		doc.heading("ACCEPTANCE")
		doc.wrap(nil, plain.text(issue.Acceptance))
	}
}

func (p *projectState) writeHandoff(doc *document, handoff *coord.HandoffRecord) {
	doc.heading("HANDOFF", p.sessionLabel(handoff.Session), faint.textf(" %s ago", p.ago(handoff.At)))
	if handoff.Note != "" {
		doc.wrap(nil, plain.text(handoff.Note))
	}
	writeList := func(name string, bullet span, items []string) {
		for _, item := range items {
			doc.wrap(append(label(name), bullet), plain.text(item))
			name = "" // only the first item is labelled
		}
	}
	writeList("Done", green.text("✓ "), handoff.Done)
	writeList("Remaining", yellow.text("○ "), handoff.Remaining)
	writeList("Decisions", cyan.text("• "), handoff.Decisions)
	writeList("Uncertain", red.text("? "), handoff.Uncertain)
}

func writeRelatives(doc *document, heading string, relatives []coord.Brief) {
	if len(relatives) > 0 {
		doc.heading(heading)
	}
	for _, r := range relatives {
		status := column(stageSpan(r.Status, r.Landing), statusWidth)
		doc.add(slices.Concat(line{idSpan(r.ID), spaces(1)}, status, line{plain.text(r.Title)})...)
	}
}

// writeVerdicts writes the approvals and rejections in a timeline, newest first.
func (p *projectState) writeVerdicts(doc *document, timeline []journal.Entry) {
	verdicts := slices.DeleteFunc(slices.Clone(timeline), func(e journal.Entry) bool { return e.Type != journal.Reviewed })
	if len(verdicts) > 0 {
		doc.heading("VERDICTS")
	}
	for _, e := range slices.Backward(verdicts) {
		doc.add(dotted(
			entryKind(&e), p.author(&e), faint.text(text.ShortCommit(e.Verdict.Commit)),
			faint.text(string(e.Verdict.Independence)), faint.textf("%s ago", p.ago(e.At)),
		)...)
		if e.Text != "" {
			doc.wrap(line{spaces(2)}, plain.text(e.Text))
		}
	}
}

func (v *issueView) writeTimeline(doc *document) {
	if len(v.detail.Timeline) > 0 {
		doc.heading("JOURNAL", faint.text("newest first"))
	}
	for _, e := range slices.Backward(v.detail.Timeline) {
		doc.wrap(slices.Concat(v.whenAndWho(&e, doc.width), kindColumn(&e)), entryText(&e))
	}
}

// entryText is an entry's whole text, with a bullet for each item if it is a handoff.
func entryText(e *journal.Entry) span {
	words := e.Text
	for _, item := range e.Handoff.Items() {
		words = strings.TrimSpace(words + "\n• " + item)
	}
	switch {
	case !e.Stands():
		return faint.text("(withdrawn) " + words)
	case e.Suggested:
		return faint.text("(suggested) " + words)
	default:
		return plain.text(words)
	}
}
