package engine

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

func (t *Txn) Holds(issue *todo.Issue) bool { return issue.Claim.Session == t.Me.ID }

func (t *Txn) PassesToMe(issue *todo.Issue) bool {
	if !issue.Claim.Held() || t.Holds(issue) {
		return false
	}
	holder, _ := t.Sessions().Get(issue.Claim.Session)
	focus, _ := t.Focuses().Get(t.Me.ID)
	return issue.PassesTo(t.Me, holder, focus)
}

// leftInMain reports whether the same agent or terminal claimed an issue in the main
// worktree, and has since gone to a linked one, where it is another session.
func (t *Txn) leftInMain(issue *todo.Issue) bool {
	if t.Holds(issue) || issue.Claim.Worktree != session.MainWorktree || t.Me.Worktree == session.MainWorktree {
		return false
	}
	holder, ok := t.Sessions().Get(issue.Claim.Session)
	return ok && holder.Actor.Kind != session.Script && holder.Forced == t.Me.Forced && holder.Actor.Is(t.Me.Actor)
}

// ReservedElsewhere reports whether an issue waits for whoever works in another worktree.
func (t *Txn) ReservedElsewhere(issue *todo.Issue) bool {
	unclaimed := !issue.Claim.Held() || issue.Claim.Phase == todo.Moved && !t.Holds(issue)
	return unclaimed && issue.Workspace != "" && issue.Workspace != t.Me.Worktree && t.Project.RootOf(issue.Workspace) != ""
}

// Overrule lets the caller act on an issue that someone else may hold: freely if
// the holder is stale, and otherwise only with Take. did says what is being done,
// as in "took over".
func (t *Txn) Overrule(issue *todo.Issue, move api.Move, did string) error {
	holder := issue.Claim.Session
	if !issue.Claim.Held() || t.Holds(issue) {
		return nil
	}
	why := "its session was stale"
	if t.Alive(holder) {
		if !move.Take {
			refusal := fault.New(fault.Conflict, "%s is held by %s", issue.ID, t.DescribeSession(holder))
			if t.leftInMain(issue) {
				return refusal.WithHint("if that is you, and the work is here, add --take --reason TEXT; if not, take other work with: td next --claim")
			}
			return refusal.WithHint("take other work with: td next --claim; to overrule the holder, add --take --reason TEXT")
		}
		if err := RequireReason(move, "--take"); err != nil {
			return err
		}
	}
	if move.Take && move.Reason != "" {
		why = move.Reason
	}
	t.displace(issue, did, why)
	return nil
}

func RequireReason(m api.Move, what string) error {
	if strings.TrimSpace(m.Reason) == "" {
		return fault.New(fault.Usage, "%s needs a reason", what).WithHint("add --reason TEXT")
	}
	return nil
}

// displace puts on the record, and tells the holder, that it was overruled.
func (t *Txn) displace(issue *todo.Issue, did, why string) {
	holder := issue.Claim.Session
	t.RecordText(issue, journal.Audit, fmt.Sprintf("%s %s, held by %s: %s", did, issue.ID, holder, why))
	t.LeaveNotice(holder, "%s %s your issue %s: %s", t.DescribeSession(t.Me.ID), did, issue.ID, why)
	t.DropFocus(holder, issue.ID)
}

// TakeIssue makes the caller an issue's holder, if it may be. A takeover leaves the
// claim pointing at the worktree where the code is, unless its holder only moved.
func (t *Txn) TakeIssue(issue *todo.Issue, move api.Move) error {
	if t.ReservedElsewhere(issue) {
		if !move.Take {
			return fault.New(fault.Conflict, "%s is kept for the workspace at %s", issue.ID, t.Project.RootOf(issue.Workspace)).
				WithHint("start it there, or take other work with: td next --claim")
		}
		if err := RequireReason(move, "--take"); err != nil {
			return err
		}
		t.RecordText(issue, journal.Audit, fmt.Sprintf("took %s out of workspace %s: %s", issue.ID, issue.Workspace, move.Reason))
		issue.Workspace, issue.Claim.Worktree = "", ""
	}
	moved := t.leftInMain(issue)
	if t.PassesToMe(issue) {
		t.displace(issue, "carried on", "it was passed on in this worktree")
		if holder, ok := t.Sessions().Get(issue.Claim.Session); ok && issue.Claim.Phase == todo.HandedOff {
			holder.HandedOn = true
			t.Sessions().Put(holder.ID, holder)
		}
	} else if err := t.Overrule(issue, move, "took over"); err != nil {
		return err
	}
	if !issue.Claim.Held() || issue.Claim.Phase == todo.Moved && !t.Holds(issue) || t.Project.RootOf(issue.Claim.Worktree) == "" {
		at, err := t.Head(t.Me.Worktree)
		if err != nil {
			return err
		}
		issue.Claim = todo.Claim{Worktree: t.Me.Worktree, Phase: todo.Started, Commit: at.Commit, At: t.Now}
	} else if !t.Holds(issue) {
		issue.Claim.Phase = todo.Working
	}
	if moved {
		t.MoveClaimHere(issue)
	}
	issue.Claim.Session = t.Me.ID
	t.AddImplementer(issue)
	return nil
}

// NoteWorkOn notes that the caller is at work on an issue: its holder keeps it, and
// a session that it passes to takes it over. For anyone else it does nothing.
func (t *Txn) NoteWorkOn(issue *todo.Issue) error {
	if t.PassesToMe(issue) {
		if err := t.TakeIssue(issue, api.Move{}); err != nil {
			return err
		}
		t.SetFocus(issue.ID)
	}
	if !t.Holds(issue) || issue.Status == todo.InReview {
		return nil
	}
	// A note from the old worktree does not call back a claim that was sent ahead.
	if issue.Claim.Phase != todo.Moved || issue.Claim.Worktree == t.Me.Worktree {
		issue.Claim.Phase = todo.Working
	}
	t.AddImplementer(issue)
	t.Issues().Put(*issue)
	return nil
}

// MoveClaimHere notes that an issue's code has moved with its holder to a linked worktree.
// A holder in the main one may only be visiting, and a workspace stays the issue's.
func (t *Txn) MoveClaimHere(issue *todo.Issue) {
	if t.Me.Worktree != session.MainWorktree && t.Project.RootOf(issue.Workspace) == "" {
		issue.Claim.Worktree = t.Me.Worktree
	}
}

// AddImplementer bars the caller from ever approving an issue.
func (t *Txn) AddImplementer(issue *todo.Issue) {
	issue.AddImplementer(t.Me)
	if t.Holds(issue) {
		issue.Implementer = t.Me.ID
	}
}

// ReleaseClaim ends the claim on an issue, and with it any offer to carry it on.
func (t *Txn) ReleaseClaim(issue *todo.Issue) {
	for _, id := range t.Focuses().On(issue.ID) {
		if focus, _ := t.Focuses().Get(id); focus.Offered || id == issue.Claim.Session {
			t.Focuses().Delete(id)
		}
	}
	issue.Claim = todo.Claim{}
}

// Finish closes an issue whose closing has been allowed.
func (t *Txn) Finish(issue *todo.Issue, tag todo.OutcomeTag) {
	t.ReleaseClaim(issue)
	issue.Close(tag, t.Me.ID, t.Now)
	unfinished := slices.DeleteFunc(t.LoadIssues(t.Issues().Children(issue.ID)), func(child todo.Issue) bool { return child.Status == todo.Closed })
	if len(unfinished) > 0 {
		t.Warn("%s still has %s under it: td tree %s", issue.ID, text.Count(len(unfinished), "unfinished issue"), issue.ID)
	}
}
