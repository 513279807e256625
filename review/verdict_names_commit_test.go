package review

import (
	"testing"
)

func TestMatchesCommit(t *testing.T) {
	for _, c := range []struct {
		submitted, named string
		want             bool
	}{
		{"abc123", "abc123", true},
		{"abc123", "abc", true},
		{"abc123", "ABC1", true},
		{"abc123", "", true},
		{"", "", true},
		{"abc123", "abd", false},
		{"abc123", "123", false},
		{"abc123", "abc1234", false},
		{"", "abc", false},
	} {
		if got := (Submission{Commit: c.submitted}).MatchesCommit(c.named); got != c.want {
			t.Errorf("%q submitted, %q named: got %t", c.submitted, c.named, got)
		}
	}
}
