package issues

import (
	"context"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// Release unstarts many issues at once: those of one session, or those whose holders are gone.
func Release(ctx context.Context, p *engine.Project, sweep api.Sweep) ([]api.Result, error) {
	return engine.Write(ctx, p, "unstart", func(t *engine.Txn) ([]api.Result, error) {
		results := []api.Result{}
		for _, issue := range t.Issues().Unsettled() {
			if issue.Status != todo.InProgress || !releasesHolder(t, sweep, issue.Claim.Session) {
				continue
			}
			result, err := UnstartOne(t, &issue, sweep.Move)
			if err != nil {
				return nil, err
			}
			results = append(results, result)
		}
		return results, nil
	})
}

// releasesHolder reports whether a sweep covers a session's issues. A sweep that names
// no session covers each stale one that has not been seen for sweep.Idle.
func releasesHolder(t *engine.Txn, sweep api.Sweep, id session.ID) bool {
	if sweep.Session != "" {
		return id == sweep.Session
	}
	holder, _ := t.Sessions().Get(id)
	return !t.Alive(holder.ID) && t.Now.Sub(t.LastSeen(holder, t.Now)) >= sweep.Idle
}
