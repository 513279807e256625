package engine

import (
	"maps"
	"testing"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
	"github.com/tandem/tandem/workspace"
)

func TestLocksEndAndChangeHandsWithTheirIssue(t *testing.T) {
	const id = "td-000001"
	takeOver := func(txn *Txn, issue *todo.Issue) error {
		return txn.TakeIssue(issue, api.Move{Take: true, Reason: "it is urgent"})
	}
	// In each case "first" holds the issue with a lock on src/, and has locked one more pattern for no issue.
	for _, c := range []struct {
		name   string
		also   workspace.Pattern
		by     string
		change func(*Txn, *todo.Issue) error
		// want gives each lock's holder: "caller" is the session that the change ended in.
		want map[workspace.Pattern]string
	}{
		{name: "a takeover", also: "docs/", by: "second", change: takeOver,
			want: map[workspace.Pattern]string{"src/": "caller", "docs/": "first"}},
		{name: "a takeover, where the old holder keeps an overlapping lock", also: "src/a.go", by: "second",
			change: takeOver, want: map[workspace.Pattern]string{"src/a.go": "first"}},
		{name: "a successor", also: "docs/", by: "first",
			change: func(txn *Txn, issue *todo.Issue) error {
				txn.StartSuccessor()
				*issue, _ = txn.Issues().Get(id)
				return nil
			},
			want: map[workspace.Pattern]string{"src/": "caller", "docs/": "caller"}},
		{name: "the issue is closed", also: "docs/", by: "second",
			change: func(txn *Txn, issue *todo.Issue) error {
				txn.Finish(issue, "")
				return nil
			},
			want: map[workspace.Pattern]string{"docs/": "first"}},
		{name: "the holder's session ends", also: "docs/", by: "second",
			change: func(txn *Txn, issue *todo.Issue) error {
				holder, _ := txn.Sessions().Get(issue.Claim.Session)
				txn.EndSession(holder)
				return nil
			},
			want: map[workspace.Pattern]string{"src/": "first"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			as := newStore(t)
			first := write(t, as("first"), func(txn *Txn) error {
				me := txn.Me.ID
				txn.Save(&todo.Issue{ID: id, Status: todo.InProgress, Claim: todo.Claim{Session: me}})
				return txn.GrantLocks([]workspace.Lock{txn.NewLock("src/", me, id), txn.NewLock(c.also, me, "")}, "")
			})
			caller := write(t, as(c.by), func(txn *Txn) error {
				issue, _ := txn.Issues().Get(id)
				err := c.change(txn, &issue)
				txn.Save(&issue)
				return err
			})

			names := map[session.ID]string{first: "first", caller: "caller"}
			got := map[workspace.Pattern]string{}
			for _, lock := range read(t, as("reader"), func(txn *Txn) []workspace.Lock { return txn.Locks().Held() }) {
				got[lock.Pattern] += names[lock.Session]
			}
			if !maps.Equal(got, c.want) {
				t.Errorf("got %v, want %v", got, c.want)
			}
		})
	}
}
