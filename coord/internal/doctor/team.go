package doctor

import (
	"context"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/teams"
)

// checkTeam checks that a team's clone can reach the database, and can do all that the others can.
func checkTeam(ctx context.Context, p *engine.Project) []api.Finding {
	const check checkName = "team"
	if !p.InTeam() {
		return nil
	}
	team, err := teams.Status(ctx, p)
	if err != nil {
		return []api.Finding{check.failed(err)}
	}
	findings := []api.Finding{check.ok("%s answers in %.1f ms", team.Database, team.RoundTripMS)}
	if !p.Repo.HasRemote() {
		f := check.problem("this clone has no git remote, so its work cannot reach the others")
		findings = append(findings, withHint(f, "add the one that they use: git remote add origin URL"))
	}
	for _, command := range team.Unaccepted {
		f := check.notice("%s was set in another clone, and does not run here", command.Key)
		findings = append(findings, withHint(f, "read it, and allow it with: td config accept %s", command.Key))
	}
	return findings
}
