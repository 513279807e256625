package tui

import (
	"cmp"

	"github.com/tandem/tandem/internal/present"
	"github.com/tandem/tandem/todo"
)

// badge is the few words most worth knowing about an issue, such as "conflict". It is empty if there are none.
func (p *projectState) badge(issue *todo.Issue) span {
	questions, slot := p.questionsOf(issue.ID), p.slotOf(issue.ID)
	progress, isEpic := p.epics[issue.ID]
	switch {
	case issue.Landing == todo.AwaitsLanding && issue.PullRequest != "":
		return yellow.text("to land by PR")
	case issue.Landing == todo.AwaitsLanding:
		return stageSpan(issue.Status, issue.Landing)
	case issue.Status == todo.Closed:
		return faint.text(cmp.Or(string(issue.Landing), string(issue.OutcomeTag)))
	case len(questions) > 0:
		return questionMark(questions[0].Type)
	case p.survey.facesConflict[issue.ID]:
		return red.text("conflict")
	case issue.Status == todo.InProgress && p.survey.waitsForLock[issue.Claim.Session]:
		return yellow.text("locked out")
	case slot != nil:
		return spanOf(present.Stage(*slot))
	case issue.Rework:
		return yellow.text("rework")
	case isEpic:
		return magenta.text(present.Progress(progress))
	default:
		return p.readiness(issue)
	}
}

// readiness says whether an issue could be started now or, if not, why.
func (p *projectState) readiness(issue *todo.Issue) span {
	today := todo.DateOf(p.now)
	unmet := p.overview.Unmet[issue.ID]
	switch {
	case len(unmet) == 1:
		return faint.textf("after %s", unmet[0])
	case len(unmet) > 1:
		return faint.textf("after %d issues", len(unmet))
	case len(p.overview.Holdbacks[issue.ID]) > 0:
		return faint.text("held back")
	case issue.Overdue(today):
		return red.text("overdue")
	case issue.Deferred(today):
		return faint.text("deferred")
	case issue.Type == todo.Epic:
		return magenta.text("epic")
	case p.isReady(issue):
		return cyan.text("ready")
	case issue.Status == todo.Open && issue.Workspace != "":
		return faint.text("reserved")
	default:
		return span{}
	}
}

// waits reports whether an open issue waits for other issues: its own dependencies, or an ancestor.
func (p *projectState) waits(issue *todo.Issue) bool {
	return len(p.overview.Unmet[issue.ID])+len(p.overview.Holdbacks[issue.ID]) > 0
}

// isReady reports whether an issue is open, and anyone could start it.
func (p *projectState) isReady(issue *todo.Issue) bool {
	isFree := issue.Status == todo.Open && issue.Workspace == ""
	return isFree && issue.Pickable(todo.DateOf(p.now)) && !p.waits(issue)
}
