package doctor

import (
	"context"
	"fmt"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/text"
)

// checkDiverged has a finding for each copy of the log that has history which the log lacks.
func checkDiverged(ctx context.Context, p *engine.Project, fix bool) []api.Finding {
	const check = "history"
	var findings []api.Finding
	for _, path := range p.Store.Diverged() {
		if !fix {
			problem := finding(check, api.HealthProblem, "the log has diverged: %s has history that is missing here", path)
			findings = append(findings, advise(problem, "join the two, which keeps both, with: td doctor --fix"))
			continue
		}
		joined, err := p.Store.Join(ctx, path)
		if err != nil {
			findings = append(findings, failed(check, fmt.Errorf("could not join %s: %w", path, err)))
			continue
		}
		fixed := finding(check, api.HealthFixed, "joined %s from a diverged copy of the log, which is kept as %s",
			text.Count(joined.Added, "transaction"), joined.Original)
		for _, loss := range joined.Lost {
			fixed.Lost = append(fixed.Lost, fmt.Sprintf("line %d: %s", loss.Line, loss.What))
		}
		findings = append(findings, fixed)
	}
	return findings
}
