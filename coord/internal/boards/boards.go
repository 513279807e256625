package boards

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/finding"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/lists"
	"github.com/tandem/tandem/query"
	"github.com/tandem/tandem/todo"
)

// List returns every board: the built-in one, and then the others by name.
func List(ctx context.Context, p *engine.Project) ([]query.Board, error) {
	return engine.Read(ctx, p, func(t *engine.Txn) ([]query.Board, error) { return Boards(t), nil })
}

// Boards is [List] within a transaction.
func Boards(t *engine.Txn) []query.Board {
	boards := t.Boards().All()
	builtin := query.AllIssues()
	// The built-in board is stored only once someone has changed it.
	if n := slices.IndexFunc(boards, func(b query.Board) bool { return b.ID == builtin.ID }); n >= 0 {
		builtin = boards[n]
		boards = slices.Delete(boards, n, n+1)
	}
	slices.SortFunc(boards, func(a, b query.Board) int { return cmp.Compare(a.Slug(), b.Slug()) })
	return slices.Insert(boards, 0, builtin)
}

// Create saves a new board. If one with the same name and query exists, it returns that one.
func Create(ctx context.Context, p *engine.Project, fields api.BoardFields) (api.BoardResult, error) {
	return engine.Write(ctx, p, "board create", func(t *engine.Txn) (api.BoardResult, error) {
		board := query.Board{ID: query.NewBoardID(), ViewMode: query.Swimlanes, CreatedAt: t.Now}
		applyFields(&board, fields)
		existing, err := query.FindBoard(Boards(t), board.Name)
		if err == nil && existing.Name == board.Name && existing.Query == board.Query {
			return api.BoardResult{Action: api.Created, ID: existing.ID, Repeated: true, Board: existing}, nil
		}
		if err := checkBoard(t, board); err != nil {
			return api.BoardResult{}, err
		}
		return saveBoard(t, api.Created, board), nil
	})
}

// Edit changes a board's name, query or layout.
func Edit(ctx context.Context, p *engine.Project, name string, fields api.BoardFields) (api.BoardResult, error) {
	return change(ctx, p, "board edit", name, func(t *engine.Txn, board *query.Board) error {
		redefines := fields.Name != nil || fields.Query != nil
		if board.Builtin && redefines {
			return refuseBuiltin(board)
		}
		applyFields(board, fields)
		return checkBoard(t, *board)
	})
}

// Delete removes a board, and none of its issues.
func Delete(ctx context.Context, p *engine.Project, name string) (api.BoardResult, error) {
	return engine.Write(ctx, p, "board delete", func(t *engine.Txn) (api.BoardResult, error) {
		board, err := query.FindBoard(Boards(t), name)
		if err != nil {
			return api.BoardResult{}, err
		}
		if board.Builtin {
			return api.BoardResult{}, refuseBuiltin(&board)
		}
		t.Boards().Delete(board.ID)
		return api.BoardResult{Action: api.Deleted, ID: board.ID, Board: board}, nil
	})
}

// Move puts an issue at a position, from 1, in its lane of a board.
func Move(ctx context.Context, p *engine.Project, name, ref string, position int) (api.BoardResult, error) {
	return change(ctx, p, "board move", name, func(t *engine.Txn, board *query.Board) error {
		if position < 1 {
			return fault.New(fault.InvalidInput, "positions start at 1, so there is no position %d", position)
		}
		issue, err := t.FindIssue(ref)
		if err != nil {
			return err
		}
		filter := api.BoardFilter{All: issue.Status == todo.Closed}
		view, err := ViewBoard(t, *board, BoardScope{BoardFilter: filter})
		if err != nil {
			return err
		}
		for _, lane := range view.Lanes {
			shown := lists.IDsOf(lists.Pointers(lane.Issues))
			if slices.Contains(shown, issue.ID) {
				board.Place(issue.ID, position, shown)
				return nil
			}
		}
		return fault.New(fault.InvalidInput,
			"%s is not on board %s: it does not match %s", issue.ID, board.Slug(), board.Query).
			WithHint("change the issue with td update, or the query with: td board edit %s --query QUERY", board.ID)
	})
}

// Unposition returns an issue to where the board's query sorts it.
func Unposition(ctx context.Context, p *engine.Project, name, ref string) (api.BoardResult, error) {
	return change(ctx, p, "board unposition", name, func(t *engine.Txn, board *query.Board) error {
		issue, err := t.FindIssueEvenDeleted(ref)
		if err != nil {
			return err
		}
		board.Unplace(issue.ID)
		return nil
	})
}

// change finds a board, edits it and saves it, in one transaction.
func change(
	ctx context.Context, p *engine.Project, command, name string, edit func(*engine.Txn, *query.Board) error,
) (api.BoardResult, error) {
	return engine.Write(ctx, p, command, func(t *engine.Txn) (api.BoardResult, error) {
		board, err := query.FindBoard(Boards(t), name)
		if err != nil {
			return api.BoardResult{}, err
		}
		if err := edit(t, &board); err != nil {
			return api.BoardResult{}, err
		}
		return saveBoard(t, api.Updated, board), nil
	})
}

func applyFields(board *query.Board, f api.BoardFields) {
	lists.Assign(&board.Name, f.Name)
	lists.Assign(&board.Query, f.Query)
	lists.Assign(&board.ViewMode, f.ViewMode)
	board.Name = strings.TrimSpace(board.Name)
	board.Query = strings.TrimSpace(board.Query)
}

// checkBoard refuses a board that could not be shown. Compiling its query finds the faults that parsing cannot, such
// as an issue that does not exist.
func checkBoard(t *engine.Txn, board query.Board) error {
	q, err := query.Parse(board.Query)
	if err != nil {
		return err
	}
	if _, err := finding.Compile(t, q); err != nil {
		return err
	}
	return board.Validate(Boards(t))
}

func saveBoard(t *engine.Txn, action api.Action, board query.Board) api.BoardResult {
	board.UpdatedAt = t.Now
	t.Boards().Put(board.ID, board)
	return api.BoardResult{Action: action, ID: board.ID, Board: board}
}

func refuseBuiltin(board *query.Board) error {
	return fault.New(fault.Forbidden, "board %q is built in, so it and its query stay", board.Name).
		WithHint("make your own with: td board create NAME --query QUERY")
}
