package coord

import (
	"context"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/issues"
	"github.com/tandem/tandem/coord/internal/landings"
	"github.com/tandem/tandem/coord/internal/planning"
	"github.com/tandem/tandem/query"
	"github.com/tandem/tandem/todo"
)

// Claims decides who works on what. An issue has at most one holder.
type Claims struct{ p *Project }

// Claims returns the handle.
func (p *Project) Claims() Claims { return Claims{p} }

// Start claims issues for the caller. Given one, it also puts that in focus.
func (c Claims) Start(ctx context.Context, req Start) ([]Result, error) {
	return issues.Start(ctx, c.p.engine, req)
}

// Unstart gives issues up. They are open again, for anyone.
func (c Claims) Unstart(ctx context.Context, move Move) ([]Result, error) {
	return issues.Unstart(ctx, c.p.engine, move)
}

// Block marks issues as unable to go on. A holder keeps its claim, and is told.
func (c Claims) Block(ctx context.Context, move Move) ([]Result, error) {
	return issues.Block(ctx, c.p.engine, move)
}

// Unblock returns issues to their holders, or to open if they have none.
func (c Claims) Unblock(ctx context.Context, move Move) ([]Result, error) {
	return issues.Unblock(ctx, c.p.engine, move)
}

// Focus makes an issue the one that the caller's commands mean when they name none.
func (c Claims) Focus(ctx context.Context, ref string) (Result, error) {
	return issues.Focus(ctx, c.p.engine, ref)
}

// Unfocus clears the caller's focus, and returns what it was, if anything.
func (c Claims) Unfocus(ctx context.Context) (todo.ID, error) {
	return issues.Unfocus(ctx, c.p.engine)
}

// Next returns the best issue for the caller to take, without taking it. With
// none, it fails with the code nothing_ready.
func (c Claims) Next(ctx context.Context, pick Pick) (todo.Issue, error) {
	landings.NoticeUpstream(ctx, c.p.engine)
	return planning.Next(ctx, c.p.engine, pick.Filter)
}

// ClaimNext picks the best issue and starts it in one step, so that callers who
// ask at the same moment get different ones.
func (c Claims) ClaimNext(ctx context.Context, pick Pick) (Result, error) {
	landings.NoticeUpstream(ctx, c.p.engine)
	return planning.ClaimNext(ctx, c.p.engine, pick.Filter)
}

// Release gives up, for their holders, the issues that a sweep chooses. As with
// Unstart, those of a live session need Take.
func (c Claims) Release(ctx context.Context, sweep Sweep) ([]Result, error) {
	return issues.Release(ctx, c.p.engine, sweep)
}

// Start is a request to start issues.
type Start = api.Start

// Pick narrows the choice of the next issue.
type Pick struct {
	// Filter is a condition that the issue must meet, or nil.
	Filter *query.Query
}

// Sweep chooses issues in progress by who holds them.
type Sweep = api.Sweep
