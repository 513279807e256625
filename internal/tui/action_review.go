package tui

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/todo"
)

func (m *model) submit(issue todo.Issue) {
	id := string(issue.ID)
	consequence := "Nobody else holds it, so you count as its implementer and cannot approve it."
	if issue.HeldByOther(m.mySession()) {
		consequence = fmt.Sprintf("What %s has committed goes up for review on its behalf, so you may still approve it.",
			m.sessionName(issue.Claim.Session))
	}
	submit := action{"Submitting " + id, func(ctx context.Context) (string, error) {
		_, err := m.project.Reviews().Submit(ctx, coord.Submit{Move: coord.Move{Issues: idList(issue)}, OnBehalf: true})
		return "Submitted " + id, err
	}}
	m.confirm("Submit "+id+" for review?", issue.Title+"\n\n"+consequence, submit)
}

// showDiff goes to the issue in the review view.
func (m *model) showDiff(issue todo.Issue) {
	at := slices.IndexFunc(m.overview.Queue, func(q coord.QueuedIssue) bool { return q.ID == issue.ID })
	if at < 0 {
		m.say(faint.textf("%s is %s, and not in the review queue.", issue.ID, asWords(issue.Status)))
		return
	}
	m.reviews.selectAt(at)
	m.showTab(&m.reviews)
}

// showsRejectedWork reports whether the screen has the diff of an issue that was rejected before.
func (m *model) showsRejectedWork() bool { return m.isShowing(&m.reviews) && m.reviews.wasRejected() }

// toggleSinceReview switches between the whole diff and what changed since the last rejection.
func (m *model) toggleSinceReview() {
	if m.showsRejectedWork() {
		m.reviews.sinceReview = !m.reviews.sinceReview
		m.reviews.dropSubmission()
	}
}

// approve approves the commit whose diff is on screen. From any other view it only goes to that diff.
func (m *model) approve(issue todo.Issue) {
	s := m.reviews.onScreen()
	switch {
	case !m.isShowing(&m.reviews):
		m.say(plain.text("This is what you would approve. Press a again when you have read it."))
		m.showDiff(issue)
	case s == nil:
		m.say(faint.text("Its diff is not on screen yet."))
	case s.diffErr != nil && s.Submission.Commit != "":
		m.openDialog(newErrorDialog("Its diff cannot be shown", s.diffErr))
	default:
		m.confirmApproval(issue, s)
	}
}

func (m *model) confirmApproval(issue todo.Issue, s *submission) {
	id, diff := string(issue.ID), s.diff
	what := "No commit was submitted."
	if diff.Commit != "" {
		what = fmt.Sprintf("Commit %s, %s.", text.ShortCommit(diff.Commit), text.Count(len(diff.Files), "file"))
	}
	explanation := []string{issue.Title, "", what + " This closes the issue as done."}
	for _, warning := range s.assessment.Warnings() {
		explanation = append(explanation, "! It "+warning)
	}
	question := newQuestion("Approve "+id+"?", strings.Join(explanation, "\n"), func() tea.Cmd {
		return m.perform(m.approveAction(id, diff.Commit, ""), nil)
	})
	question.withNote = func() {
		note := newLongField("Note", "", "its implementer is told")
		f := &form{title: "Approve " + id, intro: titleSpan(&issue), verb: "approve", fields: []field{note}}
		f.action = func() action { return m.approveAction(id, diff.Commit, note.value()) }
		m.openDialog(f)
	}
	m.openDialog(question)
}

func (m *model) approveAction(id, commit, note string) action {
	return action{"Approving " + id, func(ctx context.Context) (string, error) {
		results, err := m.project.Reviews().Approve(ctx, coord.Verdict{Issues: []string{id}, Reason: note, Commit: commit})
		if err != nil {
			return "", err
		}
		if results[0].Issue.Landing == todo.AwaitsLanding {
			return "Approved " + id + "; L lands it", nil
		}
		return "Approved " + id, nil
	}}
}

// reject asks for a reason, and rejects the commit on screen or, from another view, the one last submitted.
func (m *model) reject(issue todo.Issue) {
	id := string(issue.ID)
	commit := issue.Submission.Commit
	s := m.reviews.onScreen()
	if s != nil && m.isShowing(&m.reviews) {
		commit = cmp.Or(s.diff.Commit, commit)
	}
	reason := newLongField("Reason", "", "what must change; its implementer is told")
	f := &form{title: "Reject " + id, intro: titleSpan(&issue), verb: "reject", fields: []field{reason}}
	if m.showsDiff() && len(s.points()) > 0 {
		f.intro.text += "\nIt goes back with " + text.Count(len(s.points()), "point") + " on lines."
	}
	f.action = func() action {
		verdict := coord.Verdict{Issues: idList(issue), Reason: reason.value(), Commit: commit}
		return action{"Rejecting " + id, func(ctx context.Context) (string, error) {
			_, err := m.project.Reviews().Reject(ctx, verdict)
			return "Rejected " + id, err
		}}
	}
	f.onSaved = m.reviews.dropSubmission
	m.openDialog(f)
}

func (m *model) land(issue todo.Issue) {
	ways := []struct {
		name    string
		request coord.LandRequest
	}{
		{"Merge the approved commit", coord.LandRequest{}},
		{"Merge it, and remove the workspace", coord.LandRequest{Remove: true}},
		{"Squash it into one commit", coord.LandRequest{Squash: true}},
		{"Squash it, and remove the workspace", coord.LandRequest{Squash: true, Remove: true}},
	}
	choices := &menu{title: fmt.Sprintf("Land %s %s on its base?", issue.ID, text.ShortCommit(issue.Submission.Commit))}
	for _, way := range ways {
		choices.options = append(choices.options, line{plain.text(way.name)})
	}
	choices.pick = func(n int) tea.Cmd { return m.perform(m.landAction(string(issue.ID), ways[n].request), nil) }
	m.openDialog(choices)
}

func (m *model) landAction(id string, request coord.LandRequest) action {
	return action{"Landing " + id, func(ctx context.Context) (string, error) {
		landing, err := m.project.Landings().Land(ctx, id, request)
		if err != nil {
			return "", err
		}
		if !landing.Landed {
			return fmt.Sprintf("%s waits for its pull request %s", id, landing.PullRequest), nil
		}
		outcome := fmt.Sprintf("Landed %s: %s is at %s", id, landing.Base, text.ShortCommit(landing.Tip))
		if landing.Workspace != nil && landing.Workspace.Kept != nil {
			outcome += "; its workspace is kept: " + landing.Workspace.Kept.Message
		}
		return outcome, nil
	}}
}
