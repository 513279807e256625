package api

import (
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/query"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
	"github.com/tandem/tandem/workspace"
)

// ActivityEntry is an entry, with the issue whose timeline it is in.
type ActivityEntry struct {
	journal.Entry
	About *todo.Issue `json:"-"`
}

// OverviewRequest says what an [Overview] is to show.
type OverviewRequest struct {
	// Board is a saved board. If there is none such, it is the built-in one.
	Board query.BoardID
	// Filter narrows the board and the queue, and finds closed issues too.
	Filter *query.Query
	// Closed adds the closed issues, the latest first.
	Closed bool
	// Limit is the most issues in a lane, or 0 for no limit.
	Limit int
}

// Overview is one moment's work, and who is doing it.
type Overview struct {
	// Project is the name of the project's directory.
	Project string
	BoardView
	// Boards are all that there are to choose from.
	Boards []query.Board
	// Queue is what waits for a verdict and then what waits to land, most urgent first.
	Queue    []QueuedIssue
	Sessions []SessionInfo
	// Held has the issues that the sessions hold.
	Held map[todo.ID]todo.Issue
	// The counts are of the whole project, whatever the board and the filter.
	Unfinished, InReview, ToLand int
	// Questions are the whole project's open questions and then its open blockers, each oldest first.
	Questions []Question
	// Unmet and Holdbacks say why the lanes' open issues wait, for those that do.
	Unmet     map[todo.ID][]todo.ID
	Holdbacks map[todo.ID][]todo.Holdback
	// Elsewhere says, for people to read, where each session of another clone is.
	Elsewhere map[session.ID]string
}

// QueuedIssue is an issue that waits for a verdict, or to land.
type QueuedIssue struct {
	todo.Issue
	// Refusal is why the caller may not approve an issue in review.
	Refusal string `json:"refusal,omitempty"`
}

// Survey is the worktrees, and what keeps or fails to keep their work apart.
type Survey struct {
	Workspaces []WorkspaceInfo       `json:"workspaces"`
	Locks      []LockInfo            `json:"locks"`
	Collisions []workspace.Collision `json:"conflicts"`
	// NoForecast is why collisions could not be looked for.
	NoForecast string `json:"no_forecast,omitempty"`
}
