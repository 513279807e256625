package tdq

import (
	"math"
	"slices"
	"time"

	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// Facts is what a query can ask about the project. It asks only for what its
// fields need, and only about the issues that its earlier conditions let through.
type Facts interface {
	Now() time.Time
	// Resolve finds the issue that a typed id means.
	Resolve(ref string) (todo.ID, error)
	// Sessions lists the sessions that a name stands for: "@me", or a forced name.
	Sessions(name string) []session.ID
	// Issue is nil for an unknown id.
	Issue(id todo.ID) *todo.Issue
	// Unfinished reports whether an issue still holds up those that wait for it.
	Unfinished(id todo.ID) bool
	// HeldBack reports whether an ancestor keeps an issue from being handed out.
	HeldBack(issue *todo.Issue) bool
	Timeline(id todo.ID) []journal.Entry
	// Saying finds, without loading any timeline, the issues with an entry that
	// contains some folded text. It may also return some that have none.
	Saying(folded string) map[todo.ID]bool
	Links(id todo.ID) []todo.Link
	// Dependents lists the issues that wait directly for this one.
	Dependents(id todo.ID) []todo.ID
}

// Source is a kind of record that a field needs beyond the issue itself.
type Source string

const (
	timelines   Source = "timelines"
	linkedFiles Source = "linked files"
	otherIssues Source = "related issues"
)

// A subject is the issue being matched, with the way to its other records.
type subject struct {
	*todo.Issue
	facts Facts
}

// never is a time that is not set.
const never int64 = math.MinInt64

func micros(t time.Time) int64 {
	if t.IsZero() {
		return never
	}
	return t.UnixMicro()
}

func (s *subject) day(day todo.Date) int64 {
	if day == "" {
		return never
	}
	return micros(midnight(day, s.facts.Now().Location()))
}

func (s *subject) entries(keep func(journal.Type) bool) []*journal.Entry {
	var kept []*journal.Entry
	timeline := s.facts.Timeline(s.ID)
	for n := range timeline {
		if entry := &timeline[n]; entry.Stands() && keep(entry.Type) {
			kept = append(kept, entry)
		}
	}
	return kept
}

func (s *subject) logs() []*journal.Entry {
	return s.entries(func(t journal.Type) bool { return t != journal.Comment && t != journal.HandedOff })
}

func (s *subject) comments() []*journal.Entry {
	return s.entries(func(t journal.Type) bool { return t == journal.Comment })
}

// handoff is the latest one, or the zero entry.
func (s *subject) handoff() journal.Entry {
	entry, _ := journal.LastHandoff(s.facts.Timeline(s.ID))
	return entry
}

func (s *subject) links() []todo.Link { return s.facts.Links(s.ID) }

func (s *subject) ancestors() []*todo.Issue {
	var line []*todo.Issue
	for id := s.Parent; id != ""; {
		parent := s.facts.Issue(id)
		if parent == nil {
			break
		}
		line = append(line, parent)
		id = parent.Parent
	}
	return line
}

func (s *subject) epics() []*todo.Issue {
	return slices.DeleteFunc(s.ancestors(), func(i *todo.Issue) bool { return i.Type != todo.Epic || i.Deleted() })
}

func (s *subject) waits() bool { return slices.ContainsFunc(s.DependsOn, s.facts.Unfinished) }

func (s *subject) heldBack() bool { return s.facts.HeldBack(s.Issue) }
