package tui

import (
	"context"
	"slices"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/review"
	"github.com/tandem/tandem/todo"
)

// reviewView is the queue of what waits for a verdict or to land, and the selected
// submission. Once shown, a diff is never swapped for another unasked: an approval
// names the commit on screen, and that must be the one that was read.
type reviewView struct {
	*world
	cursor
	loaded *submission
	// asked is the issue last asked for, and outdated says to ask again.
	asked       todo.ID
	outdated    bool
	sinceReview bool

	// On a wide screen the account of the work is beside the diff, and else above it.
	whole, account, patch pager
	split                 bool
	// reading says that the arrows scroll the diff, and not the queue.
	reading bool
}

// submission is an issue and its code. It is not changed once made.
type submission struct {
	coord.Detail
	diff coord.Diff
	// noDiff is why there is no code to show.
	noDiff      error
	sinceReview bool
}

// loadSubmission keeps the diff of what is already known, which may be nil.
func loadSubmission(ctx context.Context, p *coord.Project, req coord.DiffRequest, known *submission) (*submission, error) {
	details, err := p.Issues().Show(ctx, req.Issue)
	if err != nil {
		return nil, err
	}
	s := &submission{Detail: details[0], sinceReview: req.SinceReview}
	if known != nil && known.noDiff == nil {
		s.diff, s.sinceReview = known.diff, known.sinceReview
	} else {
		s.diff, s.noDiff = p.Reviews().Diff(ctx, req)
	}
	return s, nil
}

func (v *reviewView) update(old []coord.QueuedIssue) {
	if !follow(&v.cursor, old, v.overview.Queue, func(q *coord.QueuedIssue) todo.ID { return q.ID }) {
		v.forget()
		v.reading, v.sinceReview = false, false
	}
}

// forget drops what is on screen, for it to be read afresh.
func (v *reviewView) forget() { v.loaded, v.outdated = nil, true }

func (v *reviewView) show(s *submission) {
	if v.subject() == nil || v.subject().ID != s.ID {
		return
	}
	was := v.current()
	if was != nil && was.diff.Commit != s.diff.Commit && was.noDiff == nil {
		return // two reads crossed, with a new submission between them
	}
	if v.loaded = s; was == nil || was.noDiff != nil {
		v.whole, v.account, v.patch = pager{}, pager{}, pager{}
		v.patch.set(s.writeDiff)
	}
	v.account.set(func(doc *document) { v.writeAccount(doc, s) })
	v.whole.set(func(doc *document) {
		v.writeAccount(doc, s)
		doc.add()
		doc.lines = append(doc.lines, v.patch.layOut(doc.width)...)
	})
}

// current is the submission on screen, or nil while it is being read.
func (v *reviewView) current() *submission {
	if v.loaded == nil || v.subject() == nil || v.loaded.ID != v.subject().ID {
		return nil
	}
	return v.loaded
}

// superseded reports whether another commit was submitted since this one was shown.
func (v *reviewView) superseded() bool {
	s := v.current()
	return s != nil && s.noDiff == nil && s.diff.Commit != s.Submission.Commit
}

func (v *reviewView) wasRejected() bool {
	s := v.current()
	return s != nil && slices.ContainsFunc(s.ReviewHistory, func(r coord.VerdictRecord) bool { return r.Decision == review.Rejected })
}

func (v *reviewView) subject() *todo.Issue {
	if len(v.overview.Queue) == 0 {
		return nil
	}
	return &v.overview.Queue[v.at].Issue
}

func (v *reviewView) choose(at int) {
	if at = clamp(at, 0, len(v.overview.Queue)-1); at != v.at {
		v.at, v.sinceReview = at, false
		v.forget()
	}
}

func (v *reviewView) move(m motion) {
	switch {
	case m == left, m == right:
		v.reading = m == right
	case !v.reading && (m == up || m == down):
		v.choose(v.at + m.steps(1))
	case v.split:
		v.patch.move(m)
	default:
		v.whole.move(m)
	}
}

func (v *reviewView) draw(c *canvas, a area) {
	queue := v.overview.Queue
	if len(queue) == 0 {
		c.notice(a, line{plain.on("Nothing waits for review.")}, line{faint.on("What an agent submits appears here, with its diff.")})
		return
	}
	const roomForTwo = 140
	var code area
	if v.split = a.width >= roomForTwo; v.split {
		a, code = a.cutLeft(a.width * 2 / 5)
	}
	list, a := a.cutTop(min(len(queue), max(1, a.height/5)))
	c.onWheel(list, func(m motion) { v.choose(v.at + m.steps(1)) })
	for i, to := v.window(len(queue), list.height); i < to; i++ {
		var slot area
		slot, list = list.cutTop(1)
		c.item(slot, i == v.at, func() { v.choose(i) }, v.row(&queue[i].Issue, false, slot.width-margin))
	}
	if v.split {
		_, a = a.cutTop(1)
	} else {
		code = a
	}
	s := v.current()
	if s != nil && v.split {
		v.account.draw(c, a)
	}
	head, code := code.cutTop(1)
	c.put(head, rule(v.caption(s), v.position(len(queue)), head.width))
	switch {
	case s == nil:
	case v.split:
		v.patch.draw(c, code)
	default:
		v.whole.draw(c, code)
	}
}

// caption names the commit on screen.
func (v *reviewView) caption(s *submission) line {
	if s == nil {
		return line{faint.on("reading…")}
	}
	name := bold.on(string(s.ID))
	if v.reading {
		name.ink = bold.and(accent).and(reverse)
	}
	switch commit := yellow.on(text.ShortCommit(s.diff.Commit)); {
	case v.superseded():
		return joined(" ", name, commit, red.f("is outdated: R shows %s, submitted since", text.ShortCommit(s.Submission.Commit)))
	case s.sinceReview:
		return joined(" ", name, commit, plain.on("since the last rejection"), faint.on(s.diff.Branch))
	default:
		return joined(" ", name, commit, faint.on(s.diff.Branch))
	}
}

// writeAccount is what a reviewer should know before reading the code.
func (v *reviewView) writeAccount(doc *document, s *submission) {
	if refusal := v.overview.Queue[v.at].Refusal; refusal != "" {
		doc.wrap(nil, yellow.on(refusal))
	}
	if v.writeHandoff(doc, s.Handoff); s.Handoff == nil {
		doc.heading("HANDOFF")
		doc.add(faint.on("None was left."))
	}
	v.writeVerdicts(doc, s.Timeline)
	s.writeFiles(doc)
	writeBrief(doc, &s.Issue)
}
