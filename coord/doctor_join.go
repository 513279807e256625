package coord

import (
	"context"
	"fmt"

	"github.com/tandem/tandem/internal/text"
)

// checkDiverged has a finding for each copy of the log that has history which the log lacks.
func (p *Project) checkDiverged(ctx context.Context, fix bool) []Finding {
	const check = "history"
	var findings []Finding
	for _, path := range p.store.Diverged() {
		if !fix {
			problem := finding(check, HealthProblem, "the log has diverged: %s has history that is missing here", path)
			findings = append(findings, problem.advise("join the two, which keeps both, with: td doctor --fix"))
			continue
		}
		joined, err := p.store.Join(ctx, path)
		if err != nil {
			findings = append(findings, failed(check, fmt.Errorf("could not join %s: %w", path, err)))
			continue
		}
		fixed := finding(check, HealthFixed, "joined %s from a diverged copy of the log, which is kept as %s",
			text.Count(joined.Added, "transaction"), joined.Original)
		for _, loss := range joined.Lost {
			fixed.Lost = append(fixed.Lost, fmt.Sprintf("line %d: %s", loss.Line, loss.What))
		}
		findings = append(findings, fixed)
	}
	return findings
}
