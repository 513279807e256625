package sessions

import (
	"context"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/forecast"
	"github.com/tandem/tandem/coord/internal/notes"
	"github.com/tandem/tandem/coord/internal/planning"
	"github.com/tandem/tandem/coord/internal/submissions"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/lists"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

// sectionSize is the most items that a section of the briefing shows. The rest are only counted.
const sectionSize = 5

// add counts an item in a section. Building an item may read a timeline, so that is done only if it will be shown.
func add[T any](s *api.Section[T], item func() T) { addUpTo(sectionSize, s, item) }

// overseenSize is sectionSize for what only a person is shown, who needs to see every agent and question.
const overseenSize = 50

func addUpTo[T any](size int, s *api.Section[T], item func() T) {
	s.Total++
	if len(s.Items) < size {
		s.Items = append(s.Items, item())
	}
}

// Brief returns the caller's briefing. With newSession it first starts a
// successor to the caller's session.
func Brief(ctx context.Context, p *engine.Project, newSession bool) (api.Briefing, error) {
	if !newSession {
		return engine.ReadAndRegister(ctx, p, BuildBriefing)
	}
	return engine.Write(ctx, p, "session", func(t *engine.Txn) (api.Briefing, error) {
		startNewSession(t)
		return BuildBriefing(t)
	})
}

// BuildBriefing says what the caller has in hand, what waits for it, and what it could take next.
func BuildBriefing(t *engine.Txn) (api.Briefing, error) {
	b := api.Briefing{Me: t.SessionInfo(t.Me)}
	if issue, ok := t.Focus(); ok {
		b.Focus = new(assignment(t, &issue))
	}
	if work, ok := t.WorkSessions().Active(t.Me.Line); ok {
		b.WorkSession = &work
	}
	for _, note := range notes.Pinned(t) {
		add(&b.Pinned, func() todo.Note { return note })
	}
	for _, question := range t.OpenQuestions() {
		addUpTo(overseenSize, &b.Questions, func() api.Question { return question })
	}
	backlog := planning.ReadBacklog(t)
	underWay := func(issue *todo.Issue) bool { return issue.Status != todo.Open && issue.Status != todo.Closed }
	for _, issue := range lists.ByUrgency(backlog.Issues, underWay) {
		addUnderWay(t, &b, &issue)
	}
	awaitsLanding := func(issue *todo.Issue) bool { return issue.Landing == todo.AwaitsLanding }
	for _, issue := range lists.ByUrgency(backlog.Issues, awaitsLanding) {
		add(&b.ToLand, func() todo.Issue { return issue })
	}
	for n, issue := range backlog.InOrder() {
		if t.Holds(issue) || !planning.Available(t, issue) {
			continue
		}
		add(&b.Ready, func() todo.Issue { return *issue })
		if b.Ready.Total == sectionSize {
			// The rest are counted without asking whether each is available, which would cost a lookup for each.
			b.Ready.Total += backlog.Ready - 1 - n
			break
		}
	}
	err := addGitFacts(t, &b)
	return b, err
}

// addGitFacts says whether the caller's worktree is behind its base, and whether its submissions are stale.
func addGitFacts(t *engine.Txn, b *api.Briefing) (err error) {
	for i := range b.Submitted.Items {
		submitted := &b.Submitted.Items[i]
		submitted.Stale, err = submissions.LooksStale(t, &submitted.Issue)
		if err != nil && !fault.Is(err, fault.Git) {
			return err
		}
	}
	b.Lag, err = forecast.Lag(t, t.Me.Worktree)
	return err
}

// addUnderWay puts an issue that is neither open nor closed in the sections where it belongs.
func addUnderWay(t *engine.Txn, b *api.Briefing, issue *todo.Issue) {
	asAssignment := func() api.Assignment { return assignment(t, issue) }
	switch {
	case issue.Status == todo.InReview:
		b.InReview++
		if submissions.MayApprove(t, issue) {
			add(&b.Reviewable, func() todo.Issue { return *issue })
		} else if t.Holds(issue) {
			add(&b.Submitted, asAssignment)
		}
	case issue.Status == todo.Blocked:
		add(&b.Blocked, func() api.WaitingIssue {
			return api.WaitingIssue{Issue: *issue, DependsOn: lists.NonNil(t.UnmetDependencies(issue))}
		})
		if t.Holds(issue) {
			add(&b.InProgress, asAssignment)
		}
	case t.Holds(issue) && issue.Rework:
		add(&b.Rework, asAssignment)
	case t.Holds(issue):
		add(&b.InProgress, asAssignment)
	case issue.Claim.Held():
		addHeldByAnother(t, b, issue)
	}
}

// addHeldByAnother says who has an issue, or who died with it.
func addHeldByAnother(t *engine.Txn, b *api.Briefing, issue *todo.Issue) {
	asHolding := func() api.Holding { return HoldingOf(t, issue, issue.Claim.Session) }
	departure, gone := DepartureOf(t, issue)
	switch {
	case gone && departure.Died():
		addUpTo(overseenSize, &b.Died, asHolding)
	case gone && departure.Excused():
		// Nobody is working on it, and it is listed among the ready.
	default:
		addUpTo(overseenSize, &b.Working, asHolding)
	}
}

// assignment is an issue with its last handoff and, if it was sent back, the latest reason why.
func assignment(t *engine.Txn, issue *todo.Issue) api.Assignment {
	a := api.Assignment{Issue: *issue, Offered: t.PassesToMe(issue)}
	timeline := t.Entries().Of(issue.ID)
	if last, ok := journal.LastHandoff(timeline); ok {
		a.Handoff = api.HandoffOf(last)
	}
	for _, entry := range timeline {
		if entry.Open && entry.Stands() {
			a.Asked = entry.Text
		}
	}
	if issue.Rework {
		last := journal.LastRound(timeline)
		a.Rejection, a.RejectionPoints = last.Reason, last.Points
	}
	return a
}
