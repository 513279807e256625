package tui

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/todo"
)

func (m *model) goToDiff(i todo.Issue) tea.Cmd {
	at := slices.IndexFunc(m.overview.Queue, func(q coord.QueuedIssue) bool { return q.ID == i.ID })
	if at < 0 {
		m.said = []span{faint.f("%s is %s, and not in the review queue.", i.ID, statusName(i.Status))}
		return nil
	}
	m.reviews.choose(at)
	return m.goTo(&m.reviews)
}

func (m *model) toggleSinceReview() tea.Cmd {
	if m.view() == &m.reviews && m.reviews.wasRejected() {
		m.reviews.sinceReview = !m.reviews.sinceReview
		m.reviews.forget()
	}
	return nil
}

// approve names the commit whose diff is on screen, so from any other view it
// only leads there.
func (m *model) approve(i todo.Issue) tea.Cmd {
	s := m.reviews.current()
	switch {
	case m.view() != &m.reviews:
		m.said = []span{plain.on("This is what you would approve. Press a again when you have read it.")}
		return m.goToDiff(i)
	case s == nil:
		m.said = []span{faint.on("Its diff is not on screen yet.")}
		return nil
	case s.noDiff != nil && s.Submission.Commit != "":
		return m.open(refusal("Its diff cannot be shown", s.noDiff))
	}
	what := fmt.Sprintf("Commit %s, %s.", text.ShortCommit(s.diff.Commit), text.Count(len(s.diff.Files), "file"))
	if s.diff.Commit == "" {
		what = "No commit was submitted."
	}
	return m.confirm("Approve "+string(i.ID)+"?", i.Title+"\n\n"+what+" This closes the issue as done.",
		action{"Approving " + string(i.ID), func(ctx context.Context) (string, error) {
			results, err := m.project.Reviews().Approve(ctx, coord.Verdict{Issues: only(i), Commit: s.diff.Commit})
			if err == nil && results[0].Issue.Landing == todo.AwaitsLanding {
				return "Approved " + string(i.ID) + "; L lands it", nil
			}
			return "Approved " + string(i.ID), err
		}})
}

func (m *model) reject(i todo.Issue) tea.Cmd {
	commit := i.Submission.Commit
	if s := m.reviews.current(); s != nil && m.view() == &m.reviews {
		commit = cmp.Or(s.diff.Commit, commit)
	}
	f := form{title: "Reject " + string(i.ID), intro: titleOf(&i), verb: "reject", saved: m.reviews.forget}
	return m.ask(f, newLongField("Reason", "", "what must change; its implementer is told"), func(reason string) action {
		return action{"Rejecting " + string(i.ID), func(ctx context.Context) (string, error) {
			_, err := m.project.Reviews().Reject(ctx, coord.Verdict{Issues: only(i), Reason: reason, Commit: commit})
			return "Rejected " + string(i.ID), err
		}}
	})
}

func (m *model) land(i todo.Issue) tea.Cmd {
	ways := []struct {
		name string
		coord.LandRequest
	}{
		{"Merge the approved commit", coord.LandRequest{}},
		{"Merge it, and remove the workspace", coord.LandRequest{Remove: true}},
		{"Squash it into one commit", coord.LandRequest{Squash: true}},
		{"Squash it, and remove the workspace", coord.LandRequest{Squash: true, Remove: true}},
	}
	d := &menu{title: fmt.Sprintf("Land %s %s on its base?", i.ID, text.ShortCommit(i.Submission.Commit)), pick: func(n int) tea.Cmd {
		return m.perform(action{"Landing " + string(i.ID), func(ctx context.Context) (string, error) {
			landing, err := m.project.Landings().Land(ctx, string(i.ID), ways[n].LandRequest)
			did := fmt.Sprintf("Landed %s: %s is at %s", i.ID, landing.Base, text.ShortCommit(landing.Tip))
			if w := landing.Workspace; w != nil && w.Kept != nil {
				did += "; its workspace is kept: " + w.Kept.Message
			}
			return did, err
		}}, nil)
	}}
	for _, way := range ways {
		d.options = append(d.options, line{plain.on(way.name)})
	}
	return m.open(d)
}
