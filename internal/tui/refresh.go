package tui

import (
	"context"

	tea "charm.land/bubbletea/v2"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/session"
)

// feeds are all that the monitor reads.
type feeds struct{ overview, activity, issue, submission, stats, survey feed }

// failure is why what is on screen may be out of date.
func (f *feeds) failure() error {
	for _, each := range []*feed{&f.overview, &f.activity, &f.survey, &f.submission} {
		if each.err != nil {
			return each.err
		}
	}
	return nil
}

// watch refreshes whenever any process writes to the store.
func (m *model) watch() tea.Cmd {
	return background(m, m.project.Changes, func(changes <-chan struct{}, err error) tea.Cmd {
		if err != nil {
			m.notes.add("looking every " + m.interval.String() + " instead of at once: " + err.Error())
			return m.refresh()
		}
		var next tea.Cmd
		next = func() tea.Msg {
			if _, open := <-changes; !open {
				return nil
			}
			return then(func() tea.Cmd { return tea.Batch(m.refresh(), next) })
		}
		return tea.Batch(m.refresh(), next)
	})
}

// tick looks at what no file event tells of. With no other session alive, nobody
// is changing the worktrees, and git is left alone.
func (m *model) tick() tea.Cmd {
	return after(m.interval, func() tea.Cmd {
		for _, s := range m.overview.Sessions {
			if !s.Stale && !s.Current {
				return tea.Batch(m.refresh(), m.tick())
			}
		}
		return tea.Batch(m.readOverview(), m.tick())
	})
}

func (m *model) refresh() tea.Cmd {
	return tea.Batch(m.readOverview(), m.readSurvey(), m.readVisible())
}

// refreshNow is for the user, who does not wait for any feed to rest.
func (m *model) refreshNow() tea.Cmd {
	m.feeds.survey.hurry()
	m.feeds.stats.hurry()
	m.feeds.activity.hurry()
	return m.refresh()
}

func (m *model) readSurvey() tea.Cmd {
	return fetch(m, &m.feeds.survey, m.project.Monitor().Survey, func(s coord.Survey) tea.Cmd {
		m.survey = newSurvey(s)
		m.agents.update()
		return nil
	})
}

func (m *model) readOverview() tea.Cmd {
	request := m.request
	return fetch(m, &m.feeds.overview,
		func(ctx context.Context) (coord.Overview, error) { return m.project.Monitor().Overview(ctx, request) },
		func(overview coord.Overview) tea.Cmd {
			m.show(overview)
			return m.readSubmission()
		})
}

func (m *model) show(overview coord.Overview) {
	queue := m.overview.Queue
	m.overview, m.sessions = overview, map[session.ID]coord.SessionInfo{}
	for _, s := range overview.Sessions {
		m.sessions[s.ID] = s
	}
	m.board.update(overview.Lanes)
	m.reviews.update(queue)
	m.agents.update()
}

// readVisible reads what only some views need, if one of those is showing.
func (m *model) readVisible() tea.Cmd {
	switch v := m.view().(type) {
	case *issueView:
		id := string(v.detail.ID)
		return fetch(m, &m.feeds.issue,
			func(ctx context.Context) ([]coord.Detail, error) { return m.project.Issues().Show(ctx, id) },
			func(details []coord.Detail) tea.Cmd {
				v.update(details[0])
				return nil
			})
	case *statsView:
		return fetch(m, &m.feeds.stats, m.project.Issues().Stats, func(stats coord.Stats) tea.Cmd {
			v.update(stats)
			return nil
		})
	case *reviewView:
		m.reviews.outdated = true
		return m.readSubmission()
	case *activityView:
		return m.readActivity()
	case *boardView:
		if m.roomForPanels() {
			return m.readActivity()
		}
	}
	return nil
}

func (m *model) readActivity() tea.Cmd {
	filter := m.request.Filter
	return fetch(m, &m.feeds.activity,
		func(ctx context.Context) ([]coord.ActivityEntry, error) {
			return m.project.Monitor().Activity(ctx, filter, activityLimit)
		},
		func(happenings []coord.ActivityEntry) tea.Cmd {
			m.activity.update(happenings)
			return nil
		})
}

// readSubmission reads what is selected for review, unless it is on screen already.
func (m *model) readSubmission() tea.Cmd {
	v := &m.reviews
	if m.view() != v || v.subject() == nil || v.subject().ID == v.asked && !v.outdated {
		return nil
	}
	v.asked, v.outdated = v.subject().ID, false
	request, known := coord.DiffRequest{Issue: string(v.asked), SinceReview: v.sinceReview}, v.current()
	return fetch(m, &m.feeds.submission,
		func(ctx context.Context) (*submission, error) { return loadSubmission(ctx, m.project, request, known) },
		func(s *submission) tea.Cmd {
			v.show(s)
			return nil
		})
}
