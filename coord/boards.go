package coord

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/tdq"
	"github.com/tandem/tandem/query"
	"github.com/tandem/tandem/todo"
)

// Boards keeps saved queries. Its methods take a board's id, its name, or its
// name as a shell word: sprint-3 for "Sprint 3".
type Boards struct{ p *Project }

// Boards returns the handle.
func (p *Project) Boards() Boards { return Boards{p} }

// BoardFields are the parts of a board that people set. One that is nil is left
// as it is, or takes its default.
type BoardFields struct {
	Name, Query *string
	ViewMode    *query.ViewMode
}

// BoardResult is what a write did to a board.
type BoardResult struct {
	Action Action        `json:"action"`
	ID     query.BoardID `json:"id"`
	// Repeated says that it had been done already, and nothing changed.
	Repeated bool        `json:"repeated,omitempty"`
	Board    query.Board `json:"board"`
}

// List returns every board: the built-in one, and then the others by name.
func (b Boards) List(ctx context.Context) ([]query.Board, error) {
	return read(ctx, b.p, func(t *txn) ([]query.Board, error) { return t.boards(), nil })
}

func (t *txn) boards() []query.Board {
	boards, builtin := t.Tx.Boards().All(), query.AllIssues()
	// The built-in board is stored only once someone has changed it.
	if n := slices.IndexFunc(boards, func(b query.Board) bool { return b.ID == builtin.ID }); n >= 0 {
		builtin = boards[n]
		boards = slices.Delete(boards, n, n+1)
	}
	slices.SortFunc(boards, func(a, b query.Board) int { return cmp.Compare(a.Slug(), b.Slug()) })
	return slices.Insert(boards, 0, builtin)
}

// Create saves a board, if its query is sound.
func (b Boards) Create(ctx context.Context, fields BoardFields) (BoardResult, error) {
	return write(ctx, b.p, "board create", func(t *txn) (BoardResult, error) {
		board := query.Board{ID: query.NewBoardID(), ViewMode: query.Swimlanes, CreatedAt: t.now}
		fields.set(&board)
		if twin, err := query.FindBoard(t.boards(), board.Name); err == nil && twin.Name == board.Name && twin.Query == board.Query {
			return BoardResult{Action: Created, ID: twin.ID, Repeated: true, Board: twin}, nil
		}
		if err := t.checkBoard(board); err != nil {
			return BoardResult{}, err
		}
		return t.saveBoard(Created, board), nil
	})
}

// Edit changes a board's name, query or layout.
func (b Boards) Edit(ctx context.Context, name string, fields BoardFields) (BoardResult, error) {
	return b.change(ctx, "board edit", name, func(t *txn, board *query.Board) error {
		if board.Builtin && (fields.Name != nil || fields.Query != nil) {
			return builtinStays(board)
		}
		fields.set(board)
		return t.checkBoard(*board)
	})
}

// Delete removes a board, and none of its issues.
func (b Boards) Delete(ctx context.Context, name string) (BoardResult, error) {
	return write(ctx, b.p, "board delete", func(t *txn) (BoardResult, error) {
		board, err := query.FindBoard(t.boards(), name)
		if err != nil {
			return BoardResult{}, err
		}
		if board.Builtin {
			return BoardResult{}, builtinStays(&board)
		}
		t.Tx.Boards().Delete(board.ID)
		return BoardResult{Action: Deleted, ID: board.ID, Board: board}, nil
	})
}

// Move puts an issue at a position, from 1, in its lane of a board.
func (b Boards) Move(ctx context.Context, name, ref string, position int) (BoardResult, error) {
	return b.change(ctx, "board move", name, func(t *txn, board *query.Board) error {
		if position < 1 {
			return fault.New(fault.InvalidInput, "positions start at 1, so there is no position %d", position)
		}
		issue, err := t.issue(ref)
		if err != nil {
			return err
		}
		view, err := t.viewBoard(*board, boardScope{BoardFilter: BoardFilter{All: issue.Status == todo.Closed}})
		if err != nil {
			return err
		}
		for _, lane := range view.Lanes {
			if shown := idsOf(pointers(lane.Issues)); slices.Contains(shown, issue.ID) {
				board.Place(issue.ID, position, shown)
				return nil
			}
		}
		return fault.New(fault.InvalidInput, "%s is not on board %s: it does not match %s", issue.ID, board.Slug(), board.Query).
			WithHint("change the issue with td update, or the query with: td board edit %s --query QUERY", board.ID)
	})
}

// Unposition returns an issue to where the board's query sorts it.
func (b Boards) Unposition(ctx context.Context, name, ref string) (BoardResult, error) {
	return b.change(ctx, "board unposition", name, func(t *txn, board *query.Board) error {
		issue, err := t.anyIssue(ref)
		board.Unplace(issue.ID)
		return err
	})
}

func (b Boards) change(ctx context.Context, command, name string, edit func(*txn, *query.Board) error) (BoardResult, error) {
	return write(ctx, b.p, command, func(t *txn) (BoardResult, error) {
		board, err := query.FindBoard(t.boards(), name)
		if err == nil {
			err = edit(t, &board)
		}
		if err != nil {
			return BoardResult{}, err
		}
		return t.saveBoard(Updated, board), nil
	})
}

func (f BoardFields) set(board *query.Board) {
	assign(&board.Name, f.Name)
	assign(&board.Query, f.Query)
	assign(&board.ViewMode, f.ViewMode)
	board.Name, board.Query = strings.TrimSpace(board.Name), strings.TrimSpace(board.Query)
}

func (t *txn) checkBoard(board query.Board) error {
	q, err := query.Parse(board.Query)
	if err == nil {
		_, err = t.compile(q)
	}
	return cmp.Or(err, board.Validate(t.boards()))
}

func (t *txn) saveBoard(action Action, board query.Board) BoardResult {
	board.UpdatedAt = t.now
	t.Tx.Boards().Put(board.ID, board)
	return BoardResult{Action: action, ID: board.ID, Board: board}
}

func builtinStays(board *query.Board) error {
	return fault.New(fault.Forbidden, "board %q is built in, so it and its query stay", board.Name).
		WithHint("make your own with: td board create NAME --query QUERY")
}

// BoardFilter narrows or widens what a board shows. Closed issues are left out
// unless it, or the board's query, asks for them.
type BoardFilter struct {
	Statuses []todo.Status
	All      bool
	// Limit is the most issues in a lane, or 0 for no limit.
	Limit int
}

// boardScope is a filter, with what only the monitor asks of a board.
type boardScope struct {
	BoardFilter
	// keep narrows the board further, unless it is nil.
	keep func(*todo.Issue) bool
	// latestClosed orders the closed lane by when its issues were closed.
	latestClosed bool
}

// BoardView is a board with the issues that match its query just now.
type BoardView struct {
	Board query.Board
	// Lanes has a lane for each status that the board can show, empty or not. A
	// backlog has one lane, with no status.
	Lanes []Lane
}

// Lane is a board's issues of one status.
type Lane struct {
	Status todo.Status
	Listing
}

// Show evaluates a board.
func (b Boards) Show(ctx context.Context, name string, f BoardFilter) (BoardView, error) {
	return read(ctx, b.p, func(t *txn) (BoardView, error) {
		board, err := query.FindBoard(t.boards(), name)
		if err != nil {
			return BoardView{}, err
		}
		return t.viewBoard(board, boardScope{BoardFilter: f})
	})
}

func (t *txn) viewBoard(board query.Board, f boardScope) (BoardView, error) {
	view := BoardView{Board: board}
	q, err := query.Parse(board.Query)
	if err != nil {
		return view, err
	}
	statuses := slices.DeleteFunc(todo.Statuses(), func(status todo.Status) bool {
		asked := status != todo.Closed || f.All || len(f.Statuses) > 0 || (*tdq.Query)(q).AsksAboutStatus()
		return !asked || !anyOf(f.Statuses, status) || !q.Admits(status)
	})
	if len(statuses) == 0 {
		return view, nil
	}
	issues, err := t.matching(Filter{Query: q, Statuses: statuses, All: true})
	if err != nil {
		return view, err
	}
	if board.ViewMode == query.Backlog {
		statuses = []todo.Status{""}
	}
	lanes := make([]shortlist, len(statuses))
	for n, status := range statuses {
		lanes[n] = shortlist{compare: board.Comparison(q.Sort), limit: f.Limit}
		if status == todo.Closed && f.latestClosed {
			lanes[n].compare = func(a, b *todo.Issue) int { return cmp.Or(b.ClosedAt.Compare(a.ClosedAt), todo.ByUrgency(a, b)) }
		}
	}
	for issue := range issues {
		if f.keep == nil || f.keep(issue) {
			lanes[max(0, slices.Index(statuses, issue.Status))].offer(issue)
		}
	}
	for n, status := range statuses {
		view.Lanes = append(view.Lanes, Lane{status, lanes[n].listing()})
	}
	return view, nil
}
