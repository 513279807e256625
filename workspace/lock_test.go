package workspace

import (
	"testing"
	"time"

	"github.com/tandem/tandem/todo"
)

func TestExcludes(t *testing.T) {
	for _, c := range []struct {
		name    string
		a, b    Lock
		letters Case
		want    bool
	}{
		{"a directory and a file in it", Lock{Pattern: "src/"}, Lock{Pattern: "src/a.go"}, MatchCase, true},
		{"two files", Lock{Pattern: "a.go"}, Lock{Pattern: "b.go"}, MatchCase, false},
		{"one is shared", Lock{Pattern: "a.go", Shared: true}, Lock{Pattern: "a.go"}, MatchCase, true},
		{"both are", Lock{Pattern: "a.go", Shared: true}, Lock{Pattern: "a.go", Shared: true}, MatchCase, false},
		{"letter case matters", Lock{Pattern: "A.go"}, Lock{Pattern: "a.go"}, MatchCase, false},
		{"letter case is ignored", Lock{Pattern: "A.go"}, Lock{Pattern: "a.go"}, IgnoreCase, true},
		{"a name that may be a directory's", Lock{Pattern: "Makefile"}, Lock{Pattern: "**/*.go"}, MatchCase, true},
		{"a name known for a file's", Lock{Pattern: "Makefile", File: true}, Lock{Pattern: "**/*.go"}, MatchCase, false},
		{"a glob over that file", Lock{Pattern: "Makefile", File: true}, Lock{Pattern: "M*"}, MatchCase, true},
		{"a file to become a directory", Lock{Pattern: "bin", File: true}, Lock{Pattern: "bin/run"}, MatchCase, true},
	} {
		forth, back := c.a.Excludes(c.b, c.letters), c.b.Excludes(c.a, c.letters)
		if forth != c.want || back != c.want {
			t.Errorf("%s: got %t, and the other way round %t", c.name, forth, back)
		}
	}
}

// issueAt makes an issue at one stage of its life.
func issueAt(stage string) *todo.Issue {
	claim := todo.Claim{Session: "holder"}
	return map[string]*todo.Issue{
		"open":              {Status: todo.Open},
		"started":           {Status: todo.InProgress, Claim: claim},
		"blocked":           {Status: todo.Blocked, Claim: claim},
		"submitted":         {Status: todo.InReview, Claim: claim},
		"approved":          {Status: todo.Closed, Landing: todo.AwaitsLanding},
		"landed":            {Status: todo.Closed, Landing: todo.Landed},
		"closed":            {Status: todo.Closed},
		"deleted in review": {Status: todo.InReview, Claim: claim, DeletedAt: time.Unix(1, 0)},
	}[stage]
}

func TestPending(t *testing.T) {
	for stage, want := range map[string]bool{
		"submitted": true, "approved": true,
		"open": false, "started": false, "landed": false, "closed": false, "deleted in review": false,
	} {
		if got := Pending(issueAt(stage)); got != want {
			t.Errorf("%s: got %t", stage, got)
		}
	}
}

func TestLocksEnd(t *testing.T) {
	for _, c := range []struct {
		before, after string
		want          bool
	}{
		{"open", "open", false},
		{"open", "started", false},
		{"started", "blocked", false},
		{"started", "submitted", false},
		{"submitted", "started", false},
		{"submitted", "approved", false},
		{"started", "open", true},
		{"approved", "open", true},
		{"approved", "landed", true},
		{"open", "closed", true},
		{"submitted", "deleted in review", true},
	} {
		if got := LocksEnd(issueAt(c.before), issueAt(c.after)); got != c.want {
			t.Errorf("from %s to %s: got %t", c.before, c.after, got)
		}
	}
}
