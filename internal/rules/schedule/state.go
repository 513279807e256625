// Package schedule decides what td run does next. [Decide] takes the backlog and the running children, and returns
// what to start, what to stop, and whether the run is over.
//
// The package is pure: it is handed facts, and knows no clock and no process.
package schedule

import (
	"time"

	"github.com/tandem/tandem/internal/rules/attempt"
	"github.com/tandem/tandem/query"
	"github.com/tandem/tandem/todo"
)

// State is all that a decision rests on.
type State struct {
	// Items are the unfinished issues, in the order in which they are to be served.
	Items    []Item
	Children []Child
	// Landing lists the issues of the landing that is under way, if one is.
	Landing []todo.ID
	// Workers are the agents that may implement. Reviewers may be none, and then work waits for a person.
	Workers, Reviewers []Agent
	Limits             Limits
	// Taken has the issues that this run has done anything to.
	Taken map[todo.ID]bool
	// Holds are the issues whose next step this run has tried, and is not to try again yet.
	Holds map[todo.ID]Hold
	// Spent is what the run's agents have cost so far, in dollars, the running ones included.
	Spent float64
	// Winding is set when the run is to start nothing more. With Aborted, it also ends what is running.
	Winding Reason
	Aborted bool
	// Watch keeps the run waiting when there is nothing to do.
	Watch bool
}

// Limits bound a run. A zero Budget, MaxIssues or Silence is no limit.
type Limits struct {
	// Jobs is how many workers run at once. As many reviewers and as many checks may run beside them.
	Jobs     int
	PerIssue attempt.Tally
	// Time is how long one agent may run. Silence is how long it may say nothing while it runs no command.
	Time, Silence time.Duration
	Budget        float64
	MaxIssues     int
}

// Scope says which issues a run wants to hear of.
type Scope struct {
	// Filter may be nil. An issue that the run has taken stays in scope, even once it stops matching.
	Filter *query.Query
	Taken  map[todo.ID]bool
	// Limit is what an issue may use up before it is set aside.
	Limit attempt.Tally
	// Ready is how many untouched issues to offer for work. The others are reported as waiting their turn.
	Ready int
}

// Need is what an issue needs next.
type Need string

// The needs that a run can meet.
const (
	Work   Need = "work"
	Check  Need = "check"
	Review Need = "review"
	Land   Need = "land"
	// SetAside is for an issue that has used up its attempts or its rounds, and is to be blocked.
	SetAside Need = "set_aside"
	// Recover is for an open attempt whose run has died.
	Recover Need = "recover"
)

// The needs that a run cannot meet.
const (
	// Busy is an issue that a live run has in hand. That may be this run.
	Busy Need = "busy"
	// Waits is an issue that is not ready: its dependencies or children are unfinished, or someone else has it.
	Waits Need = "waits"
	// Person is a submission that only a person may review.
	Person Need = "person"
	// Blocked is an issue with that status.
	Blocked Need = "blocked"
)

// Item is an unfinished issue.
type Item struct {
	ID     todo.ID
	Title  string
	Status todo.Status
	Need   Need
	// Why explains a need that the run cannot meet, or SetAside.
	Why string
	// After are the dependencies and children that the issue waits for.
	After []todo.ID
	// Version changes when a step that failed might go differently: with the commit, the base or the check.
	Version string

	// LastWorker is the latest attempt of a worker. Implementer is the kind of agent that last held the issue.
	LastWorker  attempt.Attempt
	Implementer attempt.Agent
	// Silences counts the reviews of the submitted commit that gave no verdict.
	Silences map[attempt.Agent]int

	// LandingCutOff says that the last run to land the issue was stopped halfway.
	LandingCutOff bool

	// Open is the attempt of a Busy or Recover item. Mine says that it is this run's.
	Open attempt.Attempt
	Mine bool
	// Elsewhere says that a Busy item's run is in another clone, and so may have died without anyone knowing yet.
	Elsewhere bool
	// Withdrawn says that the open attempt is of no more use, as when the issue has been closed.
	Withdrawn bool
	// Delivered says that its agent has nothing left to do: it has submitted, asked, blocked or given its verdict.
	Delivered bool
	// Question is what the attempt's worker has asked, if that is still unanswered.
	Question string
}

// Child is a step that this run has under way.
type Child struct {
	Issue todo.ID
	Need  Need
	Agent attempt.Agent
	// Exited says that its agent's process is over, so that its slot is free while the work is submitted.
	Exited bool
	// Stopping says that it has been told to stop already.
	Stopping bool
	// Ran is how long its agent has run, and Quiet how long since the agent last printed anything.
	// Like the two below, they leave out any time for which the machine slept.
	Ran, Quiet time.Duration
	// SinceDelivered is the time since its item became Delivered, and SinceClosed since its closing event.
	SinceDelivered, SinceClosed time.Duration
	// InCommand says that the agent waits for a command of its own, such as a long test.
	InCommand bool
	// Asking says that its output ends in a question, such as whether to trust a directory.
	Asking bool
}

// Agent is a worker or a reviewer that the run can start.
type Agent struct {
	attempt.Agent
	// Paused is set until a usage limit ends. Dropped is for good: it is missing or logged out.
	Paused, Dropped bool
	// Spare marks a reviewer that is installed but was not named. It is used only to have another kind of agent.
	Spare bool
	// Starts counts how often this run has started it.
	Starts int
}

// Hold is why an issue's next step is not tried again yet.
type Hold struct {
	Cause Cause
	Why   string
}

// Cause is the kind of a [Hold].
type Cause int

// The causes.
const (
	// Retrying is an error that will be tried again in a moment.
	Retrying Cause = iota + 1
	// Stuck is an error that went on. It is tried again when the issue's version changes.
	Stuck
	// OnRedBase is a check that fails on the base too.
	OnRedBase
	// OnOthers is approved work that waits for a pull request, or for another issue.
	OnOthers
)

// Reason is why a run ended.
type Reason string

// The reasons. Programs read them, so they never change.
const (
	Drained     Reason = "drained"
	Waiting     Reason = "waiting"
	SomeBlocked Reason = "blocked"
	RedBase     Reason = "red_base"
	NoAgent     Reason = "no_agent"
	Budget      Reason = "budget"
	MaxIssues   Reason = "max_issues"
	Interrupted Reason = "interrupted"
	Failed      Reason = "failed"
)

// Plan is what to do now.
type Plan struct {
	Start []Start
	Stop  []Stop
	// Land are approved issues, to be landed together.
	Land []todo.ID
	// End is set when the run is over.
	End Reason
}

// Start is a step to take on an issue. Only Work and Review have an agent.
type Start struct {
	Item  Item
	Agent attempt.Agent
}

// Stop ends a child. If the ending has no outcome, the agent has got as far as it will, and is judged by what it said.
type Stop struct {
	Issue  todo.ID
	Ending attempt.Ending
}
