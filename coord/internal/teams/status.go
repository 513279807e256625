package teams

import (
	"context"
	"time"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/settings"
	"github.com/tandem/tandem/internal/lists"
)

// Status lists the team's clones, each with the sessions that are alive in it.
func Status(ctx context.Context, p *engine.Project) (api.Team, error) {
	membership, err := p.Store.Membership()
	if err != nil || membership.URL == "" {
		return api.Team{}, err
	}
	status, err := p.Store.TeamStatus(ctx)
	if err != nil {
		return api.Team{}, err
	}
	return engine.Read(ctx, p, func(t *engine.Txn) (api.Team, error) {
		team := api.Team{
			Member: true, Database: status.Address, Project: membership.Project, Clone: membership.Clone,
			Records: t.Seq(), RoundTripMS: float64(status.RoundTrip.Microseconds()) / 1000,
			Unaccepted: settings.Unaccepted(t),
		}
		alive := aliveByClone(t, membership.Clone)
		for _, clone := range status.Clones {
			team.Clones = append(team.Clones, api.TeamClone{
				ID: clone.ID, Host: clone.Host, Current: clone.ID == membership.Clone,
				SeenAt: t.Now.Add(-clone.Silence).Truncate(time.Second), Sessions: lists.NonNil(alive[clone.ID]),
			})
		}
		return team, t.Offline()
	})
}

func aliveByClone(t *engine.Txn, own string) map[string][]api.SessionInfo {
	alive := map[string][]api.SessionInfo{}
	for _, s := range t.Sessions().Running() {
		if t.IsStale(s) {
			continue
		}
		clone := own
		if t.Project.IsElsewhere(s.Worktree) {
			lease, _ := t.Lease(s.Line)
			clone = lease.Clone
		}
		alive[clone] = append(alive[clone], t.SessionInfo(s))
	}
	return alive
}
