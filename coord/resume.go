package coord

import (
	"context"

	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// Resume returns an issue's context, and puts the issue in focus.
func (j Journal) Resume(ctx context.Context, ref string) (IssueContext, error) {
	found, err := j.Context(ctx, ref, 0)
	if err == nil {
		_, err = j.p.Claims().Focus(ctx, string(found.ID))
	}
	return found, err
}

// HandoffCheck says whether the caller may stop without leaving work unexplained.
type HandoffCheck struct {
	Session     session.ID         `json:"session"`
	Needed      bool               `json:"needs_handoff"`
	Focus       todo.ID            `json:"focused_issue"`
	WorkSession todo.WorkSessionID `json:"active_work_session"`
	// InProgress is what the caller has in progress, and Due those of them that
	// have been worked on since their last handoff.
	InProgress      []todo.ID `json:"in_progress_issues"`
	InProgressCount int       `json:"in_progress_count"`
	Due             []Brief   `json:"due"`
}

// CheckHandoff reports the caller's issues that need a handoff.
func (j Journal) CheckHandoff(ctx context.Context) (HandoffCheck, error) {
	return read(ctx, j.p, func(t *txn) (HandoffCheck, error) {
		work, _ := t.WorkSessions().Active(t.me.Line)
		check := HandoffCheck{Session: t.me.ID, Focus: t.sessionInfo(t.me).Focus, WorkSession: work.ID, InProgress: []todo.ID{}, Due: []Brief{}}
		for _, issue := range t.load(t.Issues().HeldBy(t.me.ID)) {
			if issue.Status != todo.InProgress {
				continue
			}
			check.InProgress = append(check.InProgress, issue.ID)
			_, ever := journal.LastHandoff(t.Entries().Of(issue.ID))
			if phase := issue.Claim.Phase; phase != todo.Moved && (phase != todo.HandedOff || !ever) {
				check.Due = append(check.Due, briefOf(&issue))
			}
		}
		check.InProgressCount, check.Needed = len(check.InProgress), len(check.Due) > 0
		return check, nil
	})
}
