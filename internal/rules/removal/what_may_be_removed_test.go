package removal

import (
	"errors"
	"strings"
	"testing"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/todo"
)

func TestWhatKeepsAWorktree(t *testing.T) {
	const never = Forced + 1
	commits, files := []Commit{{Hash: "abcdef0123456789", Subject: "Parse dates"}}, []string{"dates.go"}
	nested := func(n Nested) Facts { return Facts{Contents: Contents{Nested: []Nested{n}}} }
	open := []Issue{{ID: "td-1", Status: todo.Open}}

	for name, c := range map[string]struct {
		facts Facts
		// goesAt is the mildest request that removes it. The milder ones are refused with code and says.
		goesAt Request
		code   fault.Code
		says   string
	}{
		"nothing in it":    {Facts{}, Tidy, "", ""},
		"the main one":     {Facts{Main: true}, never, fault.Forbidden, "main worktree"},
		"the caller's":     {Facts{Current: true}, never, fault.Conflict, "you are in"},
		"another inside":   {Facts{Inner: []string{"/a/b"}}, never, fault.Conflict, "/a/b"},
		"locked":           {Facts{Locked: true, LockReason: "on a stick"}, never, fault.Conflict, "on a stick"},
		"disconnected":     {Facts{Whereabouts: Disconnected}, Forced, fault.Conflict, "does not lead back"},
		"moved and found":  {Facts{Whereabouts: Moved, MovedTo: "/new"}, Forced, fault.Conflict, "moved to /new"},
		"moved, not found": {Facts{Whereabouts: Moved}, Forced, fault.Conflict, "still exists"},
		"vanished":         {Facts{Whereabouts: Vanished}, Named, fault.Conflict, "may only have been moved"},
		"deleted":          {Facts{Whereabouts: Deleted, Unfinished: open}, Tidy, "", ""},
		"deleted, with staged files": {
			Facts{Whereabouts: Deleted, Contents: Contents{Dirty: files}}, Forced, fault.UncommittedWork, "dates.go",
		},
		"dirty":       {Facts{Contents: Contents{Dirty: files}}, Forced, fault.UncommittedWork, "dates.go"},
		"hidden edit": {Facts{Contents: Contents{Hidden: files}}, Forced, fault.UncommittedWork, "hides: dates.go"},
		"stopped rebase": {
			Facts{Contents: Contents{Stopped: "rebase", Autostash: "1234"}}, Forced, fault.UncommittedWork, "aside in 1234",
		},
		"unreadable":       {Facts{Unreadable: errors.New("bad index")}, Forced, fault.Git, "bad index"},
		"clean submodule":  {nested(Nested{Path: "lib", Submodule: true}), Tidy, "", ""},
		"edited submodule": {nested(Nested{Submodule: true, Edited: files}), Forced, fault.UncommittedWork, "submodule"},
		"nested commits":   {nested(Nested{Path: "x", Unpushed: commits}), Forced, fault.UnmergedWork, "repository x"},
		"nested merge":     {nested(Nested{Stopped: "merge"}), Forced, fault.UncommittedWork, "git merge"},
		"unmerged branch":  {Facts{Branch: "a", Unmerged: commits}, Forced, fault.UnmergedWork, "Parse dates"},
		"detached HEAD":    {Facts{Unmerged: commits}, Forced, fault.UnmergedWork, "detached HEAD"},
		"left behind":      {Facts{Branch: "a", Stranded: commits}, Forced, fault.UnmergedWork, "on no branch"},
		"approved":         {Facts{Unlanded: []Issue{{"td-1", todo.Closed}}}, Forced, fault.UnmergedWork, "yet to land"},
		"in review":        {Facts{Unlanded: []Issue{{"td-1", todo.InReview}}}, Forced, fault.UnmergedWork, "for review"},
		"open issue":       {Facts{Unfinished: open}, Named, fault.Conflict, "td-1, which is open"},
		"idle agent":       {Facts{Sessions: []Session{{Agent: true}}}, Forced, fault.Conflict, "in use"},
		"idle caller":      {Facts{Sessions: []Session{{Agent: true, Caller: true}}}, Tidy, "", ""},
		"idle script":      {Facts{Sessions: []Session{{}}}, Tidy, "", ""},
		"script at work":   {Facts{Sessions: []Session{{HoldsIssue: true}}}, Forced, fault.Conflict, "in use"},
	} {
		for request := Tidy; request <= Forced; request++ {
			keep := Decide(c.facts, request).Keep
			switch {
			case request >= c.goesAt && keep != nil:
				t.Errorf("%s, request %d: kept, because %v", name, request, keep)
			case request >= c.goesAt:
			case keep == nil:
				t.Errorf("%s, request %d: removed", name, request)
			case keep.Code != c.code || !strings.Contains(keep.Message, c.says):
				t.Errorf("%s, request %d: got %s %q, want %s %q", name, request, keep.Code, keep, c.code, c.says)
			}
		}
	}
}

func TestWhatAForcedRemovalSpares(t *testing.T) {
	commits := []Commit{{Hash: "abcdef0", Subject: "Parse dates"}}
	repositories := []Nested{{Submodule: true, Unpushed: commits}, {Submodule: true}, {Unpushed: commits}}
	for name, c := range map[string]struct {
		facts               Facts
		merged              bool
		overridden, rescued int
	}{
		"nothing in it":       {Facts{}, true, 0, 0},
		"dirty":               {Facts{Contents: Contents{Dirty: []string{"a"}}}, true, 1, 0},
		"unmerged branch":     {Facts{Branch: "a", Unmerged: commits}, false, 0, 0},
		"detached HEAD":       {Facts{Unmerged: commits}, false, 1, 0},
		"approved and reset":  {Facts{Unlanded: []Issue{{}}}, false, 0, 0},
		"unreadable":          {Facts{Unreadable: errors.New("bad index")}, false, 1, 0},
		"nested repositories": {Facts{Contents: Contents{Nested: repositories}}, true, 2, 1},
	} {
		got := Decide(c.facts, Forced)
		if got.Merged != c.merged || len(got.Overridden) != c.overridden || len(got.Rescue) != c.rescued {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}
