package planning

import (
	"context"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/finding"
	"github.com/tandem/tandem/coord/internal/issues"
	"github.com/tandem/tandem/coord/internal/landings"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/query"
	"github.com/tandem/tandem/todo"
)

// Next returns the best issue for the caller to take, without taking it. That is one that was handed on to
// the caller, or else the first in the order of [todo.Picker].
func Next(ctx context.Context, p *engine.Project, filter *query.Query) (todo.Issue, error) {
	return engine.Read(ctx, p, func(t *engine.Txn) (todo.Issue, error) { return chooseNext(t, filter) })
}

// ClaimNext picks the best issue and starts it in one transaction, so that callers who
// ask at the same moment get different ones.
func ClaimNext(ctx context.Context, p *engine.Project, filter *query.Query) (api.Result, error) {
	return NoticingMerges(ctx, p, func() (api.Result, error) {
		return engine.Write(ctx, p, "start", func(t *engine.Txn) (api.Result, error) { return startNext(t, filter) })
	})
}

// NoticingMerges calls take. If nothing is ready, it looks for approved work that was merged
// without td, as by a pull request. That may have freed an issue, so it then calls take again.
func NoticingMerges[V any](ctx context.Context, p *engine.Project, take func() (V, error)) (V, error) {
	taken, err := take()
	if !fault.Is(err, fault.NothingReady) {
		return taken, err
	}
	merged, _ := landings.Recognise(ctx, p) // if this fails, "nothing is ready" is still the answer
	if merged > 0 {
		return take()
	}
	return taken, err
}

func startNext(t *engine.Txn, filter *query.Query) (api.Result, error) {
	// Starting needs HEAD, and asking git for it makes the transaction run again.
	// To ask before choosing saves reading the backlog twice.
	if _, err := t.Head(t.Me.Worktree); err != nil {
		return api.Result{}, err
	}
	issue, err := chooseNext(t, filter)
	if err != nil {
		return api.Result{}, err
	}
	warnOfUnfinished(t, issue.ID)
	result, err := issues.StartOne(t, &issue, api.Start{})
	t.SetFocus(issue.ID)
	return result, err
}

func chooseNext(t *engine.Txn, filter *query.Query) (todo.Issue, error) {
	matches, err := finding.Compile(t, filter)
	if err != nil {
		return todo.Issue{}, err
	}
	if issue, ok := handedToMe(t); ok && matches(&issue) {
		return issue, nil
	}
	backlog, err := readBacklogWithStacked(t)
	if err != nil {
		return todo.Issue{}, err
	}
	for _, issue := range backlog.InOrder() {
		if matches(issue) && Available(t, issue) {
			return *issue, nil
		}
	}
	return todo.Issue{}, nothingReady(t, backlog)
}

// nothingReady is the error for an empty backlog, with a hint at what would free more work.
func nothingReady(t *engine.Txn, backlog Backlog) error {
	none := fault.New(fault.NothingReady, "no issue is ready to take")
	switch {
	case len(t.AwaitingLanding()) > 0:
		return none.WithHint("approved work frees what depends on it once it lands: td land --all")
	case backlog.anyHeldBack:
		return none.WithHint(
			"see what an epic holds back with: td blocked; and what waits for review with: td reviewable")
	default:
		return none.WithHint("see what waits for review with: td reviewable")
	}
}
