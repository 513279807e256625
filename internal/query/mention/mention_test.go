package mention

import (
	"slices"
	"testing"

	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

func finding(id todo.ID, words string) journal.Pack {
	return journal.Pack{Issue: todo.Issue{ID: id}, Timeline: []journal.Entry{{ID: journal.NewEntryID(id, 1), Issue: id, Type: journal.Finding, Text: words}}}
}

func TestSpellingsOfOneArtifactRelateIssues(t *testing.T) {
	for _, c := range []struct {
		ours, theirs string
		related      bool
	}{
		{"src/auth/mod.rs", "auth/mod.rs:12", true},
		{"src/auth/mod.rs", "mod.rs", true},
		{"src/auth/mod.rs", "src/cache/mod.rs", false},
		{"3f9a2c1", "3f9a2c1d4e5f", true},
		{"PR #7", "https://github.com/o/r/pull/7", true},
		{"https://github.com/o/other/pull/7", "https://github.com/o/r/pull/7", false},
		{"on branch main", "on branch main", false},
	} {
		ours, theirs := finding("td-a1b2c3", c.ours), finding("td-d4e5f6", c.theirs)
		for _, pair := range [][2]journal.Pack{{ours, theirs}, {theirs, ours}} {
			if got := Closest(pair[0], pair[1:]); (len(got) == 1) != c.related {
				t.Errorf("%q and %q gave the relatives %v", c.ours, c.theirs, got)
			}
			if !c.related {
				continue
			}
			keys, probes := Of(pair[0])[1].Keys(), Of(pair[1])[1].Probes()
			if !slices.ContainsFunc(probes, func(probe string) bool { return slices.Contains(keys, probe) }) {
				t.Errorf("the probes %q miss the keys %q", probes, keys)
			}
		}
	}
}
