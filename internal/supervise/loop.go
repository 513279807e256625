package supervise

import (
	"context"
	"errors"
	"os"
	"sync"
	"time"

	"github.com/tandem/tandem/internal/rules/attempt"
	"github.com/tandem/tandem/internal/rules/schedule"
	"github.com/tandem/tandem/internal/sys/process"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/todo"
)

const (
	// tick is how often the loop looks at its children.
	tick = 250 * time.Millisecond
	// longestTick is the most that counts as running time between two ticks. A longer gap is the machine asleep.
	longestTick = 2 * time.Second
	// A base that is mended, or another run that dies, writes nothing to the store. So the backlog is read again
	// every alertEvery while the run waits for such a thing, and otherwise every idleEvery.
	alertEvery = 2 * time.Second
	idleEvery  = 30 * time.Second
)

// supervisor is one run. Only the loop's goroutine touches its fields, except for those set before the loop begins.
type supervisor struct {
	Config
	books    books
	roster   *roster
	group    *process.Group
	notifier *notifier

	// items is the backlog as it was last read, and outdated says that it is to be read again.
	items    []schedule.Item
	outdated bool
	jobs     map[todo.ID]*job
	landing  *landing
	tidying  tidying
	// finished delivers what the loop is to do when a goroutine has got somewhere.
	finished chan func()

	taken    map[todo.ID]bool
	setbacks setbacks
	winding  schedule.Reason
	aborted  bool
	report   report

	// ticked and surveyed are when each was last done.
	ticked, surveyed time.Time
}

// Run drains the backlog, and says how that went. An error means that the run could not begin.
func Run(ctx context.Context, cfg Config) (Summary, error) {
	// What a signal does is for the loop to say.
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	s, err := newSupervisor(ctx, cfg)
	if err != nil {
		return Summary{}, err
	}
	changes, err := cfg.Project.Changes(ctx)
	if err != nil {
		s.note("looking every %s instead of at once: %s", alertEvery, err)
	}
	// A wrong filter shows here, before anything is started.
	if err := s.survey(ctx); err != nil {
		return Summary{}, err
	}
	s.group = process.NewGroup(cfg.Project.StoreDir())
	s.group.ScriptLimit = cfg.Limits.Time
	s.notifier = startNotifier(s.group, s.books.NotifyCommand(), cfg)
	s.announce()
	s.endOrphans()

	stopHeartbeats := s.startHeartbeats(ctx)
	reason := s.loop(ctx, changes)
	stopHeartbeats()

	s.Display.Table(nil, s.spent())
	s.tidying.running.Wait()
	ctx, endScripts := s.group.Adopt(ctx)
	defer endScripts()
	if err := s.books.End(ctx); err != nil {
		s.note("could not clear up: %s", err)
	}
	summary := s.summarize(ctx, reason)
	s.notifier.send(Event{Kind: Ended, Message: summary.Sentence()})
	if err := errors.Join(s.notifier.finish(s.Signals), s.group.Close()); err != nil {
		s.note("%s", err)
	}
	return summary, nil
}

func newSupervisor(ctx context.Context, cfg Config) (*supervisor, error) {
	agents, err := newRoster(cfg)
	if err != nil {
		return nil, err
	}
	run, err := cfg.Project.Runs().Begin(ctx)
	if err != nil {
		return nil, err
	}
	return &supervisor{
		Config: cfg, books: run, roster: agents,
		jobs: map[todo.ID]*job{}, finished: make(chan func()), taken: map[todo.ID]bool{},
		setbacks: newSetbacks(), report: newReport(), ticked: time.Now(),
	}, nil
}

// endOrphans ends the processes of any run of this project that was killed.
func (s *supervisor) endOrphans() {
	ended, err := process.EndOrphans(s.Project.StoreDir())
	if err != nil {
		s.note("%s", err)
	}
	if ended > 0 {
		s.note("ended %s that a killed run had left", text.Count(ended, "orphan"))
	}
}

// loop runs until the scheduler says that the run is over. changes is nil where there are no file events.
func (s *supervisor) loop(ctx context.Context, changes <-chan struct{}) schedule.Reason {
	for {
		s.keepTime()
		if s.outdated || time.Since(s.surveyed) >= s.surveyEvery(changes != nil) {
			s.surveyOrWindDown(ctx)
		}
		state := s.state()
		if s.report.unreadable {
			state.Items = nil // The last reading will do for a summary, but not to act on.
		}
		plan := schedule.Decide(state)
		// With no reading of the backlog, nothing says that it is drained.
		inTheDark := s.report.unreadable && s.winding == ""
		if plan.End != "" && !inTheDark {
			return plan.End
		}
		s.carryOut(ctx, plan)
		s.tidyIfDue(ctx)
		s.show()
		if s.outdated {
			s.takeWhatIsReady(changes)
			continue
		}
		select {
		case received := <-s.Signals:
			s.interrupt(received)
		case do := <-s.finished:
			do()
		case <-changes:
			s.outdated = true
		case <-time.After(s.napLength(changes != nil)):
		}
		s.takeWhatIsReady(changes)
	}
}

// takeWhatIsReady handles all that has happened without waiting for more, so that one survey covers it.
func (s *supervisor) takeWhatIsReady(changes <-chan struct{}) {
	for {
		select {
		case received := <-s.Signals:
			s.interrupt(received)
		case do := <-s.finished:
			do()
		case <-changes:
			s.outdated = true
		default:
			return
		}
	}
}

// startHeartbeats keeps claims from going stale where nobody can see the processes that hold them: those of the
// run's own agents, and in a team those of the clone's other agents too. Call stop before the run's session ends.
func (s *supervisor) startHeartbeats(ctx context.Context) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var beating sync.WaitGroup
	beating.Go(func() { s.books.KeepAlive(ctx) })
	beating.Go(func() { s.Project.Teams().SendHeartbeats(ctx) })
	return func() {
		cancel()
		beating.Wait()
	}
}

// napLength is how long the loop may sleep if nothing wakes it.
func (s *supervisor) napLength(watchingFiles bool) time.Duration {
	if len(s.jobs) > 0 || s.landing != nil {
		return tick
	}
	nap := s.surveyEvery(watchingFiles)
	for _, account := range s.roster.accounts {
		if left := time.Until(account.pausedUntil); left > 0 {
			nap = min(nap, left)
		}
	}
	return nap
}

// keepTime adds the time since the last call to each running agent's clocks.
func (s *supervisor) keepTime() {
	elapsed := time.Since(s.ticked)
	s.ticked = time.Now()
	if elapsed > longestTick {
		elapsed = tick
	}
	for _, job := range s.jobs {
		if job.observe(elapsed, s.Env) {
			s.books.Note(job.attempt, job.progress)
		}
	}
}

func (s *supervisor) interrupt(received os.Signal) {
	again := s.winding == schedule.Interrupted
	s.winding = schedule.Interrupted
	busy := len(s.jobs) > 0 || s.landing != nil
	switch {
	case s.aborted, !busy:
	case received != os.Interrupt || again:
		s.aborted = true
		s.note("ending what is running; its work is kept")
		if s.landing != nil {
			s.landing.cancel()
		}
	default:
		s.note("starting nothing more; press Ctrl-C again to end what is running")
	}
}

// state gathers the facts for the scheduler.
func (s *supervisor) state() schedule.State {
	now := time.Now()
	state := schedule.State{
		Items: s.items, Limits: s.Limits, Taken: s.taken, Holds: map[todo.ID]schedule.Hold{},
		Workers: agentsOf(s.roster.workers, now), Reviewers: agentsOf(s.roster.reviewers, now),
		Spent: s.spent().Cost, Winding: s.winding, Aborted: s.aborted, Watch: s.Watch,
	}
	for _, job := range s.jobs {
		state.Children = append(state.Children, job.Child)
	}
	if s.landing != nil {
		state.Landing = s.landing.ids
	}
	for id := range s.setbacks.holds {
		state.Holds[id] = s.setbacks.of(id, now)
	}
	return state
}

// spent is the usage of the run's agents, the running ones included.
func (s *supervisor) spent() attempt.Usage {
	spent := s.report.usage
	for _, job := range s.jobs {
		spent = spent.Plus(job.progress.Usage)
	}
	return spent
}
