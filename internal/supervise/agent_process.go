package supervise

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/tandem/tandem/internal/agent"
	"github.com/tandem/tandem/internal/agent/launch"
	"github.com/tandem/tandem/internal/rules/attempt"
	"github.com/tandem/tandem/internal/sys/process"
)

// runAgent runs a worker or a reviewer to its end, in the job's goroutine.
func (s *supervisor) runAgent(j *job, b attempt.Briefing, output io.Writer) attempt.Ending {
	port, err := s.books.ReservePort()
	if err != nil {
		return attempt.Ending{Outcome: attempt.Trouble, Reason: "there is no free port: " + err.Error()}
	}
	defer port.Release()
	task := s.taskFor(j.member, b, strconv.Itoa(port.Number))
	spec := process.Spec{Script: j.member.Script, Dir: b.Dir, Env: task.Env, Input: promptFor(b, task)}
	defer s.removeScratch(b.Attempt)
	err = errors.Join(os.MkdirAll(task.Scratch, 0o700),
		os.WriteFile(s.books.Files(b.Attempt).PromptFile, []byte(spec.Input), 0o600))
	if err == nil && spec.Script == "" {
		var command agent.Command
		command, err = launch.Prepare(task)
		spec.Args, spec.Env = command.Args, command.Env
	}
	if err != nil {
		return attempt.Ending{Outcome: attempt.Trouble, Reason: err.Error()}
	}

	reader := agent.NewReader(j.member.Kind)
	spec.Stdout, spec.Stderr = io.MultiWriter(output, reader.Stdout()), io.MultiWriter(output, reader.Stderr())
	said, stopped := s.await(j, spec, reader)
	if spec.Script == "" {
		launch.Finish(task, reader)
	}

	// The loop hears of the exit at once, so that the next worker need not wait while this one's work is submitted.
	judged := make(chan attempt.Ending, 1)
	s.finished <- func() { judged <- s.agentExited(j, said, stopped) }
	return <-judged
}

// taskFor describes one start of an agent.
func (s *supervisor) taskFor(m *member, b attempt.Briefing, port string) agent.Job {
	task := agent.Job{
		Choice: m.Choice, Dir: b.Dir, Store: s.Project.StoreDir(), Check: b.Check, Flags: s.WorkerFlags[m.Kind],
		Scratch: s.scratchOf(b.Attempt),
	}
	role := "worker"
	if b.Attempt.Role == attempt.Review {
		role, task.Reviewer, task.Flags = "reviewer", true, s.ReviewerFlags[m.Kind]
	}
	task.Env = append(agent.ChildEnv(b.Env), "TD_SESSION_ID="+b.Attempt.Name, "TD_PORT="+port, "TD_ROLE="+role)
	return task
}

// scratchOf is the directory for the settings that an agent is started with.
func (s *supervisor) scratchOf(a attempt.Attempt) string {
	return filepath.Join(filepath.Dir(s.books.Files(a).OutputFile), "scratch")
}

// removeScratch leaves no copy of the user's agent settings lying about.
func (s *supervisor) removeScratch(a attempt.Attempt) {
	_ = os.RemoveAll(s.scratchOf(a)) // What stays is private to the user, and no reason to fail the attempt.
}

// await starts a process and waits until it has ended, with all that it started. It returns what the agent said
// of its ending, and the ending that the scheduler gave it if it was stopped.
func (s *supervisor) await(j *job, spec process.Spec, reader *agent.Reader) (agent.Ending, *attempt.Ending) {
	select {
	case stopped := <-j.stopped:
		return agent.Ending{}, &stopped
	default:
	}
	child, err := s.group.Start(spec)
	if err != nil {
		return agent.Ending{Failure: agent.CannotStart, Message: err.Error()}, nil
	}
	s.finished <- func() { s.agentStarted(j, reader) }
	select {
	case <-child.Done():
		return reader.Ending(child.Status(), time.Now()), nil
	case stopped := <-j.stopped:
		child.End()
		return reader.Ending(child.Status(), time.Now()), &stopped
	}
}

func (s *supervisor) agentStarted(j *job, reader *agent.Reader) {
	j.reader = reader
	s.report.stuckInARow = 0
	if j.attempt.Role == attempt.Work {
		j.attempt.Stage = attempt.Working
	}
}

// agentExited frees an agent's slot, and works out whose fault it is if it failed.
func (s *supervisor) agentExited(j *job, said agent.Ending, stopped *attempt.Ending) attempt.Ending {
	j.observe(0, s.Env)
	j.Exited = true
	if j.attempt.Role == attempt.Work {
		j.attempt.Stage = attempt.Submitting
	}
	var ending attempt.Ending
	if stopped != nil && stopped.Outcome != "" {
		ending = *stopped
	} else {
		ending = s.judge(j.member, said)
	}
	ending.Usage = j.progress.Usage
	return ending
}

// judge turns an agent's ending into an attempt's, and pauses or drops the agent if the fault is its account's.
func (s *supervisor) judge(m *member, said agent.Ending) attempt.Ending {
	reason := agent.Mask(cmp.Or(said.Message, "it failed"), s.Env)
	switch m.failureOf(said) {
	case "":
		m.account.worked, m.account.pauses = true, 0
		return attempt.Ending{Reason: agent.Mask(refusals(said.Denied), s.Env)}
	case agent.UsageLimit:
		if m.account.pause(said.ResetAt, time.Now()) {
			until := m.account.pausedUntil.Local().Format(time.TimeOnly)
			s.tell(Event{Kind: Paused, Message: fmt.Sprintf("%s until %s: %s", m.id, until, reason)})
		}
		return attempt.Ending{Outcome: attempt.UsageLimit, Reason: reason}
	case agent.LoggedOut, agent.CannotStart, agent.Offline:
		if !m.account.dropped {
			s.tell(Event{Kind: Dropped, Message: fmt.Sprintf("%s: %s", m.id, reason)})
		}
		m.account.dropped = true
		return attempt.Ending{Outcome: attempt.Unavailable, Reason: reason}
	case agent.NeedsPermission:
		return attempt.Ending{Outcome: attempt.Failed, Reason: "it needs a permission that nobody can give: " + reason}
	default:
		return attempt.Ending{Outcome: attempt.Failed, Reason: reason}
	}
}

// failureOf reads an agent's failure in the light of whether it has worked earlier in this run.
func (m *member) failureOf(said agent.Ending) agent.Failure {
	switch {
	case m.account.worked && said.Failure == agent.Offline:
		// Its address is right, so the network is away, and is waited for as a limit is.
		return agent.UsageLimit
	case m.account.worked && said.Failure == agent.CannotStart && m.Script != "":
		// The shell's "not found" is about something that the command did for this issue.
		return agent.Crashed
	default:
		return said.Failure
	}
}

// refusals may explain why an agent that ended normally did nothing.
func refusals(denied []string) string {
	if len(denied) == 0 {
		return ""
	}
	return "it was refused permission for " + strings.Join(denied, ", ")
}
