package coord

import (
	"context"
	"slices"
	"time"

	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// Sweep chooses issues in progress by who holds them.
type Sweep struct {
	Move
	// Session chooses one session's issues, and Idle those of every stale session
	// that has been silent for that long.
	Session session.ID
	Idle    time.Duration
}

// Release gives up, for their holders, the issues that a sweep chooses. As with
// Unstart, those of a live session need Take.
func (c Claims) Release(ctx context.Context, sweep Sweep) ([]Result, error) {
	return write(ctx, c.p, "unstart", func(t *txn) ([]Result, error) {
		results := []Result{}
		for _, issue := range slices.DeleteFunc(t.Issues().Unsettled(), func(i todo.Issue) bool { return i.Status != todo.InProgress }) {
			holder, _ := t.Sessions().Get(issue.Claim.Session)
			idle := !t.alive(holder.ID) && t.now.Sub(t.LastSeen(holder, t.now)) >= sweep.Idle
			if sweep.Session != issue.Claim.Session && sweep.Session != "" || sweep.Session == "" && !idle {
				continue
			}
			result, err := t.unstart(&issue, sweep.Move)
			if err != nil {
				return nil, err
			}
			results = append(results, result)
		}
		return results, nil
	})
}
