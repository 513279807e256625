package tui

import (
	"context"
	"slices"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/review"
	"github.com/tandem/tandem/todo"
)

// reviewView shows the queue of issues that wait for a verdict or to land, and the selected one's submission.
//
// A diff on screen is replaced only when the user asks, even if the agent submits again. An
// approval names the commit on screen, and that must be the commit that the user read.
type reviewView struct {
	*projectState
	cursor
	// loaded is the submission that was read last. See onScreen.
	loaded *submission
	// requested is the issue that was last asked for, and needsReload says to ask for it again.
	requested   todo.ID
	needsReload bool
	// sinceReview asks for only what changed since the last rejection.
	sinceReview bool

	// split is true on a wide screen, where summary and patch stand side by side.
	// On a narrow one, combined shows the one above the other.
	split                    bool
	summary, patch, combined pager
	// diffFocused says that the arrows scroll the diff, and not the queue.
	diffFocused bool
}

// submission is an issue and its diff. It is never changed once made, so background reads may share it.
type submission struct {
	coord.Detail
	diff coord.Diff
	// diffErr is why there is no diff.
	diffErr error
	// sinceReview says that the diff has only what changed since the last rejection.
	sinceReview bool
}

// hasDiff is false for a nil submission too.
func (s *submission) hasDiff() bool { return s != nil && s.diffErr == nil }

// readSubmission reads an issue afresh. It reads the diff too, unless onScreen, which may be nil, has one.
func readSubmission(
	ctx context.Context, p *coord.Project, req coord.DiffRequest, onScreen *submission,
) (*submission, error) {
	details, err := p.Issues().Show(ctx, req.Issue)
	if err != nil {
		return nil, err
	}
	if onScreen.hasDiff() {
		return &submission{Detail: details[0], diff: onScreen.diff, sinceReview: onScreen.sinceReview}, nil
	}
	diff, diffErr := p.Reviews().Diff(ctx, req)
	return &submission{Detail: details[0], diff: diff, diffErr: diffErr, sinceReview: req.SinceReview}, nil
}

// update finds the selected issue in the fresh queue. If it has left the queue, the view starts over on another.
func (v *reviewView) update(oldQueue []coord.QueuedIssue) {
	stillQueued := keepSelection(&v.cursor, oldQueue, v.overview.Queue, func(q *coord.QueuedIssue) todo.ID { return q.ID })
	if !stillQueued {
		v.dropSubmission()
		v.diffFocused = false
		v.sinceReview = false
	}
}

// dropSubmission takes the submission off the screen, so that it is read afresh, diff and all.
func (v *reviewView) dropSubmission() {
	v.loaded = nil
	v.needsReload = true
}

func (v *reviewView) isSelected(s *submission) bool {
	selected := v.selectedIssue()
	return selected != nil && selected.ID == s.ID
}

// show puts a submission that has just been read on screen.
func (v *reviewView) show(fresh *submission) {
	if !v.isSelected(fresh) {
		return // the user moved on while it was being read
	}
	old := v.onScreen()
	if old.hasDiff() && old.diff.Commit != fresh.diff.Commit {
		// Two reads were under way, and the agent submitted again between them. The first diff stays.
		return
	}
	v.loaded = fresh
	if !old.hasDiff() {
		// A new diff starts at the top.
		v.summary, v.patch, v.combined = pager{}, pager{}, pager{}
		v.patch.setContent(fresh.writeDiff)
	}
	v.summary.setContent(func(doc *document) { v.writeSummary(doc, fresh) })
	v.combined.setContent(func(doc *document) {
		v.writeSummary(doc, fresh)
		doc.add()
		doc.lines = append(doc.lines, v.patch.layOut(doc.width)...)
	})
}

// onScreen is the selected issue's submission, or nil while that is being read.
func (v *reviewView) onScreen() *submission {
	if v.loaded == nil || !v.isSelected(v.loaded) {
		return nil
	}
	return v.loaded
}

// hasNewerSubmission reports whether another commit was submitted after the one on screen.
func (v *reviewView) hasNewerSubmission() bool {
	s := v.onScreen()
	return s.hasDiff() && s.diff.Commit != s.Submission.Commit
}

// wasRejected reports whether the issue on screen has ever been rejected.
func (v *reviewView) wasRejected() bool {
	isRejection := func(verdict coord.VerdictRecord) bool { return verdict.Decision == review.Rejected }
	s := v.onScreen()
	return s != nil && slices.ContainsFunc(s.ReviewHistory, isRejection)
}

func (v *reviewView) selectedIssue() *todo.Issue {
	if len(v.overview.Queue) == 0 {
		return nil
	}
	return &v.overview.Queue[v.at].Issue
}

func (v *reviewView) selectAt(index int) {
	index = clamp(index, 0, len(v.overview.Queue)-1)
	if index == v.at {
		return
	}
	v.at = index
	v.sinceReview = false
	v.dropSubmission()
}

func (v *reviewView) moveInQueue(m motion) { v.selectAt(v.at + m.steps(1)) }

// move takes left and right to choose what up and down apply to. The paging keys always scroll the diff.
func (v *reviewView) move(m motion) {
	isOneRow := m == up || m == down
	switch {
	case m == left, m == right:
		v.diffFocused = m == right
	case isOneRow && !v.diffFocused:
		v.moveInQueue(m)
	case v.split:
		v.patch.move(m)
	default:
		v.combined.move(m)
	}
}

func (v *reviewView) draw(s *screen, a area) {
	if len(v.overview.Queue) == 0 {
		s.putCentred(a,
			line{plain.text("Nothing waits for review.")},
			line{faint.text("What an agent submits appears here, with its diff.")})
		return
	}
	v.split = a.width >= minWidthForSplit
	if !v.split {
		below := v.drawQueue(s, a)
		v.drawCaptioned(s, below, &v.combined)
		return
	}
	leftPart, rightPart := a.cutLeft(a.width * 2 / 5)
	below := v.drawQueue(s, leftPart)
	if v.onScreen() != nil {
		_, below = below.cutTop(1)
		v.summary.draw(s, below)
	}
	v.drawCaptioned(s, rightPart, &v.patch)
}

// drawQueue draws the queue in at most a fifth of the area, and returns what is left below it.
func (v *reviewView) drawQueue(s *screen, a area) (below area) {
	queue := v.overview.Queue
	list, below := a.cutTop(clamp(a.height/5, 1, len(queue)))
	s.onWheel(list, v.moveInQueue)
	from, to := v.visibleRange(len(queue), list.height)
	for i := from; i < to; i++ {
		var slot area
		slot, list = list.cutTop(1)
		s.putItem(slot, i == v.at, func() { v.selectAt(i) }, v.issueRow(&queue[i].Issue, false, slot.width-margin))
	}
	return below
}

// drawCaptioned draws the caption and, once the submission has been read, a pager under it.
func (v *reviewView) drawCaptioned(s *screen, a area, content *pager) {
	heading, rest := a.cutTop(1)
	s.put(heading, ruled(v.caption(), v.position(len(v.overview.Queue)), heading.width))
	if v.onScreen() != nil {
		content.draw(s, rest)
	}
}

// caption names the commit on screen.
func (v *reviewView) caption() line {
	s := v.onScreen()
	if s == nil {
		return line{faint.text("reading…")}
	}
	id := bold.text(string(s.ID))
	if v.diffFocused {
		id.style = bold.with(accent).with(reverse)
	}
	commit := yellow.text(text.ShortCommit(s.diff.Commit))
	switch {
	case v.hasNewerSubmission():
		newer := text.ShortCommit(s.Submission.Commit)
		return joined(" ", id, commit, red.textf("is outdated: R shows %s, submitted since", newer))
	case s.sinceReview:
		return joined(" ", id, commit, plain.text("since the last rejection"), faint.text(s.diff.Branch))
	default:
		return joined(" ", id, commit, faint.text(s.diff.Branch))
	}
}

// writeSummary writes what a reviewer should know before reading the code.
func (v *reviewView) writeSummary(doc *document, s *submission) {
	if whyNotApprove := v.overview.Queue[v.at].Refusal; whyNotApprove != "" {
		doc.wrap(nil, yellow.text(whyNotApprove))
	}
	if s.Handoff != nil {
		v.writeHandoff(doc, s.Handoff)
	} else {
		doc.heading("HANDOFF")
		doc.add(faint.text("None was left."))
	}
	v.writeVerdicts(doc, s.Timeline)
	s.writeFiles(doc)
	writeRequirements(doc, &s.Issue)
}
