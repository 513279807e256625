package coord

import (
	"context"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/teams"
)

// TeamAddress names a team's database, and a project in it.
type TeamAddress = api.TeamAddress

// Team is a clone's team.
type Team = api.Team

// TeamClone is one clone of a team.
type TeamClone = api.TeamClone

// InitTeam moves a project's history into a PostgreSQL database, which is then the authority for every clone that
// joins. It makes the store and the database's tables where they are missing. In a clone that is in the team already,
// it sends the database whatever that has lost, as by being restored from a backup.
func InitTeam(ctx context.Context, opts Options, address TeamAddress) (Team, error) {
	return teams.Init(ctx, opts, address)
}

// JoinTeam makes a clone a member of a team, and fetches the history. It needs no store. It refuses if the clone has
// history that the team lacks, unless setAside allows that to be moved to a file of its own.
func JoinTeam(ctx context.Context, opts Options, address TeamAddress, setAside bool) (Team, error) {
	return teams.Join(ctx, opts, address, setAside)
}

// Teams is about the clones that share this project's history.
type Teams struct{ p *Project }

// Teams returns the handle.
func (p *Project) Teams() Teams { return Teams{p} }

// Status lists the team's clones, and who is alive in each.
func (t Teams) Status(ctx context.Context) (Team, error) { return teams.Status(ctx, t.p.engine) }

// Leave makes the clone a lone project, with the whole history, and reports whether it was in a team. With force it
// does not ask the database, and keeps the history as far as the clone has it.
func (t Teams) Leave(ctx context.Context, force bool) (left bool, err error) {
	return teams.Leave(ctx, t.p.engine, force)
}

// SendHeartbeats shows the team that this clone's agents are alive, however long they think, until ctx ends. While
// the clone is alone, it uses no network.
func (t Teams) SendHeartbeats(ctx context.Context) { teams.SendHeartbeats(ctx, t.p.engine) }
