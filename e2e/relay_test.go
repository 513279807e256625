//go:build unix

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tandem/tandem/internal/tdtest"
)

// In one checkout and with no flags, one agent hands off to the next, and a
// third party approves.
func TestRelay(t *testing.T) {
	t.Parallel()
	for n, kind := range tdtest.Kinds() {
		for _, firstQuits := range []bool{false, true} {
			t.Run(fmt.Sprintf("%s/first quits=%t", kind, firstQuits), func(t *testing.T) {
				t.Parallel()
				repo := tdtest.NewRepo(t)
				id := repo.Create("Parse dates")

				first := repo.Agent(tdtest.Claude, "first")
				first.TD("usage", "--new-session")
				first.TD("start", id)
				first.TD("log", "Lexer written")
				first.TD("handoff", id, "--done", "Lexer", "--remaining", "Leap years")
				if firstQuits {
					first.Quit()
				}

				second := repo.Agent(kind, "")
				mustSay(t, second.TD("usage", "--new-session"), id)
				mustSay(t, second.TD("context", id), "Leap years")
				mustSay(t, second.TD("log", "Leap years work"), id)
				second.TD("review", id)
				if result := second.Try("approve", id, "--json"); result.ErrorCode() != "cannot_self_approve" {
					t.Fatalf("the second agent approving: %v", result)
				}

				reviewer, want := repo.Person(), "independent"
				if (n%2 == 0) == firstQuits {
					reviewer = repo.Agent(tdtest.Claude, "third")
					// It finds the first one's session, unless the second has carried that on.
					if firstQuits && kind != tdtest.Claude {
						want = "fresh_context"
					}
				}
				mustSay(t, reviewer.TD("reviewable"), id)
				mustSay(t, reviewer.TD("context", id), "Leap years work")
				reviewer.TD("approve", id)
				if got := repo.TD("show", id, "--json").Get("review_history.0.independence").Str; got != want {
					t.Errorf("the verdict is %q, want %s", got, want)
				}
			})
		}
	}
}

func mustSay(t *testing.T, result tdtest.Result, text string) {
	t.Helper()
	if !strings.Contains(result.Stdout, text) {
		t.Fatalf("want %q in %v", text, result)
	}
}
