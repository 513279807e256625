package attempt

import (
	"strings"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// MayChange refuses a change to an issue that is no part of the job for which a run started its agent, whose session
// is me. Nobody watches that agent, so an issue that it closed or deferred would go undone with nobody told, and one
// that it reopened could go round for ever.
func (a Attempt) MayChange(before, after *todo.Issue, me session.ID) error {
	filedByIt := before.ID == "" || before.Creator == me
	takesIt := after.Claim.Held() && after.Claim.Session != before.Claim.Session
	changesStatus := before.Status != after.Status || before.Deleted() != after.Deleted()
	switch {
	case after.ID != a.Issue && takesIt:
		return a.forbid("take another issue").WithHint("end when yours is done; the run hands out the rest")
	case filedByIt:
		return nil
	case rewrites(before, after):
		return a.forbid("rewrite what "+string(after.ID)+" asks for").
			WithHint("add to it with --append, or ask for the change: td ask %s QUESTION", a.Issue)
	case shelves(before, after):
		return a.forbid("take "+string(after.ID)+" out of the backlog").WithHint("%s", a.wayOut())
	case after.ID != a.Issue && changesStatus:
		return a.forbid("change the status of another issue").WithHint("say what is wrong: td comment %s TEXT", after.ID)
	case a.Role == Work && (isOver(before) != isOver(after)):
		return a.forbid("close, delete or reopen it").WithHint("%s", a.wayOut())
	case a.Role == Review && (changesStatus || takesIt) && !isVerdict(before, after):
		return a.forbid("do more than judge it").WithHint("%s", a.wayOut())
	default:
		return nil
	}
}

// rewrites reports whether an edit does more than add to an issue's words. The reviewer would then judge the work by
// what its worker wrote.
func rewrites(before, after *todo.Issue) bool {
	onlyAdds := strings.HasPrefix(after.Title, before.Title) &&
		strings.HasPrefix(after.Description, before.Description) &&
		strings.HasPrefix(after.Acceptance, before.Acceptance) &&
		strings.HasPrefix(after.Goal, before.Goal)
	return !onlyAdds
}

// shelves reports whether an edit keeps an issue from being handed out, though it leaves its status alone.
func shelves(before, after *todo.Issue) bool {
	deferred := after.DeferUntil != before.DeferUntil
	madeEpic := after.Type == todo.Epic && before.Type != todo.Epic
	return deferred || madeEpic || after.RedirectTo != before.RedirectTo
}

func isOver(issue *todo.Issue) bool { return issue.Status == todo.Closed || issue.Deleted() }

func isVerdict(before, after *todo.Issue) bool {
	return before.Status == todo.InReview && !after.Deleted() && (after.Approved() || after.Rework)
}

func (a Attempt) forbid(what string) *fault.Error {
	job := "work on"
	if a.Role == Review {
		job = "review"
	}
	return fault.New(fault.Forbidden, "td run started you to %s %s, so you may not %s", job, a.Issue, what)
}

// wayOut says what an agent can do about an issue that it thinks should not go on.
func (a Attempt) wayOut() string {
	id := string(a.Issue)
	if a.Role == Review {
		return "give one verdict, and end: td approve " + id + ", or td reject " + id + " --reason TEXT"
	}
	return "if it needs no change: td review " + id + " --reason WHY; to have a person decide: td ask " + id + " QUESTION"
}

// LooksLikeItsWorker reports whether a caller is an agent or a script in the workspace of a worker that is still
// running. That is the worker, even if a sub-agent or env -i has cost it its TD_SESSION_ID.
func (a Attempt) LooksLikeItsWorker(caller session.Caller) bool {
	atWork := a.Open() && a.Role == Work
	return atWork && caller.Worktree == a.Worktree && caller.Actor.Kind != session.Terminal
}

// MayChangeUnderAnotherName is [Attempt.MayChange] for a caller that only looks like the worker. If it could approve
// the issue, nobody else would have read the work. If it could take the issue, or free it, the run would think that a
// person had stepped in, and would drop the issue or start it again without counting.
func (a Attempt) MayChangeUnderAnotherName(before, after *todo.Issue) error {
	changesHands := before.Claim.Session != after.Claim.Session
	ends := isOver(after) && !isOver(before)
	if after.ID != a.Issue || (!changesHands && !ends) {
		return nil
	}
	return fault.New(fault.Forbidden,
		"td run has a worker on %s in this workspace, so only a person may take, approve or close it from here", a.Issue).
		WithHint("if you are that worker, end when the work is done, and the run has it reviewed")
}
