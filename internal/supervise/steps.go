package supervise

import (
	"context"
	"io"
	"slices"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/rules/attempt"
	"github.com/tandem/tandem/internal/rules/schedule"
	"github.com/tandem/tandem/todo"
)

// carryOut does what the scheduler decided.
func (s *supervisor) carryOut(ctx context.Context, plan schedule.Plan) {
	for _, stop := range plan.Stop {
		s.jobs[stop.Issue].stop(stop.Ending, s.aborted)
	}
	isRecovery := func(start schedule.Start) bool { return start.Item.Need == schedule.Recover }
	if slices.ContainsFunc(plan.Start, isRecovery) {
		s.endOrphans()
	}
	for _, start := range plan.Start {
		s.start(ctx, start)
	}
	if len(plan.Land) > 0 {
		s.land(ctx, plan.Land)
	}
}

// start records a step and sets it going. It records it before the next is started, so that issues are taken in
// the scheduler's order.
func (s *supervisor) start(ctx context.Context, start schedule.Start) {
	item := start.Item
	if item.Need == schedule.SetAside {
		s.setAside(ctx, item)
		return
	}
	a := item.Open
	if item.Need != schedule.Recover {
		var err error
		a, err = s.books.Open(ctx, start, s.Limits.PerIssue)
		if err != nil {
			s.couldNot(item, err)
			return
		}
		s.taken[item.ID], s.report.outOfReach = true, false
	}
	ctx, cancel := context.WithCancel(ctx)
	j := newJob(start, a, s.roster.memberFor(start), cancel)
	s.jobs[item.ID] = j
	s.tellOfStart(j)
	go func() {
		defer cancel()
		ended, err := s.perform(ctx, j, a)
		s.finished <- func() { s.finish(j, ended, err) }
	}()
}

// perform takes a step, in the job's own goroutine. Whatever the step starts has ended by the time it returns.
func (s *supervisor) perform(ctx context.Context, j *job, a attempt.Attempt) (attempt.Attempt, error) {
	ctx, endScripts := s.group.Adopt(ctx)
	defer endScripts()
	if j.item.Need == schedule.Recover {
		s.removeScratch(a)
		return s.books.Recover(ctx, a)
	}
	output := keepOutput(s.books.Files(a).OutputFile, s.Env)
	defer output.Close()
	agent := func(b attempt.Briefing) attempt.Ending { return s.runAgent(j, b, output) }
	switch a.Role {
	case attempt.Work:
		return s.books.Work(ctx, a, output, agent)
	case attempt.Review:
		return s.books.Review(ctx, a, agent)
	default:
		return s.books.Check(ctx, a, output)
	}
}

// finish takes note of how a step ended.
func (s *supervisor) finish(j *job, a attempt.Attempt, err error) {
	id := j.item.ID
	delete(s.jobs, id)
	s.outdated = true
	if j.member != nil {
		s.report.count(j.progress.Usage, j.reader != nil)
	}
	if err != nil {
		s.couldNot(j.item, err)
		return
	}
	if j.item.Need == schedule.Recover && a.Outcome == attempt.Submitted {
		s.taken[id] = true
	}
	switch a.Outcome {
	case attempt.Trouble:
		s.couldNot(j.item, fault.New(fault.Failed, "%s", a.Reason))
	case attempt.RedBase:
		s.holdForBase(j.item, a.Reason)
	default:
		if j.item.Need != schedule.Recover {
			s.setbacks.clear(id)
		}
		s.tellOfEnd(j, a)
	}
}

func (s *supervisor) setAside(ctx context.Context, item schedule.Item) {
	if err := s.books.SetAside(ctx, item, s.Limits.PerIssue); err != nil {
		s.couldNot(item, err)
		return
	}
	s.taken[item.ID], s.outdated = true, true
	s.tell(Event{Kind: Blocked, Issue: item.ID, Message: item.Why})
}

// stuckIssuesToStop is how many issues in a row may fail to get a workspace. Then the fault is the project's, such
// as a broken workspace.setup, and trying the whole backlog would be no use.
const stuckIssuesToStop = 3

// couldNot holds an issue whose step failed for a reason of the run's own. That costs the issue no attempt.
func (s *supervisor) couldNot(item schedule.Item, err error) {
	s.outdated = true
	if s.aborted {
		return
	}
	failure := fault.From(err)
	lostRace := failure.Code == fault.Conflict || failure.Code == fault.Locked
	// A landing has these codes for a checkout that is in its way, and for a remote that is down.
	if item.Need != schedule.Land && (lostRace || isOutOfReach(err)) {
		if !lostRace && !s.report.outOfReach {
			s.note("waiting for the team's database: %s", err)
		}
		s.report.outOfReach = !lostRace
		s.setbacks.pause(item, time.Now())
		return
	}
	why := failure.Message
	if failure.Hint != "" {
		why += "; " + failure.Hint
	}
	if !s.setbacks.fail(item, why, time.Now()) {
		return
	}
	s.tell(Event{Kind: Trouble, Issue: item.ID, Message: why})
	if item.Need == schedule.Work {
		s.report.stuckInARow++
	}
	if s.report.stuckInARow >= stuckIssuesToStop && s.winding == "" {
		s.winding = schedule.Failed
	}
}

func isOutOfReach(err error) bool {
	return fault.Is(err, fault.Unreachable) || fault.Is(err, fault.OutcomeUnknown)
}

// holdForBase holds an issue whose check fails on the base too. The first such issue gets the one message.
func (s *supervisor) holdForBase(item schedule.Item, why string) {
	s.setbacks.holdFor(item, schedule.OnRedBase, "its check fails on the base too", time.Now())
	if !s.report.baseIsRed {
		s.tell(Event{Kind: RedBase, Message: "what fails on the base waits for a fix to land: " + why})
	}
	s.report.baseIsRed = true
}

// landing is the one landing that a run has under way.
type landing struct {
	ids    []todo.ID
	items  map[todo.ID]schedule.Item
	since  time.Time
	cancel context.CancelFunc
}

func (s *supervisor) land(ctx context.Context, ids []todo.ID) {
	ctx, cancel := context.WithCancel(ctx)
	l := &landing{ids: ids, items: map[todo.ID]schedule.Item{}, since: time.Now(), cancel: cancel}
	for _, item := range s.items {
		if slices.Contains(ids, item.ID) {
			l.items[item.ID], s.taken[item.ID] = item, true
		}
	}
	s.landing = l
	go func() {
		defer cancel()
		ctx, endScripts := s.group.Adopt(ctx)
		// The end of a failed check's output is in its error, and from there in the issue's timeline.
		results, err := s.books.Land(ctx, ids, io.Discard)
		endScripts()
		s.finished <- func() { s.finishLanding(l, results, err) }
	}()
}
