package review

import (
	"testing"
)

func TestEmpty(t *testing.T) {
	for submission, want := range map[Submission]bool{
		{}:                        true,
		{Commit: "a", Since: "a"}: true,
		{Commit: "b", Since: "a"}: false,
		{Commit: "first"}:         false,
	} {
		if got := submission.Empty(); got != want {
			t.Errorf("%+v: got %t", submission, got)
		}
	}
}

func TestStale(t *testing.T) {
	submission := Submission{Commit: "submitted", Since: "base"}
	for name, c := range map[string]struct {
		branch BranchState
		want   bool
	}{
		"unmoved":                  {BranchState{Tip: "submitted"}, false},
		"gone":                     {BranchState{}, false},
		"moved on":                 {BranchState{Tip: "later"}, true},
		"reset to its start":       {BranchState{Tip: "base"}, true},
		"grown for the next issue": {BranchState{Tip: "later", GrewForNextIssue: true}, false},
		"caught up with its base":  {BranchState{Tip: "later", OnlyCaughtUp: true}, false},
	} {
		if got := submission.Stale(c.branch); got != c.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}
