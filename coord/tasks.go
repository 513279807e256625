package coord

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/review"
	"github.com/tandem/tandem/todo"
)

// Begin creates an issue and puts it in the caller's focus. It claims nothing.
func (j Journal) Begin(ctx context.Context, fields Fields) (Result, error) {
	return write(ctx, j.p, "create", func(t *txn) (Result, error) {
		issue, err := t.create(fields)
		if err != nil {
			return Result{}, err
		}
		t.setFocus(issue.ID)
		return t.withRelated(t.result(Created, &issue)), nil
	})
}

// Conclude takes issues as far towards closed as the caller may. What an
// implementer calls done is submitted for review, and keeps its outcome for when
// it is approved. Anything else is [Issues.Close].
func (j Journal) Conclude(ctx context.Context, req Close) ([]Result, error) {
	return each(ctx, j.p, "close", req.Issues, func(t *txn, issue *todo.Issue) (Result, error) {
		tag, err := todo.ParseOutcomeTag(string(cmp.Or(req.Tag, todo.Done)))
		if err = cmp.Or(err, text.Check("the outcome", req.Outcome)); err != nil {
			return Result{}, err
		}
		_, outsider := review.PartyOf(t.me).Standing(issue.Implementers)
		if outsider || tag != todo.Done || issue.Status == todo.Closed {
			return t.close(issue, req)
		}
		t.Command = "review"
		issue.Outcome = cmp.Or(req.Outcome, issue.Outcome)
		return t.submit(issue, Submit{Move: req.Move})
	})
}

// AddExternal notes references to other systems, such as tickets or URLs.
func (i Issues) AddExternal(ctx context.Context, ref string, external ...string) (Result, error) {
	if len(distinct(external)) == 0 {
		return Result{}, fault.New(fault.InvalidInput, "the reference is empty")
	}
	return write(ctx, i.p, "external", func(t *txn) (Result, error) {
		issue, err := t.issue(ref)
		if err != nil {
			return Result{}, err
		}
		issue.External = distinct(slices.Concat(issue.External, external))
		return t.done(Updated, &issue), issue.Validate()
	})
}

// Idle is an unfinished issue, and when anything last happened to it.
type Idle struct {
	Brief
	ActiveAt time.Time `json:"last_activity"`
	Days     int       `json:"idle_days"`
}

// Stale returns the unfinished issues that nothing has happened to for so long,
// the longest idle first. Those put off until a later day are not idle.
func (i Issues) Stale(ctx context.Context, idle time.Duration) ([]Idle, error) {
	return read(ctx, i.p, func(t *txn) ([]Idle, error) {
		stale, today := []Idle{}, t.today()
		for _, issue := range t.Issues().Unsettled() {
			if t.idleFor(idle, &issue, today) {
				stale = append(stale, Idle{briefOf(&issue), issue.ActiveAt(), int(t.now.Sub(issue.ActiveAt()) / (24 * time.Hour))})
			}
		}
		slices.SortStableFunc(stale, func(a, b Idle) int { return a.ActiveAt.Compare(b.ActiveAt) })
		return stale, nil
	})
}

func (t *txn) idleFor(idle time.Duration, issue *todo.Issue, today todo.Date) bool {
	return t.now.Sub(issue.ActiveAt()) >= idle && issue.Status != todo.Closed && !issue.Deferred(today)
}
