package journaling

import (
	"context"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/finding"
	"github.com/tandem/tandem/coord/internal/issues"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

// Resume returns an issue's context, and puts the issue in focus.
func Resume(ctx context.Context, p *engine.Project, ref string) (api.IssueContext, error) {
	found, err := Context(ctx, p, ref, 0)
	if err == nil {
		_, err = issues.Focus(ctx, p, string(found.ID))
	}
	return found, err
}

// CheckHandoff reports the caller's issues that need a handoff.
func CheckHandoff(ctx context.Context, p *engine.Project) (api.HandoffCheck, error) {
	return engine.Read(ctx, p, func(t *engine.Txn) (api.HandoffCheck, error) {
		work, _ := t.WorkSessions().Active(t.Me.Line)
		check := api.HandoffCheck{Session: t.Me.ID, Focus: t.SessionInfo(t.Me).Focus, WorkSession: work.ID, InProgress: []todo.ID{}, Due: []api.Brief{}}
		for _, issue := range t.LoadIssues(t.Issues().HeldBy(t.Me.ID)) {
			if issue.Status != todo.InProgress {
				continue
			}
			check.InProgress = append(check.InProgress, issue.ID)
			_, ever := journal.LastHandoff(t.Entries().Of(issue.ID))
			if phase := issue.Claim.Phase; phase != todo.Moved && (phase != todo.HandedOff || !ever) {
				check.Due = append(check.Due, finding.BriefOf(&issue))
			}
		}
		check.InProgressCount, check.Needed = len(check.InProgress), len(check.Due) > 0
		return check, nil
	})
}
