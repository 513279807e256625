package supervise

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tandem/tandem/internal/rules/attempt"
	"github.com/tandem/tandem/internal/rules/schedule"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/todo"
)

// Event is something that happened in a run. run.notify reads it as JSON.
type Event struct {
	Kind    EventKind `json:"event"`
	Issue   todo.ID   `json:"issue_id,omitempty"`
	Message string    `json:"message"`
}

// EventKind is the word that an event's line starts with.
type EventKind string

// The events that run.notify hears of.
const (
	Question EventKind = "question"
	Blocked  EventKind = "blocked"
	Ended    EventKind = "end"
)

// The other events.
const (
	Started   EventKind = "started"
	Submitted EventKind = "submitted"
	Checked   EventKind = "checked"
	Reviewing EventKind = "reviewing"
	Approved  EventKind = "approved"
	Rejected  EventKind = "rejected"
	Returned  EventKind = "returned"
	Landed    EventKind = "landed"
	Failed    EventKind = "failed"
	Stopped   EventKind = "stopped"
	Waits     EventKind = "waits"
	Paused    EventKind = "paused"
	Dropped   EventKind = "dropped"
	RedBase   EventKind = "red base"
	Trouble   EventKind = "trouble"
	Note      EventKind = "note"
)

func (s *supervisor) tell(event Event) {
	s.Display.Event(event)
	if event.Kind == Question || event.Kind == Blocked {
		s.notifier.send(event)
	}
}

func (s *supervisor) note(format string, args ...any) {
	s.Display.Event(Event{Kind: Note, Message: fmt.Sprintf(format, args...)})
}

// announce says who will be started, what that will be billed to, and if no tests will be run.
func (s *supervisor) announce() {
	for _, note := range s.roster.vet(s.Env) {
		s.note("%s", note)
	}
	if !s.books.HasCheck() {
		s.note("land.check is not set, so no tests are run; set it with: td config set land.check COMMAND")
	}
	s.note("workers: %s, %d at a time; reviewers: %s",
		namesOf(s.roster.workers), s.Limits.Jobs, namesOf(s.roster.reviewers))
}

func namesOf(members []*member) string {
	var names []string
	for _, m := range members {
		if !m.account.dropped {
			names = append(names, m.id.String())
		}
	}
	return cmp.Or(strings.Join(names, ", "), "none")
}

func (s *supervisor) tellOfStart(j *job) {
	switch j.Need {
	case schedule.Work:
		s.tell(Event{Kind: Started, Issue: j.Issue, Message: fmt.Sprintf("%s: %s", j.Agent, j.item.Title)})
	case schedule.Review:
		message := fmt.Sprintf("%s at %s", j.Agent, text.ShortCommit(j.attempt.Commit))
		s.tell(Event{Kind: Reviewing, Issue: j.Issue, Message: message})
	}
}

// tellOfQuestion tells of each question once, though it is seen while its worker runs and again when that ends.
func (s *supervisor) tellOfQuestion(id todo.ID, question string) {
	if question != "" && s.report.asked[id] != question {
		s.report.asked[id] = question
		s.tell(Event{Kind: Question, Issue: id, Message: question})
	}
}

func (s *supervisor) tellOfEnd(j *job, a attempt.Attempt) {
	if a.Outcome == attempt.Asked {
		s.tellOfQuestion(a.Issue, a.Reason)
		delete(s.report.asked, a.Issue)
		return
	}
	if a.Role == attempt.Land {
		return // It was a dead run's, and the issue is simply landed again.
	}
	if a.Outcome == attempt.Passed {
		s.report.warnings[a.Issue] = a.Warnings
		a.Reason = strings.Join(a.Warnings, "; ")
	}
	message := a.Reason
	if j.reader != nil {
		message = strings.TrimSpace(fmt.Sprintf("(%s, %s) %s", a.Agent, a.Usage.Price(), a.Reason))
	}
	s.tell(Event{Kind: eventOf(a), Issue: a.Issue, Message: message})
	if a.Outcome == attempt.NoVerdict {
		s.tellIfReviewersGaveUp(j.item, a)
	}
}

func eventOf(a attempt.Attempt) EventKind {
	switch a.Outcome {
	case attempt.Submitted:
		return Submitted
	case attempt.Passed:
		return Checked
	case attempt.Approved:
		return Approved
	case attempt.Rejected:
		return Rejected
	case attempt.Blocked, attempt.Unreviewed:
		return Blocked
	case attempt.Overtaken:
		return Returned
	case attempt.Failed, attempt.TimedOut, attempt.NoChange, attempt.NoVerdict:
		if a.Role == attempt.Check {
			return Returned
		}
		return Failed
	default:
		return Stopped
	}
}

func (s *supervisor) tellIfReviewersGaveUp(item schedule.Item, a attempt.Attempt) {
	silences := map[attempt.Agent]int{}
	maps.Copy(silences, item.Silences)
	silences[a.Agent]++
	item.Silences = silences
	if s.state().ReviewersGaveUp(item) {
		s.tell(Event{Kind: Blocked, Issue: a.Issue, Message: schedule.NoVerdict})
	}
}

// show draws what is under way.
func (s *supervisor) show() {
	var slots []attempt.Slot
	for _, j := range s.jobs {
		slot := attempt.Slot{Attempt: j.attempt, Title: j.item.Title, Action: j.progress.Action}
		slot.Usage = j.progress.Usage
		slots = append(slots, slot)
	}
	slices.SortFunc(slots, func(a, b attempt.Slot) int {
		return cmp.Or(a.StartedAt.Compare(b.StartedAt), cmp.Compare(a.Issue, b.Issue))
	})
	if l := s.landing; l != nil {
		for _, id := range l.ids {
			a := attempt.Attempt{Issue: id, Role: attempt.Land, Stage: attempt.Landing, StartedAt: l.since}
			slots = append(slots, attempt.Slot{Attempt: a, Title: l.items[id].Title})
		}
	}
	s.Display.Table(slots, s.spent())
}
