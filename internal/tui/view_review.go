package tui

import (
	"context"
	"reflect"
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
	// drops counts the calls of dropSubmission, so that a read which began before one can be told.
	drops int
	// sinceReview asks for only what changed since the last rejection.
	sinceReview bool

	// assessments has those of the queue's rows that have been read.
	assessments map[todo.ID]*coord.Assessment

	// split is true on a wide screen, where summary and patch stand side by side. On a
	// narrow one, patch has the gist of the summary above the code, and the rest below it.
	split   bool
	summary pager
	patch   patchView
	// diffFocused says that the arrows move in the diff, and not in the queue.
	diffFocused bool
}

// submission is an issue and its diff. It is never changed once made, so background reads may share it.
type submission struct {
	coord.Detail
	assessment coord.Assessment
	diff       coord.Diff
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
	s := &submission{Detail: details[0], sinceReview: req.SinceReview}
	if onScreen.hasDiff() {
		s.diff, s.sinceReview = onScreen.diff, onScreen.sinceReview
	} else {
		s.diff, s.diffErr = p.Reviews().Diff(ctx, req)
	}
	s.assessment, err = p.Reviews().Assess(ctx, req.Issue)
	return s, err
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
	v.drops++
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
		v.summary, v.patch = pager{}, patchView{}
	}
	v.summary.setContent(func(doc *document) {
		v.writeAlerts(doc, fresh)
		v.writeDetails(doc, fresh)
	})
	// A long patch is slow to lay out, and most reads change nothing that is shown with it.
	unchanged := old.hasDiff() && old.Entries == fresh.Entries && old.UpdatedAt.Equal(fresh.UpdatedAt) &&
		reflect.DeepEqual(old.assessment, fresh.assessment)
	if !unchanged {
		v.patch.setContent(v.writePatch)
	}
}

func (v *reviewView) writePatch(doc *document) []patchRow {
	s := v.loaded
	if v.split {
		return s.writeDiff(doc)
	}
	v.writeAlerts(doc, s)
	v.writeGist(doc, s)
	rows := s.writeDiff(doc)
	v.writeDetails(doc, s)
	return append(rows, make([]patchRow, len(doc.lines)-len(rows))...)
}

// nextFile goes to the next file's heading or, for a step of -1, to the one before.
func (v *reviewView) nextFile(step int) {
	v.focusDiff()
	v.patch.nextFile(step)
}

// focusDiff gives the arrows to the diff, with the cursor on a line of code if one is in view.
func (v *reviewView) focusDiff() {
	if v.diffFocused {
		return
	}
	v.diffFocused = true
	patch := &v.patch
	inView := patch.rows[min(patch.at, len(patch.rows)):clamp(patch.top+patch.height, patch.at, len(patch.rows))]
	patch.at += max(0, slices.IndexFunc(inView, func(row patchRow) bool { return row.line > 0 }))
}

// nearSelection lists the queued issues whose rows may be on screen.
func (v *reviewView) nearSelection() []todo.ID {
	reach := max(v.room, 12)
	var ids []todo.ID
	for _, queued := range v.overview.Queue[max(0, v.at-reach):min(len(v.overview.Queue), v.at+reach)] {
		ids = append(ids, queued.ID)
	}
	return ids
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
	case m == left:
		v.diffFocused = false
	case m == right:
		v.focusDiff()
	case isOneRow && !v.diffFocused:
		v.moveInQueue(m)
	default:
		v.patch.move(m)
	}
}

func (v *reviewView) draw(s *screen, a area) {
	if len(v.overview.Queue) == 0 {
		s.putCentred(a,
			line{plain.text("Nothing waits for review.")},
			line{faint.text("What an agent submits appears here, with its diff.")})
		return
	}
	if split := a.width >= minWidthForSplit; split != v.split {
		v.split = split
		v.patch.setContent(v.writePatch)
	}
	if !v.split {
		below := v.drawQueue(s, a)
		v.drawCaptioned(s, below)
		return
	}
	leftPart, rightPart := a.cutLeft(a.width * 2 / 5)
	below := v.drawQueue(s, leftPart)
	if v.onScreen() != nil {
		_, below = below.cutTop(1)
		v.summary.draw(s, below)
	}
	v.drawCaptioned(s, rightPart)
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
		row := v.queueRow(&queue[i].Issue, v.assessmentOf(queue[i].ID), slot.width-margin)
		s.putItem(slot, i == v.at, func() { v.selectAt(i) }, row)
	}
	return below
}

// assessmentOf is what the queue's row says of an issue, or nil. The rows are read apart from the submission on
// screen, so that one's row takes it from the submission: an approval must warn of all that the row shows.
func (v *reviewView) assessmentOf(id todo.ID) *coord.Assessment {
	if s := v.onScreen(); s != nil && s.ID == id {
		return &s.assessment
	}
	return v.assessments[id]
}

// drawCaptioned draws the caption and, once the submission has been read, the patch under it.
func (v *reviewView) drawCaptioned(s *screen, a area) {
	heading, rest := a.cutTop(1)
	s.put(heading, ruled(v.caption(), v.position(len(v.overview.Queue)), heading.width))
	if v.onScreen() != nil {
		v.patch.draw(s, rest, v.diffFocused, func() { v.diffFocused = true })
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
