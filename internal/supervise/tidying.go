package supervise

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/tandem/tandem/internal/rules/schedule"
	"github.com/tandem/tandem/todo"
)

// tidying removes, in the background, the workspaces of issues that were finished by anything but the run's own
// landing. Under --watch they would otherwise pile up.
type tidying struct {
	due     bool
	busy    atomic.Bool
	running sync.WaitGroup
}

// noteWhatOthersFinished compares a new reading of the backlog with the last.
func (s *supervisor) noteWhatOthersFinished(items []schedule.Item) {
	left := map[todo.ID]bool{}
	for _, item := range items {
		left[item.ID] = true
	}
	for _, was := range s.items {
		if !s.taken[was.ID] || left[was.ID] {
			continue
		}
		ourLanding := s.landing != nil && slices.Contains(s.landing.ids, was.ID)
		if !ourLanding && !slices.Contains(s.report.landed, was.ID) {
			s.tidying.due = true
		}
	}
}

func (s *supervisor) tidyIfDue(ctx context.Context) {
	if !s.tidying.due || !s.tidying.busy.CompareAndSwap(false, true) {
		return
	}
	s.tidying.due = false
	s.tidying.running.Go(func() {
		defer s.tidying.busy.Store(false)
		ctx, endScripts := s.group.Adopt(ctx)
		defer endScripts()
		_ = s.books.Tidy(ctx) // It is done again when the run ends, which reports a failure.
	})
}
