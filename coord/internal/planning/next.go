package planning

import (
	"context"
	"slices"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/finding"
	"github.com/tandem/tandem/coord/internal/issues"
	"github.com/tandem/tandem/coord/internal/landings"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/lists"
	"github.com/tandem/tandem/todo"
)

// Next returns the best issue for the caller to take, without taking it. With
// none, it fails with the code nothing_ready.
func Next(ctx context.Context, p *engine.Project, pick api.Pick) (todo.Issue, error) {
	return engine.Read(ctx, p, func(t *engine.Txn) (todo.Issue, error) { return next(t, pick) })
}

// ClaimNext picks the best issue and starts it in one step, so that callers who
// ask at the same moment get different ones.
func ClaimNext(ctx context.Context, p *engine.Project, pick api.Pick) (api.Result, error) {
	return NoticingMerges(ctx, p, func() (api.Result, error) { return claimNext(ctx, p, pick) })
}

// NoticingMerges tries again to take an issue if none was ready only because
// what it waits for was merged without td, as by a pull request.
func NoticingMerges[V any](ctx context.Context, p *engine.Project, take func() (V, error)) (V, error) {
	taken, err := take()
	if fault.Is(err, fault.NothingReady) {
		if found, _ := landings.Recognise(ctx, p); found > 0 {
			return take()
		}
	}
	return taken, err
}

func claimNext(ctx context.Context, p *engine.Project, pick api.Pick) (api.Result, error) {
	return engine.Write(ctx, p, "start", func(t *engine.Txn) (api.Result, error) {
		// Asked for first, so that the choice is made once and not on each attempt.
		if _, err := t.Head(t.Me.Worktree); err != nil {
			return api.Result{}, err
		}
		issue, err := next(t, pick)
		if err != nil {
			return api.Result{}, err
		}
		result, err := issues.StartOne(t, &issue, api.Start{})
		t.SetFocus(issue.ID)
		return result, err
	})
}

func next(t *engine.Txn, pick api.Pick) (todo.Issue, error) {
	matches, err := finding.Compile(t, pick.Filter)
	if err != nil {
		return todo.Issue{}, err
	}
	backlog := ReadBacklog(t)
	stacked, err := stackedHere(t, backlog.Issues)
	if err != nil {
		return todo.Issue{}, err
	}
	stacked = slices.DeleteFunc(stacked, func(issue *todo.Issue) bool { return !matches(issue) || !Available(t, issue) })
	for _, issue := range backlog.InOrder() {
		// Stacked work comes after the caller's rework and what is ready in its workspace.
		if len(stacked) > 0 && !t.Holds(issue) && issue.Workspace != t.Me.Worktree {
			break
		}
		if matches(issue) && Available(t, issue) {
			return *issue, nil
		}
	}
	if len(stacked) > 0 {
		return *stacked[0], nil
	}
	none := fault.New(fault.NothingReady, "no issue is ready to take")
	if len(t.AwaitingLanding()) > 0 {
		return todo.Issue{}, none.WithHint("approved work frees what depends on it once it lands: td land --all")
	}
	if backlog.heldBack > 0 {
		return todo.Issue{}, none.WithHint("see what an epic holds back with: td blocked; and what waits for review with: td reviewable")
	}
	return todo.Issue{}, none.WithHint("see what waits for review with: td reviewable")
}

// Ranked picks from the unsettled issues those that could be started now, best first.
func Ranked(t *engine.Txn, unsettled []todo.Issue) []*todo.Issue {
	return rankedBy(t, t.Holdbacks(), unsettled)
}

func rankedBy(t *engine.Txn, holdbacks *todo.Holdbacks, unsettled []todo.Issue) []*todo.Issue {
	issues := lists.Pointers(unsettled)
	graph := todo.NewGraph(issues)
	today := t.Today()
	canStart := func(issue *todo.Issue) bool {
		free := handedOut(issue, today) && unattended(t, issue) && !t.ReservedElsewhere(issue)
		return free && len(graph.Unmet(issue)) == 0 && len(holdbacks.Of(issue)) == 0
	}

	var rework, here, rest []*todo.Issue
	for _, issue := range issues {
		switch {
		case issue.Status == todo.InProgress && issue.Rework && t.Holds(issue):
			rework = append(rework, issue)
		case !canStart(issue):
			continue
		case issue.Workspace == t.Me.Worktree:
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
func unattended(t *engine.Txn, issue *todo.Issue) bool {
	if issue.Status != todo.InProgress {
		return issue.Status == todo.Open
	}
	return !t.Alive(issue.Claim.Session) || issue.Claim.Phase == todo.Moved && t.PassesToMe(issue)
}

// handedOut reports whether an issue is work for an agent to pick up today.
func handedOut(issue *todo.Issue, today todo.Date) bool {
	return issue.Type != todo.Epic && !issue.AutoOpened && issue.RedirectTo == "" && !issue.Deferred(today)
}

// Available reports whether nobody else is in the way of a ranked issue. It costs
// lookups, so it is asked only of those about to be offered.
func Available(t *engine.Txn, issue *todo.Issue) bool {
	if t.Holds(issue) {
		return true
	}
	return (issue.Workspace == t.Me.Worktree || !t.InOthersFocus(issue.ID)) && !t.TouchesLocked(issue)
}
