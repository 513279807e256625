// Package supervise is td run: it drains a backlog with headless agents.
//
// One goroutine runs the loop. It asks coord what each issue needs, asks [schedule.Decide] what to do about that,
// and starts each step in a goroutine of its own. All that lasts is in the log, so a later run carries on from a
// killed one. What was done is read from the store and from git, and never from an agent's words.
package supervise

import (
	"context"
	"io"
	"os"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/agent"
	"github.com/tandem/tandem/internal/rules/attempt"
	"github.com/tandem/tandem/internal/rules/schedule"
	"github.com/tandem/tandem/internal/sys/port"
	"github.com/tandem/tandem/query"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// Config is what a person asked for.
type Config struct {
	Project *coord.Project
	Env     []string
	// With no Workers, the installed agents work. With no Reviewers, the workers and the installed agents review.
	Workers, Reviewers []Program
	// NoReviewers leaves every submission for a person.
	NoReviewers bool
	// WorkerFlags and ReviewerFlags are added to the command line of each kind of agent.
	WorkerFlags, ReviewerFlags map[session.Kind][]string

	Filter *query.Query
	Limits schedule.Limits
	Watch  bool

	Display Display
	// Signals delivers Ctrl-C and the like. The first interrupt winds the run down. Any other signal ends it.
	Signals <-chan os.Signal
}

// Program is a known agent or a shell command.
type Program struct {
	agent.Choice
	// Script is the shell command, which is set if the choice is not.
	Script string
}

// Display shows a run as it goes. Only the loop calls it.
type Display interface {
	// Event tells of something that has happened.
	Event(Event)
	// Table replaces the picture of what is under way. spent is the run's usage so far.
	Table(slots []attempt.Slot, spent attempt.Usage)
}

// books is the bookkeeping that coord does for a run. See [coord.Runs.Begin].
type books interface {
	Survey(context.Context, schedule.Scope) ([]schedule.Item, error)
	Preview(context.Context, todo.ID) (attempt.Briefing, error)

	Open(context.Context, schedule.Start, attempt.Tally) (attempt.Attempt, error)
	Work(context.Context, attempt.Attempt, io.Writer, func(attempt.Briefing) attempt.Ending) (attempt.Attempt, error)
	Check(context.Context, attempt.Attempt, io.Writer) (attempt.Attempt, error)
	Review(context.Context, attempt.Attempt, func(attempt.Briefing) attempt.Ending) (attempt.Attempt, error)
	Recover(context.Context, attempt.Attempt) (attempt.Attempt, error)
	SetAside(context.Context, schedule.Item, attempt.Tally) error
	Land(context.Context, []todo.ID, io.Writer) ([]coord.Landing, error)

	Files(attempt.Attempt) attempt.Kept
	Note(attempt.Attempt, attempt.Progress)
	ReservePort() (*port.Reservation, error)
	NotifyCommand() string
	HasCheck() bool
	KeepAlive(context.Context)
	BaseMoves(context.Context) ([]string, error)
	Tidy(context.Context) error
	End(context.Context) error
}
