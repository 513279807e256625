package workspace

import (
	"slices"
	"testing"
	"time"

	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

func TestGrant(t *testing.T) {
	const granted, blocked, lapsed = "granted", "blocked", "lapsed"
	theirs := Lock{Pattern: "src/", Session: "other", Issue: "td-1"}
	shared := Lock{Pattern: "src/", Session: "other", Shared: true}
	for _, c := range []struct {
		name   string
		shared bool
		held   HeldLock
		taking todo.ID
		want   string
	}{
		{name: "a live session's lock", held: HeldLock{Lock: theirs}, want: blocked},
		{name: "one for no issue", held: HeldLock{Lock: Lock{Pattern: "src/", Session: "other"}}, want: blocked},
		{name: "one on other files", held: HeldLock{Lock: Lock{Pattern: "docs/", Session: "other"}}, want: granted},
		{name: "its own", held: HeldLock{Lock: Lock{Pattern: "src/", Session: "me"}}, want: granted},
		{name: "a stale session's", held: HeldLock{Lock: theirs, HolderStale: true}, want: lapsed},
		{name: "a stale session's, for code that waits",
			held: HeldLock{Lock: theirs, HolderStale: true, IssuePending: true}, want: blocked},
		{name: "one of the issue that it takes over", held: HeldLock{Lock: theirs}, taking: "td-1", want: granted},
		{name: "one of another issue", held: HeldLock{Lock: theirs}, taking: "td-2", want: blocked},
		{name: "one of an issue that it could take over, but does not",
			held: HeldLock{Lock: theirs, Usable: true}, want: blocked},
		{name: "shared beside shared", shared: true, held: HeldLock{Lock: shared}, want: granted},
		{name: "exclusive beside shared", held: HeldLock{Lock: shared}, want: blocked},
	} {
		var wantBlocking, wantLapsed []Lock
		switch c.want {
		case blocked:
			wantBlocking = []Lock{c.held.Lock}
		case lapsed:
			wantLapsed = []Lock{c.held.Lock}
		}
		wanted := Lock{Pattern: "src/a.go", Session: "me", Shared: c.shared}
		gotBlocking, gotLapsed := Grant(wanted, []HeldLock{c.held}, c.taking, MatchCase)
		if !slices.Equal(gotBlocking, wantBlocking) || !slices.Equal(gotLapsed, wantLapsed) {
			t.Errorf("%s: blocking %v, lapsed %v; want it %s", c.name, gotBlocking, gotLapsed, c.want)
		}
	}
}

func TestGuard(t *testing.T) {
	theirs, shared := Lock{Session: "other"}, Lock{Session: "other", Shared: true}
	myShare := HeldLock{Lock: Lock{Session: "me", Shared: true}, Usable: true}
	for _, c := range []struct {
		name string
		held []HeldLock
		want []Lock
	}{
		{"another's", []HeldLock{{Lock: theirs}}, []Lock{theirs}},
		{"a stale session's", []HeldLock{{Lock: theirs, HolderStale: true}}, nil},
		{"one for code that waits", []HeldLock{{Lock: theirs, HolderStale: true, IssuePending: true}}, []Lock{theirs}},
		{"one that comes with work which passes on", []HeldLock{{Lock: theirs, Usable: true}}, nil},
		{"a shared one, with no share", []HeldLock{{Lock: shared}}, []Lock{shared}},
		{"a shared one, with a share", []HeldLock{{Lock: shared}, myShare}, nil},
		{"an exclusive one, whatever else is held", []HeldLock{{Lock: theirs}, myShare}, []Lock{theirs}},
	} {
		if got := Guard(c.held); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", c.name, got, c.want)
		}
	}
}

func TestContestedEdit(t *testing.T) {
	linkedAt := func(second int64) todo.Link { return todo.Link{Path: "a.go", At: time.Unix(second, 0)} }
	for _, c := range []struct {
		name string
		// change alters an edit of a file that a live session is changing in the same worktree.
		change func(*ContestedEdit)
		// want is by default, and wantExclusive where every edit counts as a lock.
		want, wantExclusive bool
	}{
		{"a first edit", func(*ContestedEdit) {}, true, true},
		{"the editor came later", func(e *ContestedEdit) { e.OwnLink = linkedAt(3) }, true, true},
		{"the editor came first", func(e *ContestedEdit) { e.OwnLink = linkedAt(1) }, false, false},
		{"the other is in another worktree", func(e *ContestedEdit) { e.Other.Worktree = "there" }, false, true},
		{"the other's code is in another", func(e *ContestedEdit) { e.OtherIssue.Claim.Worktree = "there" }, false, true},
		{"the other is stale", func(e *ContestedEdit) { e.OtherStale = true }, false, true},
		{"the other's work is approved", func(e *ContestedEdit) { e.OtherIssue.Status = todo.Closed }, false, true},
	} {
		edit := ContestedEdit{
			Worktree: "here", OtherLink: linkedAt(2),
			OtherIssue: &todo.Issue{Status: todo.InProgress}, Other: session.Session{Worktree: "here"},
		}
		c.change(&edit)
		if edit.Refused(false) != c.want || edit.Refused(true) != c.wantExclusive {
			t.Errorf("%s: refused %t, and if exclusive %t", c.name, edit.Refused(false), edit.Refused(true))
		}
	}
}
