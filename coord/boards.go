package coord

import (
	"context"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/boards"
	"github.com/tandem/tandem/query"
)

// Boards keeps saved queries. Its methods take a board's id, its name, or its
// name as a shell word: sprint-3 for "Sprint 3".
type Boards struct{ p *Project }

// Boards returns the handle.
func (p *Project) Boards() Boards { return Boards{p} }

// List returns every board: the built-in one, and then the others by name.
func (b Boards) List(ctx context.Context) ([]query.Board, error) {
	return boards.List(ctx, b.p.engine)
}

// Create saves a board. It refuses a query that does not compile.
func (b Boards) Create(ctx context.Context, fields BoardFields) (BoardResult, error) {
	return boards.Create(ctx, b.p.engine, fields)
}

// Edit changes a board's name, query or layout.
func (b Boards) Edit(ctx context.Context, name string, fields BoardFields) (BoardResult, error) {
	return boards.Edit(ctx, b.p.engine, name, fields)
}

// Delete removes a board, and none of its issues.
func (b Boards) Delete(ctx context.Context, name string) (BoardResult, error) {
	return boards.Delete(ctx, b.p.engine, name)
}

// Move puts an issue at a position, from 1, in its lane of a board.
func (b Boards) Move(ctx context.Context, name, ref string, position int) (BoardResult, error) {
	return boards.Move(ctx, b.p.engine, name, ref, position)
}

// Unposition returns an issue to where the board's query sorts it.
func (b Boards) Unposition(ctx context.Context, name, ref string) (BoardResult, error) {
	return boards.Unposition(ctx, b.p.engine, name, ref)
}

// Show returns a board with the issues that match its query now.
func (b Boards) Show(ctx context.Context, name string, f BoardFilter) (BoardView, error) {
	return boards.Show(ctx, b.p.engine, name, f)
}

// BoardFields are the parts of a board that people set.
type BoardFields = api.BoardFields

// BoardResult is what a write did to a board.
type BoardResult = api.BoardResult

// BoardFilter narrows or widens what a board shows.
type BoardFilter = api.BoardFilter

// BoardView is a board with the issues that match its query just now.
type BoardView = api.BoardView

// Lane is a board's issues of one status.
type Lane = api.Lane
