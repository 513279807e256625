package monitoring

import (
	"context"
	"path/filepath"
	"slices"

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
			Project: filepath.Base(filepath.Dir(p.Store.Dir)), Boards: boards.Boards(t), Sessions: t.RunningSessions(),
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
		o.Queue = queue(t, waiting, keep)
		for _, s := range o.Sessions {
			for _, issue := range t.LoadIssues(s.Issues) {
				o.Held[issue.ID] = issue
			}
		}
		chosen := slices.IndexFunc(o.Boards, func(b query.Board) bool { return b.ID == req.Board })
		o.BoardView, err = boards.ViewBoard(t, o.Boards[max(0, chosen)], boards.BoardScope{
			BoardFilter: api.BoardFilter{All: req.Closed || req.Filter != nil, Limit: req.Limit},
			Keep:        keep, LatestClosed: true,
		})
		return o, err
	})
}

func queue(t *engine.Txn, unsettled []todo.Issue, keep func(*todo.Issue) bool) []api.QueuedIssue {
	queue := []api.QueuedIssue{}
	for _, issue := range lists.ByUrgency(unsettled, func(i *todo.Issue) bool { return i.Status == todo.InReview && keep(i) }) {
		waiting := api.QueuedIssue{Issue: issue}
		if _, err := submissions.Judge(t, &issue); err != nil {
			waiting.Refusal = err.Error()
		}
		queue = append(queue, waiting)
	}
	for _, issue := range lists.ByUrgency(unsettled, func(i *todo.Issue) bool { return i.Landing == todo.AwaitsLanding && keep(i) }) {
		queue = append(queue, api.QueuedIssue{Issue: issue})
	}
	return queue
}

// Survey runs git in every worktree. Without git there are only the locks.
func Survey(ctx context.Context, p *engine.Project) (api.Survey, error) {
	s := api.Survey{Workspaces: []api.WorkspaceInfo{}, Collisions: []workspace.Collision{}}
	var err error
	if s.Locks, err = locking.List(ctx, p, false); err != nil || p.Repo == nil {
		return s, err
	}
	if s.Workspaces, err = workspaces.List(ctx, p); err != nil {
		return s, err
	}
	// The worktrees are worth showing with a git too old to forecast.
	if s.Collisions, err = forecast.Conflicts(ctx, p); err != nil {
		s.Collisions, s.NoForecast = []workspace.Collision{}, err.Error()
	}
	return s, ctx.Err()
}
