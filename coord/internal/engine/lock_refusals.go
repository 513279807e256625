package engine

import (
	"fmt"
	"slices"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/lists"
	"github.com/tandem/tandem/internal/store"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/todo"
	"github.com/tandem/tandem/workspace"
)

// An agent that a lock has kept from a file turns to other work, or blocks its issue. So the refusal is noted under
// run/, and the agent's first command after the lock has ended says that it has.

// refusalsKept bounds what each of those later commands has to check.
const refusalsKept = 5

// refusalState is what one transaction has seen of locks that are, or were, in its caller's way.
type refusalState struct {
	// wanted is what locks are in the way of.
	wanted []workspace.Pattern
	// freed is what the caller was last refused, if that is free by now. freedNotice says so.
	freed       []workspace.Pattern
	freedNotice string
	// granted says that the transaction has granted a lock.
	granted bool
}

// noteWanted remembers a path or pattern that a lock is in the way of, in case the use case is refused for it.
func (t *Txn) noteWanted(wanted string) {
	pattern, err := workspace.ParsePattern(wanted)
	if err != nil {
		pattern = workspace.Literal(wanted)
	}
	if len(t.wanted) < refusalsKept && !slices.Contains(t.wanted, pattern) {
		t.wanted = append(t.wanted, pattern)
	}
}

// lookAtRefusal finds out whether the locks that last refused the caller have ended since.
func (t *Txn) lookAtRefusal() {
	if !t.hearsNotices() || t.Project.Visiting {
		return
	}
	refusal := t.Project.Store.Refusal(t.Me.Line)
	stillLocked := func(pattern workspace.Pattern) bool {
		blocking, _ := t.askForLock(t.NewLock(pattern, t.Me.ID, ""), "")
		return len(blocking) > 0
	}
	if len(refusal.Patterns) == 0 || refusal.Over || slices.ContainsFunc(refusal.Patterns, stillLocked) {
		return
	}
	t.freed = refusal.Patterns
	t.freedNotice = fmt.Sprintf("the lock that kept you from %s has ended", text.Join(refusal.Patterns, ", "))
	var blocked []string
	for _, issue := range t.LoadIssues(t.Issues().HeldBy(t.Me.ID)) {
		if issue.Status == todo.Blocked {
			blocked = append(blocked, string(issue.ID))
		}
	}
	if len(blocked) > 0 {
		t.freedNotice += "; if that was all: td unblock " + lists.JoinFirst(refusalsKept, blocked, " ")
	}
}

// updateRefusal notes a new refusal, or tells the caller that the last one is over. err is how the use case ended.
func (t *Txn) updateRefusal(err error) {
	if fault.Is(err, fault.Locked) && len(t.wanted) > 0 {
		t.Project.Store.MarkRefusal(t.Me.Line, store.Refusal{Patterns: t.wanted})
		return
	}
	if t.freed == nil {
		return
	}
	t.Project.Store.MarkRefusal(t.Me.Line, store.Refusal{Patterns: t.freed, Over: true})
	// A command that has just got a lock says so itself.
	if !t.granted {
		t.Project.Notify(t.freedNotice)
	}
}
