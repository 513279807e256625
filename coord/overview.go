package coord

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/tandem/tandem/query"
	"github.com/tandem/tandem/todo"
	"github.com/tandem/tandem/workspace"
)

// Monitor reads the whole project at a glance.
type Monitor struct{ p *Project }

// Monitor returns the handle.
func (p *Project) Monitor() Monitor { return Monitor{p} }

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
}

// QueuedIssue is an issue that waits for a verdict, or to land.
type QueuedIssue struct {
	todo.Issue
	// Refusal is why the caller may not approve an issue in review.
	Refusal string `json:"refusal,omitempty"`
}

// Overview reads the board, the review queue and the sessions. It runs no git.
func (m Monitor) Overview(ctx context.Context, req OverviewRequest) (Overview, error) {
	return read(ctx, m.p, func(t *txn) (Overview, error) {
		keep, err := t.compile(req.Filter)
		if err != nil {
			return Overview{}, err
		}
		o := Overview{
			Project: filepath.Base(filepath.Dir(m.p.store.Dir)), Boards: t.boards(), Sessions: t.runningSessions(),
			Held: map[todo.ID]todo.Issue{},
		}
		var waiting []todo.Issue
		for issue := range t.Issues().Scan(false) {
			switch o.Unfinished++; issue.Status {
			case todo.InReview:
				o.InReview, waiting = o.InReview+1, append(waiting, *issue)
			case todo.Closed:
				o.ToLand, waiting = o.ToLand+1, append(waiting, *issue)
			}
		}
		o.Queue = t.queue(waiting, keep)
		for _, s := range o.Sessions {
			for _, issue := range t.load(s.Issues) {
				o.Held[issue.ID] = issue
			}
		}
		chosen := slices.IndexFunc(o.Boards, func(b query.Board) bool { return b.ID == req.Board })
		o.BoardView, err = t.viewBoard(o.Boards[max(0, chosen)], boardScope{
			BoardFilter: BoardFilter{All: req.Closed || req.Filter != nil, Limit: req.Limit},
			keep:        keep, latestClosed: true,
		})
		return o, err
	})
}

func (t *txn) queue(unsettled []todo.Issue, keep func(*todo.Issue) bool) []QueuedIssue {
	queue := []QueuedIssue{}
	for _, issue := range selectIssues(unsettled, func(i *todo.Issue) bool { return i.Status == todo.InReview && keep(i) }) {
		waiting := QueuedIssue{Issue: issue}
		if _, err := t.judge(&issue); err != nil {
			waiting.Refusal = err.Error()
		}
		queue = append(queue, waiting)
	}
	for _, issue := range selectIssues(unsettled, func(i *todo.Issue) bool { return i.Landing == todo.AwaitsLanding && keep(i) }) {
		queue = append(queue, QueuedIssue{Issue: issue})
	}
	return queue
}

// Survey is the worktrees, and what keeps or fails to keep their work apart.
type Survey struct {
	Workspaces []WorkspaceInfo       `json:"workspaces"`
	Locks      []LockInfo            `json:"locks"`
	Collisions []workspace.Collision `json:"conflicts"`
	// NoForecast is why collisions could not be looked for.
	NoForecast string `json:"no_forecast,omitempty"`
}

// Survey runs git in every worktree. Without git there are only the locks.
func (m Monitor) Survey(ctx context.Context) (Survey, error) {
	s := Survey{Workspaces: []WorkspaceInfo{}, Collisions: []workspace.Collision{}}
	var err error
	if s.Locks, err = m.p.Locks().List(ctx, false); err != nil || m.p.repo == nil {
		return s, err
	}
	if s.Workspaces, err = m.p.Workspaces().List(ctx); err != nil {
		return s, err
	}
	// The worktrees are worth showing with a git too old to forecast.
	if s.Collisions, err = m.p.Workspaces().Conflicts(ctx); err != nil {
		s.Collisions, s.NoForecast = []workspace.Collision{}, err.Error()
	}
	return s, ctx.Err()
}
