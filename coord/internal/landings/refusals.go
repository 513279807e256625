package landings

import (
	"errors"
	"fmt"

	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/submissions"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/rules/landing"
	"github.com/tandem/tandem/todo"
)

// errHeldBack marks a refusal that another issue's landing may lift.
var errHeldBack = errors.New("cannot land")

// changedMeanwhile is the failure of a landing whose issue is no longer as it was planned.
func changedMeanwhile(id todo.ID) error {
	return fault.New(fault.Conflict, "%s was changed while it was being landed", id).
		WithHint("see where it stands with: td show %s", id)
}

// refuseLanding puts the rule's decision into words. It is nil if the work may land.
func refuseLanding(t *engine.Txn, s *submissions.Survey, decision landing.Decision) error {
	if decision.Obstacle == landing.None {
		return nil
	}
	other, _ := t.Issues().Get(decision.Other)
	refuse := func(code fault.Code, format string, args ...any) *fault.Error {
		return fault.New(code, "%w %s: %s", errHeldBack, s.Issue, fmt.Sprintf(format, args...))
	}
	redo := fmt.Sprintf("td reopen %s, then drop it from the branch or leave it in the diff, and submit again", s.Issue)
	done := fmt.Sprintf("if %s has this work already: td land %s --done", s.Base.Name(), s.Issue)

	relation := "its history holds unapproved work of"
	switch decision.Obstacle {
	case landing.Dependency:
		relation = "it depends on"
	case landing.LandsFirst:
		relation = "it builds on a part of"
	case landing.SelfApproved:
		return refuse(fault.ReviewRequired, "it includes commit %.7s of %s, which its approver worked on",
			decision.Commit, other.ID).
			WithHint("have someone else review it: td reopen %s, and submit it again", s.Issue)
	case landing.Unreviewed:
		if s.Unpushed[decision.Commit] {
			return refuse(fault.ReviewRequired, "it builds on commit %.7s, which is only on the local %s, "+
				"and which no approved diff shows", decision.Commit, s.Base.Branch).
				WithHint("the approval stands: push that commit yourself, or have its issue approved; "+
					"or td reopen %s, rebase it onto %s without that commit, and submit again", s.Issue, s.Base.Name())
		}
		from := ""
		if other.ID != "" {
			from = " of " + string(other.ID)
		}
		return refuse(fault.ReviewRequired, "it would add commit %.7s%s to %s, and no approved diff shows that commit",
			decision.Commit, from, s.Base.Name()).
			WithHint("%s; %s", redo, done)
	}

	switch {
	case other.Landing != todo.AwaitsLanding:
		return refuse(fault.ReviewRequired, "%s %s, which is %s", relation, other.ID, other.Status).
			WithHint("once %s is approved: td land --all", other.ID)
	case decision.Obstacle == landing.NeedsApproval && !s.PresentlyShown()[decision.Commit]:
		return refuse(fault.ReviewRequired, "it builds on commit %.7s of %s, which was approved without that commit",
			decision.Commit, other.ID).
			WithHint("td reopen %s, then rebase it on the approved work of %s and submit again; %s", s.Issue, other.ID, done)
	case decision.Obstacle == landing.LandsFirst:
		return refuse(fault.UnmergedWork, "%s %s, which has yet to land", relation, other.ID).
			WithHint("land that first: td land %s; "+
				"if each waits for the other, td reopen %s and merge the other's branch into it", other.ID, s.Issue)
	default:
		return refuse(fault.UnmergedWork, "%s %s, which has yet to land", relation, other.ID).
			WithHint("land that first: td land %s", other.ID)
	}
}
