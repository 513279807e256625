package engine

import (
	"fmt"
	"strings"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// accessTo gathers the facts for the rule of who may take an issue, and asks it on behalf of the caller.
func (t *Txn) accessTo(issue *todo.Issue) todo.Access {
	taker := todo.Taker{Session: t.Me}
	if issue.Workspace != "" {
		taker.WorkspaceExists = t.WorkspaceStands(issue)
	}
	if issue.Claim.Held() {
		taker.Focus, _ = t.Focuses().Get(t.Me.ID)
		taker.Holder, _ = t.Sessions().Get(issue.Claim.Session)
		taker.HolderLive = t.Alive(issue.Claim.Session)
	}
	return issue.AccessFor(taker)
}

// Holds reports whether the caller holds an issue.
func (t *Txn) Holds(issue *todo.Issue) bool { return issue.Claim.Session == t.Me.ID }

func (t *Txn) heldByAnother(issue *todo.Issue) bool { return issue.Claim.Held() && !t.Holds(issue) }

// PassesToMe reports whether another session's issue becomes the caller's as soon as the caller works on it.
func (t *Txn) PassesToMe(issue *todo.Issue) bool {
	if !t.heldByAnother(issue) {
		return false
	}
	holder, _ := t.Sessions().Get(issue.Claim.Session)
	focus, _ := t.Focuses().Get(t.Me.ID)
	return issue.PassesTo(t.Me, holder, focus)
}

// ReservedElsewhere reports whether an issue waits for whoever works in another worktree.
func (t *Txn) ReservedElsewhere(issue *todo.Issue) bool {
	return issue.Workspace != "" && t.accessTo(issue).Reserved
}

// TakeIssue makes the caller an issue's holder, if it may be. After a takeover the
// claim still names the worktree where the code is, unless the code moved with its holder.
func (t *Txn) TakeIssue(issue *todo.Issue, move api.Move) error {
	access := t.accessTo(issue)
	if !access.Allowed() {
		if err := t.requireTake(issue, access, move); err != nil {
			return err
		}
	}
	if access.Reserved {
		t.RecordText(issue, journal.Audit,
			fmt.Sprintf("took %s out of workspace %s: %s", issue.ID, issue.Workspace, move.Reason))
		issue.Workspace, issue.Claim.Worktree = "", ""
		access = t.accessTo(issue)
	}
	if access.Passes {
		t.carryOn(issue)
	} else if t.heldByAnother(issue) {
		t.overruleHolder(issue, "took over", move)
	}

	if err := t.beginOrContinueClaim(issue); err != nil {
		return err
	}
	if access.LeftInMain {
		t.MoveClaimHere(issue)
	}
	issue.Claim.Session = t.Me.ID
	t.AddImplementer(issue)
	return nil
}

// Overrule lets the caller act on an issue that someone else may hold: freely if the holder
// is stale, and otherwise only with --take. did says what is being done, as in "deleted".
func (t *Txn) Overrule(issue *todo.Issue, move api.Move, did string) error {
	if !t.heldByAnother(issue) {
		return nil
	}
	access := t.accessTo(issue)
	// A reservation only says who may start the issue, so it is not in the way here.
	access.Reserved = false
	if access.Protected {
		if err := t.requireTake(issue, access, move); err != nil {
			return err
		}
	}
	t.overruleHolder(issue, did, move)
	return nil
}

// requireTake refuses a reserved or protected issue, unless the move has --take and a reason.
func (t *Txn) requireTake(issue *todo.Issue, access todo.Access, move api.Move) error {
	if move.Take {
		return RequireReason(move, "--take")
	}
	if access.Reserved {
		place := t.Project.PlaceOf(issue.Workspace)
		return fault.New(fault.Conflict, "%s is kept for the workspace at %s", issue.ID, place).
			WithHint("start it there, or take other work with: td next --claim")
	}
	refusal := fault.New(fault.Conflict, "%s is held by %s", issue.ID, t.DescribeSession(issue.Claim.Session))
	if access.LeftInMain {
		return refusal.WithHint("if that is you, and the work is here, add --take --reason TEXT; " +
			"if not, take other work with: td next --claim")
	}
	return refusal.WithHint("take other work with: td next --claim; to overrule the holder, add --take --reason TEXT")
}

// RequireReason refuses a move that has no reason. what names the thing that needs one, as in "--take".
func RequireReason(m api.Move, what string) error {
	if strings.TrimSpace(m.Reason) == "" {
		return fault.New(fault.Usage, "%s needs a reason", what).WithHint("add --reason TEXT")
	}
	return nil
}

// overruleHolder displaces a holder for the move's reason. Without --take, only a stale holder is displaced.
func (t *Txn) overruleHolder(issue *todo.Issue, did string, move api.Move) {
	if move.Take && move.Reason != "" {
		t.displaceHolder(issue, did, move.Reason, "")
		return
	}
	t.displaceHolder(issue, did, "its session was stale", issue.Claim.Session)
}

// carryOn records that an issue passes from its holder to the caller.
func (t *Txn) carryOn(issue *todo.Issue) {
	t.displaceHolder(issue, "carried on", "it was passed on in this worktree", "")
	holder, known := t.Sessions().Get(issue.Claim.Session)
	if known && issue.Claim.Phase == todo.HandedOff {
		holder.HandedOn = true
		t.Sessions().Put(holder.ID, holder)
	}
}

// displaceHolder records in the timeline, and tells the holder, what the caller did to its issue.
// Stale is that holder if it lost the issue by being stale, and otherwise empty.
func (t *Txn) displaceHolder(issue *todo.Issue, did, why string, stale session.ID) {
	holder := issue.Claim.Session
	words := fmt.Sprintf("%s %s, held by %s: %s", did, issue.ID, holder, why)
	t.RecordEntry(journal.Entry{Issue: issue.ID, Type: journal.Audit, Text: words, StaleHolder: stale})
	t.LeaveNotice(holder, "%s %s your issue %s: %s", t.DescribeSession(t.Me.ID), did, issue.ID, why)
	t.DropFocus(holder, issue.ID)
}

// beginOrContinueClaim keeps an issue's claim if there is work to carry on, since the claim
// says where that work began. Otherwise a new claim begins at the caller's commit.
func (t *Txn) beginOrContinueClaim(issue *todo.Issue) error {
	sentAhead := issue.Claim.Phase == todo.Moved && !t.Holds(issue)
	hasWork := issue.Claim.Held() && !sentAhead && t.Project.RootOf(issue.Claim.Worktree) != ""
	if hasWork {
		if !t.Holds(issue) {
			issue.Claim.Phase = todo.Working
		}
		return nil
	}
	at, err := t.Head(t.Me.Worktree)
	if err != nil {
		return err
	}
	issue.Claim = todo.Claim{Worktree: t.Me.Worktree, Phase: todo.Started, Commit: at.Commit, At: t.Now}
	if t.Project.IsElsewhere(issue.Workspace) {
		issue.Workspace = "" // the work goes on in this clone
	}
	return nil
}
