package monitoring

import (
	"context"
	"path/filepath"
	"slices"
	"sync"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/boards"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/finding"
	"github.com/tandem/tandem/coord/internal/forecast"
	"github.com/tandem/tandem/coord/internal/locking"
	"github.com/tandem/tandem/coord/internal/submissions"
	"github.com/tandem/tandem/coord/internal/workspaces"
	"github.com/tandem/tandem/internal/lists"
	"github.com/tandem/tandem/query"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
	"github.com/tandem/tandem/workspace"
)

// Overview reads the board, the review queue and the sessions. It runs no git.
func Overview(ctx context.Context, p *engine.Project, req api.OverviewRequest) (api.Overview, error) {
	return engine.Read(ctx, p, func(t *engine.Txn) (api.Overview, error) {
		keep, err := finding.Compile(t, req.Filter)
		if err != nil {
			return api.Overview{}, err
		}
		o := api.Overview{
			Project:   filepath.Base(filepath.Dir(p.Store.Dir)),
			Boards:    boards.Boards(t),
			Sessions:  t.RunningSessions(),
			Questions: t.OpenQuestions(),
			Held:      map[todo.ID]todo.Issue{},
			Elsewhere: sessionsElsewhere(t),
		}
		var waiting []todo.Issue
		for issue := range t.Issues().Scan(false) {
			o.Unfinished++
			switch issue.Status {
			case todo.InReview:
				o.InReview++
				waiting = append(waiting, *issue)
			case todo.Closed: // and not settled, so it has yet to land
				o.ToLand++
				waiting = append(waiting, *issue)
			}
		}
		o.Queue = reviewQueue(t, waiting, keep)
		for _, s := range o.Sessions {
			for _, issue := range t.LoadIssues(s.Issues) {
				o.Held[issue.ID] = issue
			}
		}
		// The built-in board, which comes first, stands in for one that was deleted while the monitor showed it.
		board := o.Boards[0]
		if n := slices.IndexFunc(o.Boards, func(b query.Board) bool { return b.ID == req.Board }); n >= 0 {
			board = o.Boards[n]
		}
		o.BoardView, err = boards.ViewBoard(t, board, boards.BoardScope{
			BoardFilter: api.BoardFilter{All: req.Closed || req.Filter != nil, Limit: req.Limit},
			Keep:        keep, LatestClosed: true,
		})
		addWaits(t, &o)
		return o, err
	})
}

// sessionsElsewhere says where each running session of another clone is.
func sessionsElsewhere(t *engine.Txn) map[session.ID]string {
	places := map[session.ID]string{}
	for _, s := range t.Sessions().Running() {
		if t.Project.IsElsewhere(s.Worktree) {
			places[s.ID] = t.Project.PlaceOf(s.Worktree)
		}
	}
	return places
}

// addWaits notes what the open issues in the lanes wait for.
func addWaits(t *engine.Txn, o *api.Overview) {
	o.Unmet, o.Holdbacks = map[todo.ID][]todo.ID{}, map[todo.ID][]todo.Holdback{}
	unsettled := sync.OnceValue(t.Issues().Open)
	holdbacks := t.HoldbacksAmong(unsettled)
	for _, lane := range o.Lanes {
		for _, issue := range lists.Pointers(lane.Issues) {
			if issue.Status != todo.Open {
				continue
			}
			for _, id := range issue.DependsOn {
				if unsettled().Has(id) {
					o.Unmet[issue.ID] = append(o.Unmet[issue.ID], id)
				}
			}
			if found := holdbacks.Of(issue); len(found) > 0 {
				o.Holdbacks[issue.ID] = found
			}
		}
	}
}

// reviewQueue lists the issues in review, each with the reason if the caller may not approve it, and then those that
// wait to land.
func reviewQueue(t *engine.Txn, waiting []todo.Issue, keep func(*todo.Issue) bool) []api.QueuedIssue {
	inReview := func(i *todo.Issue) bool { return i.Status == todo.InReview && keep(i) }
	toLand := func(i *todo.Issue) bool { return i.Landing == todo.AwaitsLanding && keep(i) }
	queue := []api.QueuedIssue{}
	for _, issue := range lists.ByUrgency(waiting, inReview) {
		queued := api.QueuedIssue{Issue: issue}
		if _, err := submissions.Judge(t, &issue); err != nil {
			queued.Refusal = err.Error()
		}
		queue = append(queue, queued)
	}
	for _, issue := range lists.ByUrgency(waiting, toLand) {
		queue = append(queue, api.QueuedIssue{Issue: issue})
	}
	return queue
}

// Survey lists the locks, the workspaces and the conflicts between them. It runs git in every worktree. In a project
// without git there are only the locks.
func Survey(ctx context.Context, p *engine.Project) (api.Survey, error) {
	s := api.Survey{Workspaces: []api.WorkspaceInfo{}, Collisions: []workspace.Collision{}}
	var err error
	s.Locks, err = locking.List(ctx, p, false)
	if err != nil || p.Repo == nil {
		return s, err
	}
	s.Workspaces, err = workspaces.List(ctx, p)
	if err != nil {
		return s, err
	}
	collisions, err := forecast.Conflicts(ctx, p)
	if err != nil {
		// A git that is too old to forecast conflicts is no reason to hide the locks and the workspaces.
		s.NoForecast = err.Error()
	} else {
		s.Collisions = collisions
	}
	return s, ctx.Err()
}
