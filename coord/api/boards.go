package api

import (
	"github.com/tandem/tandem/query"
	"github.com/tandem/tandem/todo"
)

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

// BoardFilter narrows or widens what a board shows. Closed issues are left out
// unless it, or the board's query, asks for them.
type BoardFilter struct {
	Statuses []todo.Status
	All      bool
	// Limit is the most issues in a lane, or 0 for no limit.
	Limit int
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
