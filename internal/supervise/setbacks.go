package supervise

import (
	"time"

	"github.com/tandem/tandem/internal/rules/pullrequest"
	"github.com/tandem/tandem/internal/rules/schedule"
	"github.com/tandem/tandem/todo"
)

const (
	// quickTries is how often a step that fails with an error is tried, quickRetry apart, before it is given up.
	quickTries = 3
	quickRetry = time.Second
	// slowRetry is how often a run that is still going tries again what was given up.
	slowRetry = time.Minute
)

// setbacks remembers the steps that did not move their issue on, so that the run does not spin on them.
// None of it is stored: a new run tries each once more.
type setbacks struct {
	holds map[todo.ID]hold
	// errors counts each issue's errors since a step on it last worked, and told is what was last said of it.
	errors map[todo.ID]int
	told   map[todo.ID]string
	// asked counts the times that each issue's pull request was found to be still open.
	asked map[todo.ID]int
}

type hold struct {
	schedule.Hold
	// version is the item's when the step began. The hold ends with it, or at until if that is set.
	version string
	until   time.Time
}

func newSetbacks() setbacks {
	return setbacks{
		holds: map[todo.ID]hold{}, errors: map[todo.ID]int{}, told: map[todo.ID]string{}, asked: map[todo.ID]int{},
	}
}

// of returns the hold on an issue, or the zero Hold.
func (s setbacks) of(id todo.ID, now time.Time) schedule.Hold {
	h := s.holds[id]
	if !h.until.IsZero() && !now.Before(h.until) {
		return schedule.Hold{}
	}
	return h.Hold
}

// pause holds an issue for a moment.
func (s setbacks) pause(item schedule.Item, now time.Time) {
	s.holds[item.ID] = hold{schedule.Hold{Cause: schedule.Retrying}, item.Version, now.Add(quickRetry)}
}

// fail counts an error. It reports whether the step is now given up, for a reason that has not been told.
func (s setbacks) fail(item schedule.Item, why string, now time.Time) (isNews bool) {
	s.errors[item.ID]++
	if s.errors[item.ID] < quickTries {
		s.pause(item, now)
		return false
	}
	return s.holdFor(item, schedule.Stuck, why, now)
}

// holdFor holds an issue until its version changes, and reports whether the reason is a new one.
func (s setbacks) holdFor(item schedule.Item, cause schedule.Cause, why string, now time.Time) (isNews bool) {
	h := hold{Hold: schedule.Hold{Cause: cause, Why: why}, version: item.Version}
	// A check that fails on the base would only fail again, and may take many minutes to.
	if cause != schedule.OnRedBase {
		h.until = now.Add(slowRetry)
	}
	s.holds[item.ID] = h
	isNews = s.told[item.ID] != why
	s.told[item.ID] = why
	return isNews
}

// awaitPullRequest holds an issue until it is polite to ask the forge again, and reports whether the reason is new.
func (s setbacks) awaitPullRequest(item schedule.Item, why string, now time.Time) (isNews bool) {
	isNews = s.holdFor(item, schedule.OnOthers, why, now)
	s.asked[item.ID]++
	h := s.holds[item.ID]
	h.until = now.Add(pullrequest.Pause(s.asked[item.ID]))
	s.holds[item.ID] = h
	return isNews
}

func (s setbacks) releaseIfChanged(item schedule.Item) {
	if s.holds[item.ID].version != item.Version {
		delete(s.holds, item.ID)
	}
}

// clear forgets an issue's setbacks, once a step on it has worked.
func (s setbacks) clear(id todo.ID) {
	delete(s.holds, id)
	delete(s.errors, id)
	delete(s.told, id)
	delete(s.asked, id)
}
