package boards

import (
	"cmp"
	"context"
	"slices"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/finding"
	"github.com/tandem/tandem/internal/lists"
	"github.com/tandem/tandem/internal/query/tdq"
	"github.com/tandem/tandem/query"
	"github.com/tandem/tandem/todo"
)

// Show returns the board of a name, with its issues.
func Show(ctx context.Context, p *engine.Project, name string, f api.BoardFilter) (api.BoardView, error) {
	return engine.Read(ctx, p, func(t *engine.Txn) (api.BoardView, error) {
		board, err := query.FindBoard(Boards(t), name)
		if err != nil {
			return api.BoardView{}, err
		}
		return ViewBoard(t, board, BoardScope{BoardFilter: f})
	})
}

// BoardScope is a board's filter, with two more options that the monitor needs.
type BoardScope struct {
	api.BoardFilter
	// Keep narrows the board further, unless it is nil.
	Keep func(*todo.Issue) bool
	// LatestClosed orders the closed lane by when its issues were closed.
	LatestClosed bool
}

// ViewBoard runs a board's query, and lays the issues out in lanes: one for each status, or one in all for a backlog.
func ViewBoard(t *engine.Txn, board query.Board, scope BoardScope) (api.BoardView, error) {
	view := api.BoardView{Board: board}
	q, err := query.Parse(board.Query)
	if err != nil {
		return view, err
	}
	statuses := statusesShown(q, scope.BoardFilter)
	if len(statuses) == 0 {
		return view, nil
	}
	matches, err := finding.Matching(t, api.Filter{Query: q, Statuses: statuses, All: true})
	if err != nil {
		return view, err
	}

	backlog := board.ViewMode == query.Backlog
	laneStatuses := statuses
	if backlog {
		laneStatuses = []todo.Status{""}
	}
	lanes := make([]finding.Shortlist, len(laneStatuses))
	for n, status := range laneStatuses {
		lanes[n] = finding.Shortlist{Compare: board.Comparison(q.Sort), Limit: scope.Limit}
		if status == todo.Closed && scope.LatestClosed {
			lanes[n].Compare = latestClosedFirst
		}
	}
	for issue := range matches {
		if scope.Keep != nil && !scope.Keep(issue) {
			continue
		}
		lane := 0
		if !backlog {
			lane = slices.Index(laneStatuses, issue.Status)
		}
		lanes[lane].Offer(issue)
	}
	for n, status := range laneStatuses {
		view.Lanes = append(view.Lanes, api.Lane{Status: status, Listing: lanes[n].Listing()})
	}
	return view, nil
}

// statusesShown lists the statuses that both the query and the filter allow. Closed issues are shown only when one of
// the two asks for all issues or speaks of status.
func statusesShown(q *query.Query, f api.BoardFilter) []todo.Status {
	closedToo := f.All || len(f.Statuses) > 0 || (*tdq.Query)(q).AsksAboutStatus()
	var shown []todo.Status
	for _, status := range todo.Statuses() {
		if status == todo.Closed && !closedToo {
			continue
		}
		if lists.Allows(f.Statuses, status) && q.Admits(status) {
			shown = append(shown, status)
		}
	}
	return shown
}

func latestClosedFirst(a, b *todo.Issue) int {
	return cmp.Or(b.ClosedAt.Compare(a.ClosedAt), todo.ByUrgency(a, b))
}
