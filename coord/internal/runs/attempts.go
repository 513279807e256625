package runs

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/rules/attempt"
	"github.com/tandem/tandem/internal/rules/schedule"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/review"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// longestReason bounds what an attempt keeps of why it ended. The whole of it is in the output or the timeline.
const longestReason = 1000

// Open records that this run takes the next step on an issue. It fails with the code conflict if the issue has
// moved on since the survey, as when another run was quicker.
func (r *Run) Open(ctx context.Context, start schedule.Start, limit attempt.Tally) (attempt.Attempt, error) {
	a := attempt.Attempt{Issue: start.Item.ID, Agent: start.Agent, Name: r.name(), Run: r.record}
	switch start.Item.Need {
	case schedule.Work:
		a.Role, a.Stage = attempt.Work, attempt.Preparing
	case schedule.Review:
		a.Role, a.Stage = attempt.Review, attempt.Reviewing
	default:
		a.Role, a.Stage = attempt.Check, attempt.Checking
	}
	p := r.p
	if a.Role != attempt.Check {
		a.Name = fmt.Sprintf("%s-%d", r.name(), r.agents.Add(1))
		var err error
		p, err = r.as(ctx, a, r.p.Dir)
		if err != nil {
			return a, err
		}
	}
	return engine.Write(ctx, p, engine.RunsOwn, func(t *engine.Txn) (attempt.Attempt, error) {
		issue, history, err := r.requireNeed(t, start.Item, limit)
		if err != nil {
			return a, err
		}
		a.Number, a.Entries, a.StartedAt = len(history)+1, issue.Entries, t.Now
		if a.Role != attempt.Work {
			a.Commit = issue.Submission.Commit
		}
		t.Attempts().Put(a)
		return a, reserve(t, &issue, a)
	})
}

// requireNeed refuses a step unless the issue still needs it.
func (r *Run) requireNeed(t *engine.Txn, was schedule.Item, limit attempt.Tally) (todo.Issue, attempt.History, error) {
	issue, _ := t.Issues().Get(was.ID)
	history := t.Attempts().Of(was.ID)
	s := survey{t: t, run: r.record, scope: schedule.Scope{Limit: limit, Ready: 1}}
	busy := slices.ContainsFunc(history, attempt.Attempt.Open)
	if busy || issue.Settled() || s.item(&issue, true, nil).Need != was.Need {
		return issue, history, fault.New(fault.Conflict, "someone else has taken up %s", was.ID)
	}
	return issue, history, nil
}

// reserve keeps people and other agents off an issue while its attempt is being prepared.
func reserve(t *engine.Txn, issue *todo.Issue, a attempt.Attempt) error {
	if a.Role == attempt.Check {
		return nil
	}
	t.SetFocus(issue.ID)
	if a.Role == attempt.Review || issue.Claim.Held() {
		return nil
	}
	return t.GrantLocks(t.TouchLocks(issue, t.Me.ID), issue.ID)
}

// step is a use case on an open attempt and its issue.
type step func(t *engine.Txn, issue *todo.Issue, a *attempt.Attempt) error

// advance runs a step and stores the attempt as the step leaves it. If the step gave it an outcome, that ends it.
// It is tried even if ctx has ended, since how an interrupted attempt ended must be stored too.
func (r *Run) advance(ctx context.Context, p *engine.Project, was attempt.Attempt, do step) (attempt.Attempt, error) {
	var me session.Session
	a, err := writePatiently(ctx, p, func(t *engine.Txn) (attempt.Attempt, error) {
		me = t.Me
		a, _ := t.Attempts().Get(was)
		if !a.Open() || a.Run.ID != r.record.ID {
			return a, fault.New(fault.Conflict, "another run has taken over %s", was.Issue)
		}
		issue, _ := t.Issues().Get(a.Issue)
		if err := do(t, &issue, &a); err != nil {
			return a, err
		}
		if !a.Open() {
			end(t, &issue, &a)
		}
		t.Attempts().Put(a)
		return a, nil
	})
	if err != nil {
		return was, err
	}
	if !a.Open() && a.Agent.Kind != "" {
		p.Store.Forget(me)
	}
	return a, nil
}

// writePatiently waits, until ctx ends, for a team's database that is away. To give up would lose how an agent
// ended, so that its work is paid for again, or leave approved work unlanded.
func writePatiently[R any](ctx context.Context, p *engine.Project, use func(*engine.Txn) (R, error)) (R, error) {
	for {
		result, err := engine.Write(context.WithoutCancel(ctx), p, engine.RunsOwn, use)
		if !fault.Is(err, fault.Unreachable) && !fault.Is(err, fault.OutcomeUnknown) {
			return result, err
		}
		select {
		case <-ctx.Done():
			return result, err
		case <-time.After(2 * time.Second):
		}
	}
}

// end finishes an attempt that has its outcome. Its agent's session ends with it, so that the next worker, or a
// person, can take the issue at once.
func end(t *engine.Txn, issue *todo.Issue, a *attempt.Attempt) {
	a.EndedAt = t.Now
	a.Reason = text.Clip(text.Safe(a.Reason), longestReason)
	if a.Agent.Kind == "" {
		return
	}
	if slices.Contains([]attempt.Outcome{attempt.Failed, attempt.TimedOut, attempt.NoChange}, a.Outcome) {
		t.RecordText(issue, journal.Audit, fmt.Sprintf("an attempt by %s failed: %s", a.Agent, a.Reason))
	}
	if a.Outcome == attempt.NoVerdict {
		t.RecordText(issue, journal.Audit, fmt.Sprintf("a review by %s gave no verdict: %s", a.Agent, a.Reason))
	}
	t.EndSession(t.Me)
}

// entriesDuring is the part of an issue's timeline that was written since an attempt began.
func entriesDuring(t *engine.Txn, issue *todo.Issue, a attempt.Attempt) []journal.Entry {
	if issue.Entries <= a.Entries {
		return nil
	}
	return slices.DeleteFunc(t.Entries().Of(issue.ID), func(entry journal.Entry) bool {
		_, place := entry.ID.Split()
		return place <= a.Entries || !entry.Stands() || entry.Suggested
	})
}

// stillSubmitted reports whether the commit that an attempt checks or reviews still waits for a verdict.
func stillSubmitted(issue *todo.Issue, a attempt.Attempt) bool {
	return !issue.Deleted() && issue.Status == todo.InReview && issue.Submission.Commit == a.Commit
}

// sendBack returns a submission to its holder, as a failed landing does. That is nobody's verdict.
func sendBack(t *engine.Txn, issue *todo.Issue, why string) error {
	tip, err := t.TipOf(issue)
	if err != nil {
		return err
	}
	verdict := review.Verdict{Decision: review.Rejected, Commit: issue.Submission.Commit, RequestedBy: issue.RequestedBy}
	t.RecordEntry(journal.Entry{Issue: issue.ID, Type: journal.Reviewed, Text: why, Git: tip, Verdict: verdict})
	issue.SendBack(issue.Claim.Session)
	t.LeaveNotice(issue.Claim.Session, "%s is yours again: %s", issue.ID, why)
	t.Save(issue)
	return nil
}

// SetAside blocks an issue that has used up its attempts or its rounds. It fails as [Run.Open] does.
func (r *Run) SetAside(ctx context.Context, item schedule.Item, limit attempt.Tally) error {
	_, err := engine.Write(ctx, r.p, "block", func(t *engine.Txn) (struct{}, error) {
		issue, history, err := r.requireNeed(t, item, limit)
		if err != nil {
			return struct{}{}, err
		}
		issue.Block()
		t.RecordText(&issue, journal.Blocker, history.Exhausted(limit))
		t.Save(&issue)
		last := history[len(history)-1]
		last.SetAside = true
		t.Attempts().Put(last)
		return struct{}{}, nil
	})
	return err
}

// Recover takes over an attempt that was left open, and finishes it. Work whose worker had ended normally is
// submitted. Anything else is cut off, which costs the issue nothing. Its processes must have been ended first.
func (r *Run) Recover(ctx context.Context, was attempt.Attempt) (attempt.Attempt, error) {
	a, err := engine.Write(ctx, r.p, engine.RunsOwn, func(t *engine.Txn) (attempt.Attempt, error) {
		a, _ := t.Attempts().Get(was)
		if !a.Open() || a.Run.ID != was.Run.ID {
			return a, fault.New(fault.Conflict, "another run has taken over %s", was.Issue)
		}
		if a.Run.ID != r.record.ID && !abandoned(t, a) {
			return a, fault.New(fault.Conflict, "the run that has %s is alive after all", was.Issue)
		}
		a.Run.ID, a.Run.Process, a.Run.Host = r.record.ID, r.record.Process, r.record.Host
		t.Attempts().Put(a)
		return a, nil
	})
	if err != nil {
		return a, err
	}
	ending := attempt.Ending{Outcome: attempt.CutOff, Reason: attempt.RunDied, Usage: progressOf(r.p, a).Usage}
	switch {
	case a.Role == attempt.Check, a.Role == attempt.Land:
		return r.advance(ctx, r.p, a, endAs(ending))
	case a.Role == attempt.Review:
		return r.concludeReview(ctx, a, ending)
	case a.Stage == attempt.Submitting && r.p.RootOf(a.Worktree) != "":
		return r.concludeWork(ctx, a, attempt.Ending{Usage: a.Usage})
	default:
		return r.concludeWork(ctx, a, ending)
	}
}

// endAs is the step that only ends an attempt.
func endAs(ending attempt.Ending) step {
	return func(_ *engine.Txn, _ *todo.Issue, a *attempt.Attempt) error {
		a.Outcome, a.Reason = ending.Outcome, ending.Reason
		return nil
	}
}

// endingOf is how an attempt ends when one of the run's own steps has failed, or was cancelled.
func endingOf(ctx context.Context, err error) attempt.Ending {
	if ctx.Err() != nil {
		return attempt.Ending{Outcome: attempt.CutOff, Reason: "it was stopped"}
	}
	return attempt.Ending{Outcome: attempt.Trouble, Reason: err.Error()}
}
