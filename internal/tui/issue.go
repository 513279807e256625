package tui

import (
	"slices"
	"strings"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

// issueView is all that is stored about one issue. On a wide screen its timeline
// has a column of its own.
type issueView struct {
	*world
	detail coord.Detail
	// One page has everything; the other two share it out.
	whole, facts, timeline pager
	focus                  *pager
	split                  bool
}

func newIssueView(w *world, issue *todo.Issue) *issueView {
	v := &issueView{world: w}
	v.focus = &v.facts
	v.update(coord.Detail{Issue: *issue})
	return v
}

func (v *issueView) update(d coord.Detail) {
	v.detail = d
	v.facts.set(v.writeFacts)
	v.timeline.set(v.writeTimeline)
	v.whole.set(func(doc *document) {
		v.writeFacts(doc)
		v.writeTimeline(doc)
	})
}

func (v *issueView) subject() *todo.Issue { return &v.detail.Issue }

func (v *issueView) move(m motion) {
	switch {
	case !v.split:
		v.whole.move(m)
	case m == left:
		v.focus = &v.facts
	case m == right, len(v.facts.doc.lines) <= v.facts.room:
		v.focus = &v.timeline
		fallthrough
	default:
		v.focus.move(m)
	}
}

func (v *issueView) draw(c *canvas, a area) {
	const roomForTwo = 140
	if v.split = a.width >= roomForTwo; !v.split {
		v.whole.draw(c, a)
		return
	}
	facts, timeline := a.cutLeft(a.width / 2)
	v.facts.draw(c, facts)
	v.timeline.draw(c, timeline)
}

func (v *issueView) writeFacts(doc *document) {
	d := &v.detail
	doc.wrap(line{blue.on(string(d.ID)), gap(1)}, bold.on(text.Line(d.Title)))
	var points span
	if d.Points > 0 {
		points = plain.on(text.Count(d.Points, "point"))
	}
	doc.add(joined(" · ", statusInk(d.Status).on(statusName(d.Status)), priorityInk(d.Priority).on(string(d.Priority)),
		plain.on(string(d.Type)), points, v.holder(&d.Issue), v.remark(&d.Issue), faint.f("opened %s ago", v.since(d.CreatedAt)))...)
	for _, field := range [][2]string{
		{"Goal", d.Goal}, {"Labels", strings.Join(d.Labels, ", ")}, {"Parent", string(d.Parent)}, {"Sprint", d.Sprint},
		{"Due", string(d.Due)}, {"Deferred", string(d.DeferUntil)}, {"Workspace", string(d.Workspace)},
		{"Touches", strings.Join(d.Touches, " ")}, {"External", strings.Join(d.External, " ")},
		{"Submitted", strings.TrimSpace(text.ShortCommit(d.Submission.Commit) + " " + d.Submission.Branch)},
		{"Outcome", strings.TrimSuffix(string(d.OutcomeTag)+": "+d.Outcome, ": ")},
	} {
		if field[1] != "" {
			doc.wrap(label(field[0]), plain.on(field[1]))
		}
	}
	writeBrief(doc, &d.Issue)
	v.writeHandoff(doc, d.Handoff)
	writeRelatives(doc, "DEPENDS ON", d.Dependencies)
	writeRelatives(doc, "BLOCKS", d.Dependents)
	writeRelatives(doc, "CHILDREN", d.Children)
	if len(d.Files) > 0 {
		doc.heading("FILES")
	}
	for _, file := range d.Files {
		doc.add(plain.on(file.Path), faint.f("  %s", file.Role))
	}
	v.writeVerdicts(doc, d.Timeline)
}

func label(name string) line { return line{faint.on(name)}.fit(11) }

// writeBrief writes what was asked for.
func writeBrief(doc *document, issue *todo.Issue) {
	for _, long := range [][2]string{{"DESCRIPTION", issue.Description}, {"ACCEPTANCE", issue.Acceptance}} {
		if long[1] != "" {
			doc.heading(long[0])
			doc.wrap(nil, plain.on(long[1]))
		}
	}
}

func (w *world) writeHandoff(doc *document, h *coord.HandoffRecord) {
	if h == nil {
		return
	}
	doc.heading("HANDOFF", w.who(h.Session, ""), faint.f(" %s ago", w.since(h.At)))
	if h.Note != "" {
		doc.wrap(nil, plain.on(h.Note))
	}
	for _, section := range []struct {
		name  string
		mark  span
		items []string
	}{
		{"Done", green.on("✓ "), h.Done}, {"Remaining", yellow.on("○ "), h.Remaining},
		{"Decisions", cyan.on("• "), h.Decisions}, {"Uncertain", red.on("? "), h.Uncertain},
	} {
		for _, item := range section.items {
			doc.wrap(append(label(section.name), section.mark), plain.on(item))
			section.name = ""
		}
	}
}

func writeRelatives(doc *document, heading string, relatives []coord.Brief) {
	if len(relatives) > 0 {
		doc.heading(heading)
	}
	for _, r := range relatives {
		doc.add(slices.Concat(line{blue.on(string(r.ID)), gap(1)},
			line{statusInk(r.Status).on(statusName(r.Status))}.fit(12), line{plain.on(r.Title)})...)
	}
}

func (w *world) writeVerdicts(doc *document, timeline []journal.Entry) {
	verdicts := slices.DeleteFunc(slices.Clone(timeline), func(e journal.Entry) bool { return e.Type != journal.Reviewed })
	if len(verdicts) > 0 {
		doc.heading("VERDICTS")
	}
	for _, e := range slices.Backward(verdicts) {
		doc.add(joined(" · ", kindOf(&e), w.author(&e), faint.on(text.ShortCommit(e.Verdict.Commit)),
			faint.on(string(e.Verdict.Independence)), faint.f("%s ago", w.since(e.At)))...)
		if e.Text != "" {
			doc.wrap(line{gap(2)}, plain.on(e.Text))
		}
	}
}

func (v *issueView) writeTimeline(doc *document) {
	if len(v.detail.Timeline) > 0 {
		doc.heading("JOURNAL", faint.on("newest first"))
	}
	for _, e := range slices.Backward(v.detail.Timeline) {
		said := plain.on(e.Text)
		for _, item := range e.Handoff.Items() {
			said.text = strings.TrimSpace(said.text + "\n• " + item)
		}
		switch {
		case !e.Stands():
			said = faint.on("(withdrawn) " + said.text)
		case e.Suggested:
			said = faint.on("(suggested) " + said.text)
		}
		lead := slices.Concat(line{faint.f("%3s ", v.since(e.At))}, line{v.author(&e)}.fit(13), line{gap(1)}, line{kindOf(&e)}.fit(11))
		doc.wrap(lead, said)
	}
}
