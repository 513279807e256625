package coord

import (
	"context"
	"slices"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/query"
	"github.com/tandem/tandem/todo"
)

// Pick narrows the choice of the next issue.
type Pick struct {
	// Filter is a condition that the issue must meet, or nil.
	Filter *query.Query
}

// Next returns the best issue for the caller to take, without taking it. With
// none, it fails with the code nothing_ready.
func (c Claims) Next(ctx context.Context, pick Pick) (todo.Issue, error) {
	return read(ctx, c.p, func(t *txn) (todo.Issue, error) { return t.next(pick) })
}

// ClaimNext picks the best issue and starts it in one step, so that callers who
// ask at the same moment get different ones.
func (c Claims) ClaimNext(ctx context.Context, pick Pick) (Result, error) {
	return noticingMerges(ctx, c.p, func() (Result, error) { return c.claimNext(ctx, pick) })
}

// noticingMerges tries again to take an issue if none was ready only because
// what it waits for was merged without td, as by a pull request.
func noticingMerges[V any](ctx context.Context, p *Project, take func() (V, error)) (V, error) {
	taken, err := take()
	if fault.Is(err, fault.NothingReady) {
		if found, _ := p.Landings().recognise(ctx); found > 0 {
			return take()
		}
	}
	return taken, err
}

func (c Claims) claimNext(ctx context.Context, pick Pick) (Result, error) {
	return write(ctx, c.p, "start", func(t *txn) (Result, error) {
		// Asked for first, so that the choice is made once and not on each attempt.
		if _, err := t.head(t.me.Worktree); err != nil {
			return Result{}, err
		}
		issue, err := t.next(pick)
		if err != nil {
			return Result{}, err
		}
		result, err := t.start(&issue, Start{})
		t.setFocus(issue.ID)
		return result, err
	})
}

func (t *txn) next(pick Pick) (todo.Issue, error) {
	matches, err := t.compile(pick.Filter)
	if err != nil {
		return todo.Issue{}, err
	}
	backlog := t.backlog()
	stacked, err := t.stackedHere(backlog.issues)
	if err != nil {
		return todo.Issue{}, err
	}
	stacked = slices.DeleteFunc(stacked, func(issue *todo.Issue) bool { return !matches(issue) || !t.available(issue) })
	for _, issue := range backlog.inOrder() {
		// Stacked work comes after the caller's rework and what is ready in its workspace.
		if len(stacked) > 0 && !t.holds(issue) && issue.Workspace != t.me.Worktree {
			break
		}
		if matches(issue) && t.available(issue) {
			return *issue, nil
		}
	}
	if len(stacked) > 0 {
		return *stacked[0], nil
	}
	none := fault.New(fault.NothingReady, "no issue is ready to take")
	if len(t.awaitingLanding()) > 0 {
		return todo.Issue{}, none.WithHint("approved work frees what depends on it once it lands: td land --all")
	}
	if backlog.heldBack > 0 {
		return todo.Issue{}, none.WithHint("see what an epic holds back with: td blocked; and what waits for review with: td reviewable")
	}
	return todo.Issue{}, none.WithHint("see what waits for review with: td reviewable")
}

// ranked picks from the unsettled issues those that could be started now, best first.
func (t *txn) ranked(unsettled []todo.Issue) []*todo.Issue {
	return t.rankedBy(t.holdbacks(), unsettled)
}

func (t *txn) rankedBy(holdbacks *todo.Holdbacks, unsettled []todo.Issue) []*todo.Issue {
	issues := pointers(unsettled)
	graph := todo.NewGraph(issues)
	today := t.today()
	canStart := func(issue *todo.Issue) bool {
		free := handedOut(issue, today) && t.unattended(issue) && !t.keptElsewhere(issue)
		return free && len(graph.Unmet(issue)) == 0 && len(holdbacks.Of(issue)) == 0
	}

	var rework, here, rest []*todo.Issue
	for _, issue := range issues {
		switch {
		case issue.Status == todo.InProgress && issue.Rework && t.holds(issue):
			rework = append(rework, issue)
		case !canStart(issue):
			continue
		case issue.Workspace == t.me.Worktree:
			here = append(here, issue)
		default:
			rest = append(rest, issue)
		}
	}
	for _, tier := range [][]*todo.Issue{rework, here, rest} {
		graph.Rank(tier)
	}
	return slices.Concat(rework, here, rest)
}

// unattended reports whether an issue is open, or in progress with nobody at it.
func (t *txn) unattended(issue *todo.Issue) bool {
	if issue.Status != todo.InProgress {
		return issue.Status == todo.Open
	}
	return !t.alive(issue.Claim.Session) || issue.Claim.Phase == todo.Moved && t.passesToMe(issue)
}

// handedOut reports whether an issue is work for an agent to pick up today.
func handedOut(issue *todo.Issue, today todo.Date) bool {
	return issue.Type != todo.Epic && !issue.AutoOpened && issue.RedirectTo == "" && !issue.Deferred(today)
}

// available reports whether nobody else is in the way of a ranked issue. It costs
// lookups, so it is asked only of those about to be offered.
func (t *txn) available(issue *todo.Issue) bool {
	if t.holds(issue) {
		return true
	}
	return (issue.Workspace == t.me.Worktree || !t.inOthersFocus(issue.ID)) && !t.touchesLocked(issue)
}
