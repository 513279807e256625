package supervise

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tandem/tandem/internal/lists"
	"github.com/tandem/tandem/internal/rules/attempt"
	"github.com/tandem/tandem/internal/rules/schedule"
	"github.com/tandem/tandem/todo"
)

// Summary is how a run went.
type Summary struct {
	// Landed are the issues that this run landed, in order. The next five are as in [schedule.Leftovers].
	Landed     []todo.ID `json:"landed"`
	Waiting    []todo.ID `json:"waiting"`
	Blocked    []todo.ID `json:"blocked"`
	CutOff     []todo.ID `json:"cut_off"`
	PassedOver []todo.ID `json:"passed_over"`
	Closed     []todo.ID `json:"closed"`
	// Reasons say why each issue that is unfinished did not land.
	Reasons map[todo.ID]string `json:"reasons"`
	// Warnings name the tests, and the files of the check, that each submission changed.
	Warnings map[todo.ID][]string `json:"warnings"`
	// BaseMoves are the times that the base was moved during the run other than by a landing, and so with no review.
	BaseMoves  []string        `json:"base_moves"`
	NotStarted int             `json:"not_started"`
	StopReason schedule.Reason `json:"stop_reason"`
	Usage      attempt.Usage   `json:"usage"`
	// Unmetered counts the workers and reviewers that reported no cost, which Usage therefore lacks.
	Unmetered int `json:"unmetered"`
}

// Succeeded reports whether nothing that the run took is blocked or was cut off, and nothing was in its way.
func (s Summary) Succeeded() bool {
	switch s.StopReason {
	case schedule.NoAgent, schedule.RedBase, schedule.Failed:
		return false
	default:
		return len(s.Blocked) == 0 && len(s.CutOff) == 0
	}
}

// Sentence is the summary in one line, as in "Stopped (blocked): 4 landed, 1 blocked".
func (s Summary) Sentence() string {
	counts := []string{fmt.Sprintf("%d landed", len(s.Landed))}
	add := func(n int, what string) {
		if n > 0 {
			counts = append(counts, fmt.Sprintf("%d %s", n, what))
		}
	}
	add(len(s.Closed), "closed otherwise")
	add(len(s.Waiting), "waiting")
	add(len(s.Blocked), "blocked")
	add(len(s.CutOff), "cut off")
	add(s.NotStarted, "not started")
	return fmt.Sprintf("Stopped (%s): %s", s.StopReason, strings.Join(counts, ", "))
}

// report is what a run remembers for its summary, and so that it says each thing once.
type report struct {
	landed    []todo.ID
	warnings  map[todo.ID][]string
	usage     attempt.Usage
	unmetered int

	asked      map[todo.ID]string
	baseIsRed  bool
	unreadable bool
	outOfReach bool
	// stuckInARow counts the issues that could not be given a worker since one last could.
	stuckInARow int
}

func newReport() report {
	return report{warnings: map[todo.ID][]string{}, asked: map[todo.ID]string{}}
}

// count adds what an agent used, if it started at all.
func (r *report) count(usage attempt.Usage, started bool) {
	r.usage = r.usage.Plus(usage)
	if started && !usage.Metered {
		r.unmetered++
	}
}

func (s *supervisor) summarize(ctx context.Context, reason schedule.Reason) Summary {
	moves, err := s.books.BaseMoves(ctx)
	if err != nil {
		s.note("cannot tell whether anything else moved the base: %s", err)
	}
	state := s.state()
	// If the backlog could not be read at the end, its last reading may still have what has landed since.
	isLanded := func(id todo.ID) bool { return slices.Contains(s.report.landed, id) }
	state.Items = slices.DeleteFunc(slices.Clone(state.Items), func(item schedule.Item) bool { return isLanded(item.ID) })
	left := state.Leftovers()
	closed := slices.DeleteFunc(left.Closed, isLanded)
	maps.DeleteFunc(s.report.warnings, func(_ todo.ID, warnings []string) bool { return len(warnings) == 0 })
	return Summary{
		Landed: lists.NonNil(s.report.landed), Waiting: lists.NonNil(left.Waiting), Blocked: lists.NonNil(left.Blocked),
		CutOff: lists.NonNil(left.CutOff), PassedOver: lists.NonNil(left.PassedOver), Closed: lists.NonNil(closed),
		Reasons: left.Why, Warnings: s.report.warnings, NotStarted: left.NotStarted, StopReason: reason,
		BaseMoves: lists.NonNil(moves), Usage: s.report.usage, Unmetered: s.report.unmetered,
	}
}
