package coord

import (
	"context"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/landings"
	"github.com/tandem/tandem/coord/internal/monitoring"
	"github.com/tandem/tandem/query"
)

// Monitor reads the whole project at a glance.
type Monitor struct{ p *Project }

// Monitor returns the handle.
func (p *Project) Monitor() Monitor { return Monitor{p} }

// Activity returns the latest entries, newest first, of the issues that a filter
// matches. The filter may be nil, and then the changes to settings are among them. Those are
// about an issue that has a title and no id.
func (m Monitor) Activity(ctx context.Context, filter *query.Query, limit int) ([]ActivityEntry, error) {
	return monitoring.Activity(ctx, m.p.engine, filter, limit)
}

// Overview reads the board, the review queue and the sessions. It runs git only after a fetch
// that may have brought work which waits to land, and never for a [Project.Replica].
func (m Monitor) Overview(ctx context.Context, req OverviewRequest) (Overview, error) {
	if !m.p.engine.ReplicaOnly {
		landings.NoticeUpstream(ctx, m.p.engine)
	}
	return monitoring.Overview(ctx, m.p.engine, req)
}

// Survey runs git in every worktree. Without git there are only the locks.
func (m Monitor) Survey(ctx context.Context) (Survey, error) {
	return monitoring.Survey(ctx, m.p.engine)
}

// ActivityEntry is an entry, with the issue whose timeline it is in.
type ActivityEntry = api.ActivityEntry

// OverviewRequest says what an [Overview] is to show.
type OverviewRequest = api.OverviewRequest

// Overview is one moment's work, and who is doing it.
type Overview = api.Overview

// QueuedIssue is an issue that waits for a verdict, or to land.
type QueuedIssue = api.QueuedIssue

// Survey is the worktrees, and what keeps or fails to keep their work apart.
type Survey = api.Survey
