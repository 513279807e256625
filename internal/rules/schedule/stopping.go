package schedule

import (
	"fmt"
	"time"

	"github.com/tandem/tandem/internal/rules/attempt"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// An agent that has done its job is given a little time to end by itself, since its closing event has its cost.
const (
	graceAfterClosing = 5 * time.Second
	// Having delivered, an agent is ended once it has been quiet for quietGrace, or after longestGrace in any case.
	quietGrace   = 10 * time.Second
	longestGrace = time.Minute
)

// stops lists the children to end now.
func (s State) stops() []Stop {
	items := map[todo.ID]Item{}
	for _, item := range s.Items {
		if item.Mine {
			items[item.ID] = item
		}
	}
	var stops []Stop
	for _, child := range s.Children {
		// An agent that is being stopped leaves work to submit, and a second Ctrl-C stops that too.
		if child.Stopping && !s.Aborted {
			continue
		}
		ending, stop := s.reasonToStop(child, items[child.Issue])
		if stop {
			stops = append(stops, Stop{Issue: child.Issue, Ending: ending})
		}
	}
	return stops
}

func (s State) reasonToStop(child Child, item Item) (ending attempt.Ending, stop bool) {
	hasAgent := child.Need == Work || child.Need == Review
	switch {
	case s.Aborted:
		return attempt.Ending{Outcome: attempt.CutOff, Reason: "the run was ended"}, true
	case child.Exited:
		return attempt.Ending{}, false
	case item.Withdrawn:
		return attempt.Ending{Outcome: attempt.Withdrawn}, true
	case !hasAgent:
		return attempt.Ending{}, false
	case child.SinceClosed >= graceAfterClosing, child.lingers(), child.Asking && child.Quiet >= quietGrace:
		return attempt.Ending{}, true
	case child.SinceClosed > 0:
		// It has finished, and costs nothing more. That its last cost used up the budget takes nothing from its work.
		return attempt.Ending{}, false
	case s.overBudget():
		return attempt.Ending{Outcome: attempt.CutOff, Reason: "the budget was spent"}, true
	case child.Ran >= s.Limits.Time:
		reason := fmt.Sprintf("it reached its time limit of %s", s.Limits.Time)
		return attempt.Ending{Outcome: attempt.TimedOut, Reason: reason}, true
	case s.stalled(child):
		reason := fmt.Sprintf("it was silent for %s, with no command running", s.Limits.Silence)
		return attempt.Ending{Outcome: attempt.TimedOut, Reason: reason}, true
	default:
		return attempt.Ending{}, false
	}
}

func (c Child) lingers() bool {
	return min(c.SinceDelivered, c.Quiet) >= quietGrace || c.SinceDelivered >= longestGrace
}

// stalled reports whether an agent has hung. A shell command does not say when it runs a long, quiet test,
// so only the time limit bounds one.
func (s State) stalled(child Child) bool {
	canTell := s.Limits.Silence > 0 && child.Agent.Kind != session.Script
	return canTell && !child.InCommand && child.Quiet >= s.Limits.Silence
}
