package supervise

import (
	"fmt"
	"slices"
	"time"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/rules/schedule"
	"github.com/tandem/tandem/internal/text"
)

// finishLanding takes note of how a landing went for each of its issues.
func (s *supervisor) finishLanding(l *landing, results []coord.Landing, err error) {
	s.landing, s.outdated = nil, true
	// A fix may have landed in the same batch as what it is too late for, so the good news goes first.
	for _, result := range results {
		if result.Landed {
			s.landed(result)
		}
	}
	for _, id := range l.ids {
		at := slices.IndexFunc(results, func(result coord.Landing) bool { return result.ID == id })
		switch {
		case at >= 0 && !results[at].Landed:
			s.notLanded(l.items[id], results[at])
		case at < 0 && err != nil:
			s.couldNot(l.items[id], err)
		case at < 0:
			s.setbacks.pause(l.items[id], time.Now()) // Another run has it.
			s.tidying.due = true
		}
	}
}

func (s *supervisor) landed(result coord.Landing) {
	s.setbacks.clear(result.ID)
	s.report.baseIsRed = false
	s.report.landed = append(s.report.landed, result.ID)
	message := fmt.Sprintf("on %s at %s", result.Base, text.ShortCommit(result.Tip))
	if result.Workspace != nil && result.Workspace.Kept != nil {
		message += "; its workspace stays: " + result.Workspace.Kept.Message
	}
	s.tell(Event{Kind: Landed, Issue: result.ID, Message: message})
}

func (s *supervisor) notLanded(item schedule.Item, result coord.Landing) {
	failure := result.Error
	if failure == nil {
		why := "it waits for its pull request " + result.PullRequest
		if result.Caution != "" {
			why += " (" + result.Caution + ")"
		}
		if s.setbacks.awaitPullRequest(item, why, time.Now()) {
			s.tell(Event{Kind: Waits, Issue: item.ID, Message: why})
		}
		return
	}
	switch failure.Code {
	case fault.MergeConflict, fault.CheckFailed, fault.ChangesRequested:
		s.setbacks.clear(item.ID)
		s.tell(Event{Kind: Returned, Issue: item.ID, Message: failure.Message})
	case fault.CheckBroken:
		s.holdForBase(item, failure.Message)
	case fault.ReviewRequired, fault.UnmergedWork:
		if s.setbacks.holdFor(item, schedule.OnOthers, failure.Message, time.Now()) {
			s.tell(Event{Kind: Waits, Issue: item.ID, Message: failure.Message})
		}
	default:
		s.couldNot(item, failure)
	}
}
