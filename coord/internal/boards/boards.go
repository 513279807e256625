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
	"github.com/tandem/tandem/internal/query/tdq"
	"github.com/tandem/tandem/query"
	"github.com/tandem/tandem/todo"
)

// List returns every board: the built-in one, and then the others by name.
func List(ctx context.Context, p *engine.Project) ([]query.Board, error) {
	return engine.Read(ctx, p, func(t *engine.Txn) ([]query.Board, error) { return Boards(t), nil })
}

func Boards(t *engine.Txn) []query.Board {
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
func Create(ctx context.Context, p *engine.Project, fields api.BoardFields) (api.BoardResult, error) {
	return engine.Write(ctx, p, "board create", func(t *engine.Txn) (api.BoardResult, error) {
		board := query.Board{ID: query.NewBoardID(), ViewMode: query.Swimlanes, CreatedAt: t.Now}
		set(fields, &board)
		if twin, err := query.FindBoard(Boards(t), board.Name); err == nil && twin.Name == board.Name && twin.Query == board.Query {
			return api.BoardResult{Action: api.Created, ID: twin.ID, Repeated: true, Board: twin}, nil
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
		if board.Builtin && (fields.Name != nil || fields.Query != nil) {
			return builtinStays(board)
		}
		set(fields, board)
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
			return api.BoardResult{}, builtinStays(&board)
		}
		t.Tx.Boards().Delete(board.ID)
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
		view, err := ViewBoard(t, *board, BoardScope{BoardFilter: api.BoardFilter{All: issue.Status == todo.Closed}})
		if err != nil {
			return err
		}
		for _, lane := range view.Lanes {
			if shown := lists.IDsOf(lists.Pointers(lane.Issues)); slices.Contains(shown, issue.ID) {
				board.Place(issue.ID, position, shown)
				return nil
			}
		}
		return fault.New(fault.InvalidInput, "%s is not on board %s: it does not match %s", issue.ID, board.Slug(), board.Query).
			WithHint("change the issue with td update, or the query with: td board edit %s --query QUERY", board.ID)
	})
}

// Unposition returns an issue to where the board's query sorts it.
func Unposition(ctx context.Context, p *engine.Project, name, ref string) (api.BoardResult, error) {
	return change(ctx, p, "board unposition", name, func(t *engine.Txn, board *query.Board) error {
		issue, err := t.FindIssueEvenDeleted(ref)
		board.Unplace(issue.ID)
		return err
	})
}

func change(ctx context.Context, p *engine.Project, command, name string, edit func(*engine.Txn, *query.Board) error) (api.BoardResult, error) {
	return engine.Write(ctx, p, command, func(t *engine.Txn) (api.BoardResult, error) {
		board, err := query.FindBoard(Boards(t), name)
		if err == nil {
			err = edit(t, &board)
		}
		if err != nil {
			return api.BoardResult{}, err
		}
		return saveBoard(t, api.Updated, board), nil
	})
}

func set(f api.BoardFields, board *query.Board) {
	lists.Assign(&board.Name, f.Name)
	lists.Assign(&board.Query, f.Query)
	lists.Assign(&board.ViewMode, f.ViewMode)
	board.Name, board.Query = strings.TrimSpace(board.Name), strings.TrimSpace(board.Query)
}

func checkBoard(t *engine.Txn, board query.Board) error {
	q, err := query.Parse(board.Query)
	if err == nil {
		_, err = finding.Compile(t, q)
	}
	return cmp.Or(err, board.Validate(Boards(t)))
}

func saveBoard(t *engine.Txn, action api.Action, board query.Board) api.BoardResult {
	board.UpdatedAt = t.Now
	t.Tx.Boards().Put(board.ID, board)
	return api.BoardResult{Action: action, ID: board.ID, Board: board}
}

func builtinStays(board *query.Board) error {
	return fault.New(fault.Forbidden, "board %q is built in, so it and its query stay", board.Name).
		WithHint("make your own with: td board create NAME --query QUERY")
}

// BoardScope is a filter, with what only the monitor asks of a board.
type BoardScope struct {
	api.BoardFilter
	// Keep narrows the board further, unless it is nil.
	Keep func(*todo.Issue) bool
	// LatestClosed orders the closed lane by when its issues were closed.
	LatestClosed bool
}

// Show evaluates a board.
func Show(ctx context.Context, p *engine.Project, name string, f api.BoardFilter) (api.BoardView, error) {
	return engine.Read(ctx, p, func(t *engine.Txn) (api.BoardView, error) {
		board, err := query.FindBoard(Boards(t), name)
		if err != nil {
			return api.BoardView{}, err
		}
		return ViewBoard(t, board, BoardScope{BoardFilter: f})
	})
}

func ViewBoard(t *engine.Txn, board query.Board, f BoardScope) (api.BoardView, error) {
	view := api.BoardView{Board: board}
	q, err := query.Parse(board.Query)
	if err != nil {
		return view, err
	}
	statuses := slices.DeleteFunc(todo.Statuses(), func(status todo.Status) bool {
		asked := status != todo.Closed || f.All || len(f.Statuses) > 0 || (*tdq.Query)(q).AsksAboutStatus()
		return !asked || !lists.Allows(f.Statuses, status) || !q.Admits(status)
	})
	if len(statuses) == 0 {
		return view, nil
	}
	issues, err := finding.Matching(t, api.Filter{Query: q, Statuses: statuses, All: true})
	if err != nil {
		return view, err
	}
	if board.ViewMode == query.Backlog {
		statuses = []todo.Status{""}
	}
	lanes := make([]finding.Shortlist, len(statuses))
	for n, status := range statuses {
		lanes[n] = finding.Shortlist{Compare: board.Comparison(q.Sort), Limit: f.Limit}
		if status == todo.Closed && f.LatestClosed {
			lanes[n].Compare = func(a, b *todo.Issue) int { return cmp.Or(b.ClosedAt.Compare(a.ClosedAt), todo.ByUrgency(a, b)) }
		}
	}
	for issue := range issues {
		if f.Keep == nil || f.Keep(issue) {
			lanes[max(0, slices.Index(statuses, issue.Status))].Offer(issue)
		}
	}
	for n, status := range statuses {
		view.Lanes = append(view.Lanes, api.Lane{Status: status, Listing: lanes[n].Listing()})
	}
	return view, nil
}
