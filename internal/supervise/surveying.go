package supervise

import (
	"context"
	"time"

	"github.com/tandem/tandem/internal/rules/schedule"
)

// survey reads the backlog, and takes note of what has become of the run's own issues.
func (s *supervisor) survey(ctx context.Context) error {
	s.outdated, s.surveyed = false, time.Now()
	scope := schedule.Scope{Filter: s.Filter, Taken: s.taken, Limit: s.Limits.PerIssue}
	// Some of the ready issues may be held, or be this run's own rework.
	scope.Ready = 2*s.Limits.Jobs + len(s.setbacks.holds) + len(s.jobs)
	items, err := s.books.Survey(ctx, scope)
	if err != nil {
		return err
	}
	s.noteWhatOthersFinished(items)
	s.items = items
	s.noteMerges(ctx)
	for _, item := range items {
		job := s.jobs[item.ID]
		if job == nil {
			s.setbacks.releaseIfChanged(item)
		} else if item.Mine {
			job.delivered = item.Delivered
			s.tellOfQuestion(item.ID, item.Question)
		}
	}
	return nil
}

// surveyOrWindDown keeps the run from acting on an old reading of the backlog, if there can be no new one.
func (s *supervisor) surveyOrWindDown(ctx context.Context) {
	err := s.survey(ctx)
	if err == nil {
		s.report.unreadable = false
		return
	}
	if !s.report.unreadable {
		s.note("cannot read the backlog: %s", err)
	}
	s.report.unreadable = true
	if !isOutOfReach(err) && s.winding == "" {
		s.winding = schedule.Failed
	}
}

func (s *supervisor) surveyEvery(watchingFiles bool) time.Duration {
	alert := !watchingFiles || s.report.unreadable
	for _, item := range s.items {
		anothersRun := item.Need == schedule.Busy && !item.Mine
		alert = alert || anothersRun || s.setbacks.of(item.ID, time.Now()).Cause != 0
	}
	if alert {
		return alertEvery
	}
	return idleEvery
}
