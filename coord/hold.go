package coord

import (
	"fmt"
	"strings"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// This file is the one place where an issue changes hands.

// Move is what every step in an issue's lifecycle may be given.
type Move struct {
	// Issues change all together or not at all. None means the caller's focus.
	Issues []string
	Reason string
	// Take acts on an issue that another live session holds. It needs a Reason,
	// which is recorded, and which that session is told.
	Take bool
}

func (t *txn) holds(issue *todo.Issue) bool { return issue.Claim.Session == t.me.ID }

func (t *txn) passesToMe(issue *todo.Issue) bool {
	if !issue.Claim.Held() || t.holds(issue) {
		return false
	}
	holder, _ := t.Sessions().Get(issue.Claim.Session)
	focus, _ := t.Focuses().Get(t.me.ID)
	return issue.PassesTo(t.me, holder, focus)
}

// leftInMain reports whether the same agent or terminal claimed an issue in the main
// worktree, and has since gone to a linked one, where it is another session.
func (t *txn) leftInMain(issue *todo.Issue) bool {
	if t.holds(issue) || issue.Claim.Worktree != session.MainWorktree || t.me.Worktree == session.MainWorktree {
		return false
	}
	holder, ok := t.Sessions().Get(issue.Claim.Session)
	return ok && holder.Actor.Kind != session.Script && holder.Forced == t.me.Forced && holder.Actor.Is(t.me.Actor)
}

// keptElsewhere reports whether an issue waits for whoever works in another worktree.
func (t *txn) keptElsewhere(issue *todo.Issue) bool {
	unclaimed := !issue.Claim.Held() || issue.Claim.Phase == todo.Moved && !t.holds(issue)
	return unclaimed && issue.Workspace != "" && issue.Workspace != t.me.Worktree && t.p.root(issue.Workspace) != ""
}

// overrule lets the caller act on an issue that someone else may hold: freely if
// the holder is stale, and otherwise only with Take. did says what is being done,
// as in "took over".
func (t *txn) overrule(issue *todo.Issue, move Move, did string) error {
	holder := issue.Claim.Session
	if !issue.Claim.Held() || t.holds(issue) {
		return nil
	}
	why := "its session was stale"
	if t.alive(holder) {
		if !move.Take {
			refusal := fault.New(fault.Conflict, "%s is held by %s", issue.ID, t.describe(holder))
			if t.leftInMain(issue) {
				return refusal.WithHint("if that is you, and the work is here, add --take --reason TEXT; if not, take other work with: td next --claim")
			}
			return refusal.WithHint("take other work with: td next --claim; to overrule the holder, add --take --reason TEXT")
		}
		if err := move.needsReason("--take"); err != nil {
			return err
		}
	}
	if move.Take && move.Reason != "" {
		why = move.Reason
	}
	t.displace(issue, did, why)
	return nil
}

func (m Move) needsReason(what string) error {
	if strings.TrimSpace(m.Reason) == "" {
		return fault.New(fault.Usage, "%s needs a reason", what).WithHint("add --reason TEXT")
	}
	return nil
}

// displace puts on the record, and tells the holder, that it was overruled.
func (t *txn) displace(issue *todo.Issue, did, why string) {
	holder := issue.Claim.Session
	t.note(issue, journal.Audit, fmt.Sprintf("%s %s, held by %s: %s", did, issue.ID, holder, why))
	t.tell(holder, "%s %s your issue %s: %s", t.describe(t.me.ID), did, issue.ID, why)
	t.dropFocus(holder, issue.ID)
}

// take makes the caller an issue's holder, if it may be. A takeover leaves the
// claim pointing at the worktree where the code is, unless its holder only moved.
func (t *txn) take(issue *todo.Issue, move Move) error {
	if t.keptElsewhere(issue) {
		if !move.Take {
			return fault.New(fault.Conflict, "%s is kept for the workspace at %s", issue.ID, t.p.root(issue.Workspace)).
				WithHint("start it there, or take other work with: td next --claim")
		}
		if err := move.needsReason("--take"); err != nil {
			return err
		}
		t.note(issue, journal.Audit, fmt.Sprintf("took %s out of workspace %s: %s", issue.ID, issue.Workspace, move.Reason))
		issue.Workspace, issue.Claim.Worktree = "", ""
	}
	moved := t.leftInMain(issue)
	if t.passesToMe(issue) {
		t.displace(issue, "carried on", "it was passed on in this worktree")
		if holder, ok := t.Sessions().Get(issue.Claim.Session); ok && issue.Claim.Phase == todo.HandedOff {
			holder.HandedOn = true
			t.Sessions().Put(holder.ID, holder)
		}
	} else if err := t.overrule(issue, move, "took over"); err != nil {
		return err
	}
	if !issue.Claim.Held() || issue.Claim.Phase == todo.Moved && !t.holds(issue) || t.p.root(issue.Claim.Worktree) == "" {
		at, err := t.head(t.me.Worktree)
		if err != nil {
			return err
		}
		issue.Claim = todo.Claim{Worktree: t.me.Worktree, Phase: todo.Started, Commit: at.Commit, At: t.now}
	} else if !t.holds(issue) {
		issue.Claim.Phase = todo.Working
	}
	if moved {
		t.follow(issue)
	}
	issue.Claim.Session = t.me.ID
	t.implement(issue)
	return nil
}

// carryOn notes that the caller is at work on an issue: its holder keeps it, and
// a session that it passes to takes it over. For anyone else it does nothing.
func (t *txn) carryOn(issue *todo.Issue) error {
	if t.passesToMe(issue) {
		if err := t.take(issue, Move{}); err != nil {
			return err
		}
		t.setFocus(issue.ID)
	}
	if !t.holds(issue) || issue.Status == todo.InReview {
		return nil
	}
	// A note from the old worktree does not call back a claim that was sent ahead.
	if issue.Claim.Phase != todo.Moved || issue.Claim.Worktree == t.me.Worktree {
		issue.Claim.Phase = todo.Working
	}
	t.implement(issue)
	t.Issues().Put(*issue)
	return nil
}

// follow notes that an issue's code has moved with its holder to a linked worktree.
// A holder in the main one may only be visiting, and a workspace stays the issue's.
func (t *txn) follow(issue *todo.Issue) {
	if t.me.Worktree != session.MainWorktree && t.p.root(issue.Workspace) == "" {
		issue.Claim.Worktree = t.me.Worktree
	}
}

// implement bars the caller from ever approving an issue.
func (t *txn) implement(issue *todo.Issue) {
	issue.AddImplementer(t.me)
	if t.holds(issue) {
		issue.Implementer = t.me.ID
	}
}

// release ends the claim on an issue, and with it any offer to carry it on.
func (t *txn) release(issue *todo.Issue) {
	for _, id := range t.Focuses().On(issue.ID) {
		if focus, _ := t.Focuses().Get(id); focus.Offered || id == issue.Claim.Session {
			t.Focuses().Delete(id)
		}
	}
	issue.Claim = todo.Claim{}
}
