package tui

import (
	"context"
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// loaders has a loader for each thing that the monitor reads.
type loaders struct {
	overview, survey, epics, slots                                  loader
	activity, digest, issue, output, submission, assessments, stats loader
}

// failure is why the tabs may be out of date, or nil.
func (l *loaders) failure() error {
	for _, each := range []*loader{&l.overview, &l.activity, &l.survey, &l.slots, &l.epics, &l.submission} {
		if each.err != nil {
			return each.err
		}
	}
	return nil
}

// watchStore refreshes now, and again whenever any process writes to the store.
func (m *model) watchStore() tea.Cmd {
	return inBackground(m, m.project.Changes, func(changes <-chan struct{}, err error) tea.Cmd {
		if err != nil {
			m.notices.add("looking every " + m.interval.String() + " instead of at once: " + err.Error())
			return m.refresh()
		}
		return m.refreshOnEach(changes)
	})
}

// refreshOnEach refreshes, waits for a change and starts over, until the channel is closed.
func (m *model) refreshOnEach(changes <-chan struct{}) tea.Cmd {
	awaitChange := func() tea.Msg {
		if _, open := <-changes; !open {
			return nil
		}
		return callback(func() tea.Cmd { return m.refreshOnEach(changes) })
	}
	return tea.Batch(m.refresh(), awaitChange)
}

// poll reads, at every interval, what can change without a write to the store.
func (m *model) poll() tea.Cmd {
	isAnotherLiveSession := func(s coord.SessionInfo) bool { return !s.Stale && !s.Current }
	return after(m.interval, func() tea.Cmd {
		if slices.ContainsFunc(m.overview.Sessions, isAnotherLiveSession) {
			return tea.Batch(m.refresh(), m.poll())
		}
		// No agent is changing the worktrees, so there is no need to look at them. A person may still have moved a base.
		m.reviews.needsReload = true
		return tea.Batch(m.loadOverview(), m.loadSlots(), m.poll())
	})
}

func (m *model) refresh() tea.Cmd {
	return tea.Batch(m.loadOverview(), m.loadSlots(), m.loadSurvey(), m.loadCurrentView())
}

// refreshNow refreshes without the loaders' pauses, because the user is waiting.
func (m *model) refreshNow() tea.Cmd {
	m.loaders.survey.endPause()
	m.loaders.stats.endPause()
	m.loaders.activity.endPause()
	m.loaders.digest.endPause()
	m.loaders.epics.endPause()
	return m.refresh()
}

func (m *model) loadSurvey() tea.Cmd {
	return load(m, &m.loaders.survey, m.reader().Monitor().Survey, func(found coord.Survey) tea.Cmd {
		m.setSurvey(found)
		return nil
	})
}

func (m *model) setSurvey(found coord.Survey) {
	m.survey = newSurvey(found)
	m.agents.update()
}

func (m *model) loadOverview() tea.Cmd {
	request, monitor := m.request, m.reader().Monitor()
	read := func(ctx context.Context) (coord.Overview, error) { return monitor.Overview(ctx, request) }
	return load(m, &m.loaders.overview, read, func(overview coord.Overview) tea.Cmd {
		m.setOverview(overview)
		return tea.Batch(m.loadSubmission(), m.loadEpics())
	})
}

// loadEpics is apart from the overview, since an epic's progress takes a look at all that was ever below it.
func (m *model) loadEpics() tea.Cmd {
	if !m.board.hasEpic() {
		return nil
	}
	project := m.reader()
	read := func(ctx context.Context) (map[todo.ID]coord.Progress, error) { return readEpics(ctx, project) }
	return load(m, &m.loaders.epics, read, func(epics map[todo.ID]coord.Progress) tea.Cmd {
		m.epics = epics
		return nil
	})
}

func readEpics(ctx context.Context, p *coord.Project) (map[todo.ID]coord.Progress, error) {
	epics, err := p.Issues().Epics(ctx, false)
	progress := map[todo.ID]coord.Progress{}
	for _, epic := range epics {
		progress[epic.ID] = epic.Progress
	}
	return progress, err
}

func (m *model) setOverview(overview coord.Overview) {
	oldQueue := m.overview.Queue
	m.overview = overview
	m.sessions = map[session.ID]coord.SessionInfo{}
	for _, s := range overview.Sessions {
		m.sessions[s.ID] = s
	}
	m.board.update(overview.Lanes)
	m.reviews.update(oldQueue)
	m.agents.update()
}

// loadNewView reads the content of a view that has just come to the front.
func (m *model) loadNewView() tea.Cmd {
	m.loaders.stats.endPause()
	// An error from an earlier page is not about this one.
	m.loaders.issue.err = nil
	m.loaders.stats.err = nil
	m.loaders.output.err = nil
	if m.isShowing(&m.agents) {
		return m.refreshNow()
	}
	if m.showsRuns() {
		return tea.Batch(m.loadSlots(), m.loadCurrentView())
	}
	return m.loadCurrentView()
}

// loadCurrentView reads what the current view needs besides the overview and the survey.
func (m *model) loadCurrentView() tea.Cmd {
	switch v := m.currentView().(type) {
	case *issueView:
		return m.loadIssue(v)
	case *outputView:
		return m.loadOutput(v)
	case *digestView:
		return m.loadDigest()
	case *statsView:
		return m.loadStats(v)
	case *reviewView:
		v.needsReload = true
		return m.loadSubmission()
	case *activityView:
		return m.loadActivity()
	case *boardView:
		if m.hasRoomForPanels() {
			return m.loadActivity()
		}
	}
	return nil
}

func (m *model) loadIssue(v *issueView) tea.Cmd {
	id, issues := string(v.detail.ID), m.reader().Issues()
	read := func(ctx context.Context) ([]coord.Detail, error) { return issues.Show(ctx, id) }
	return load(m, &m.loaders.issue, read, func(details []coord.Detail) tea.Cmd {
		v.update(details[0])
		return nil
	})
}

func (m *model) loadStats(v *statsView) tea.Cmd {
	project := m.reader()
	read := func(ctx context.Context) (statistics, error) { return readStatistics(ctx, project) }
	return load(m, &m.loaders.stats, read, func(stats statistics) tea.Cmd {
		v.update(stats)
		return nil
	})
}

func (m *model) loadActivity() tea.Cmd {
	filter, monitor := m.request.Filter, m.reader().Monitor()
	read := func(ctx context.Context) ([]coord.ActivityEntry, error) {
		return monitor.Activity(ctx, filter, activityLimit)
	}
	return load(m, &m.loaders.activity, read, func(entries []coord.ActivityEntry) tea.Cmd {
		m.activity.update(entries)
		return nil
	})
}

// loadSubmission reads the submission that is selected in the review view, unless it has been asked for already.
func (m *model) loadSubmission() tea.Cmd {
	v := &m.reviews
	selected := v.selectedIssue()
	if !m.isShowing(v) || selected == nil {
		return nil
	}
	if selected.ID == v.requested && !v.needsReload {
		return nil
	}
	v.requested = selected.ID
	v.needsReload = false

	request := coord.DiffRequest{Issue: string(selected.ID), SinceReview: v.sinceReview}
	onScreen, drops, project := v.onScreen(), v.drops, m.reader()
	read := func(ctx context.Context) (*submission, error) {
		return readSubmission(ctx, project, request, onScreen)
	}
	return load(m, &m.loaders.submission, read, func(s *submission) tea.Cmd {
		if v.drops != drops {
			// While this was read the user asked for another diff, as by R or v. The old one must not show.
			return m.loadSubmission()
		}
		v.show(s)
		return m.loadAssessments()
	})
}

// loadAssessments reads what the rows of the review queue say of their submissions.
func (m *model) loadAssessments() tea.Cmd {
	ids, project := m.reviews.nearSelection(), m.reader()
	read := func(ctx context.Context) (map[todo.ID]*coord.Assessment, error) {
		return readAssessments(ctx, project, ids), nil
	}
	return load(m, &m.loaders.assessments, read, func(found map[todo.ID]*coord.Assessment) tea.Cmd {
		m.reviews.assessments = found
		return nil
	})
}

// readAssessments leaves out an issue that cannot be read, as when it has just been deleted.
func readAssessments(ctx context.Context, p *coord.Project, ids []todo.ID) map[todo.ID]*coord.Assessment {
	found := map[todo.ID]*coord.Assessment{}
	for _, id := range ids {
		if assessment, err := p.Reviews().Assess(ctx, string(id)); err == nil {
			found[id] = &assessment
		}
	}
	return found
}
