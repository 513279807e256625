package issues

import (
	"context"
	"slices"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/todo"
)

// Release gives up, for their holders, the issues that a sweep chooses. As with
// Unstart, those of a live session need Take.
func Release(ctx context.Context, p *engine.Project, sweep api.Sweep) ([]api.Result, error) {
	return engine.Write(ctx, p, "unstart", func(t *engine.Txn) ([]api.Result, error) {
		results := []api.Result{}
		for _, issue := range slices.DeleteFunc(t.Issues().Unsettled(), func(i todo.Issue) bool { return i.Status != todo.InProgress }) {
			holder, _ := t.Sessions().Get(issue.Claim.Session)
			idle := !t.Alive(holder.ID) && t.Now.Sub(t.LastSeen(holder, t.Now)) >= sweep.Idle
			if sweep.Session != issue.Claim.Session && sweep.Session != "" || sweep.Session == "" && !idle {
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
