package supervise

import (
	"context"
	"time"

	"github.com/tandem/tandem/internal/agent"
	"github.com/tandem/tandem/internal/rules/attempt"
	"github.com/tandem/tandem/internal/rules/schedule"
)

// job is a step that is under way. Its own goroutine reads only item, member and stopped.
type job struct {
	schedule.Child
	item   schedule.Item
	member *member
	// stopped delivers the ending of an agent that is to be stopped, and cancel stops the run's own part of the step.
	stopped chan attempt.Ending
	cancel  context.CancelFunc

	attempt attempt.Attempt
	// reader is set once the agent has started.
	reader   *agent.Reader
	progress attempt.Progress
	// lines is how much the agent had printed when it was last looked at.
	lines     int64
	delivered bool
}

func newJob(start schedule.Start, a attempt.Attempt, m *member, cancel context.CancelFunc) *job {
	if m != nil {
		m.starts++
	}
	return &job{
		Child: schedule.Child{Issue: start.Item.ID, Need: start.Item.Need, Agent: start.Agent},
		item:  start.Item, member: m, stopped: make(chan attempt.Ending, 1), cancel: cancel, attempt: a,
	}
}

// observe adds some time to the agent's clocks, and reads its progress. It reports whether that has changed.
// env has the secrets that its last action must not show.
func (j *job) observe(elapsed time.Duration, env []string) (changed bool) {
	if j.reader == nil {
		return false
	}
	seen := j.reader.Progress()
	j.Ran += elapsed
	j.Quiet += elapsed
	if seen.Lines != j.lines {
		j.lines, j.Quiet = seen.Lines, 0
	}
	j.InCommand, j.Asking = seen.ToolRunning, seen.Asking
	j.SinceDelivered = countWhile(j.delivered, j.SinceDelivered, elapsed)
	// An agent that is retrying a refused login, or waits for an answer, has as good as closed.
	j.SinceClosed = countWhile(seen.Closed || seen.Failure != "", j.SinceClosed, elapsed)

	was := j.progress
	j.progress = attempt.Progress{Action: agent.Mask(seen.Action, env), Usage: attempt.Usage(seen.Usage)}
	return j.progress != was
}

func countWhile(condition bool, sofar, elapsed time.Duration) time.Duration {
	if condition {
		return sofar + elapsed
	}
	return 0
}

// stop ends the job's agent. The step then goes on to store how it ended, and to submit the work if it may.
// With everything set, or if no agent is running, whatever else the step is doing is cancelled too.
func (j *job) stop(ending attempt.Ending, everything bool) {
	if !j.Stopping {
		j.stopped <- ending
	}
	j.Stopping = true
	if everything || j.reader == nil {
		j.cancel()
	}
}
