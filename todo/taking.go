package todo

import "github.com/tandem/tandem/session"

// Taker is a session that wants to take an issue, with the facts that decide whether it may.
type Taker struct {
	Session session.Session
	Focus   Focus
	// Holder is the session that holds the issue. It is zero if there is none on record.
	Holder session.Session
	// HolderLive says that the holder is on record and is not stale.
	HolderLive bool
	// WorkspaceExists says that the issue is linked to a workspace, and that the workspace is still there.
	WorkspaceExists bool
}

// Access says what stands between a taker and an issue. The zero Access is nothing: the issue has no holder,
// or is the taker's own, or its holder is stale.
type Access struct {
	// Reserved says that the issue waits for whoever works in another worktree.
	Reserved bool
	// Protected says that another live session holds the issue.
	Protected bool
	// Passes says that the issue goes from its holder to the taker all the same. See [Issue.PassesTo].
	Passes bool
	// LeftInMain says that the taker's own agent or terminal claimed the issue in the main worktree, and then went
	// to a linked one, where it is another session. That gives no right to the issue, but its code has moved too.
	LeftInMain bool
}

// Allowed reports whether the taker gets the issue by asking. If not, it must overrule the others and give a reason.
func (a Access) Allowed() bool {
	return !a.Reserved && (!a.Protected || a.Passes)
}

// AccessFor decides who may take an issue.
func (i *Issue) AccessFor(taker Taker) Access {
	me := taker.Session
	if i.Claim.Held() && i.Claim.Session == me.ID {
		return Access{}
	}
	// A claim that was sent ahead to a workspace has a holder, but nobody has started on it there.
	waiting := !i.Claim.Held() || i.Claim.Phase == Moved
	access := Access{Reserved: waiting && taker.WorkspaceExists && i.Workspace != me.Worktree}
	if !i.Claim.Held() {
		return access
	}

	access.Protected = taker.HolderLive
	access.Passes = i.PassesTo(me, taker.Holder, taker.Focus)
	leftMain := i.Claim.Worktree.IsMain() && !me.Worktree.IsMain()
	// Unnamed scripts cannot be told apart, so two of them are not taken for one that moved.
	access.LeftInMain = leftMain && taker.Holder.Actor.Kind != session.Script && sameWorker(taker.Holder, me)
	return access
}

// PassesTo reports whether the issue goes from its holder to taker without a
// flag. That happens only inside the worktree where its code is.
func (i *Issue) PassesTo(taker, holder session.Session, takersFocus Focus) bool {
	if i.Status != InProgress || i.Claim.Worktree != taker.Worktree {
		return false
	}
	// An agent that took the issue over from another worktree, and then went to the code, is a new session there.
	if holder.Worktree != taker.Worktree && sameWorker(holder, taker) {
		return true
	}
	switch i.Claim.Phase {
	case Moved:
		return true
	case HandedOff:
		return takersFocus.Offered && takersFocus.Issue == i.ID
	case Started:
		// A person ran `td start`, and then launched an agent to do the work.
		return holder.Actor.Kind == session.Terminal && taker.Actor.Kind != session.Terminal
	default:
		return false
	}
}

// sameWorker reports whether two sessions belong to one agent or terminal, under one name.
func sameWorker(a, b session.Session) bool {
	return a.Forced == b.Forced && a.Actor.Is(b.Actor)
}
