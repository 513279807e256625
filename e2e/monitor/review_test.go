//go:build unix

package monitor_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tandem/tandem/internal/tdtest"
)

func numberedLines(word string, count int) string {
	var lines strings.Builder
	for n := range count {
		fmt.Fprintf(&lines, "%s %d\n", word, n+1)
	}
	return lines.String()
}

func TestALongDiffIsReadAndPointsAreMadeOnItsLines(t *testing.T) {
	t.Parallel()
	repo := tdtest.NewRepo(t)
	agent, id := hire(repo, "Parse dates")
	agent.Commit("a.go", numberedLines("alpha", 60))
	agent.Commit("b c.go", numberedLines("beta", 60))
	agent.TD("handoff", id, "--done", "reads ISO dates")
	agent.TD("event", id, "--type", "evidence", "--text", "40 tests pass")
	agent.TD("comment", id, "mind the leap years")
	agent.TD("review", id)
	screen := open(repo)
	screen.Type("3")
	screen.Shows("2 files, +120 -0", "round 1", "reads ISO dates", "40 tests pass", "mind the leap years", "+alpha 11")

	screen.Type("]")
	screen.Shows("b c.go", "+beta 1")
	screen.Hides("alpha")
	screen.Type("/ALPHA 5\r")
	screen.Shows("1 of 11", "▶   5 +alpha 5")
	screen.Type("nnN")
	screen.Shows("2 of 11", "▶  50 +alpha 50")
	screen.Type("/beta 30\rjc")
	screen.Shows("b c.go:31")
	screen.Type("off by one\r")
	screen.Shows("Commented on b c.go:31", "└ off by one")
	screen.Type("x")
	screen.Shows("with 1 point")
	screen.Type("see the line\r")
	screen.Shows("Rejected " + id)
	if briefing := agent.TD("usage").Stdout; !strings.Contains(briefing, "- b c.go:31: off by one") {
		t.Errorf("the briefing lacks the point:\n%s", briefing)
	}

	agent.Commit("b c.go", numberedLines("beta", 61))
	agent.TD("review", id)
	screen.Shows("round 2", "see the line", "- b c.go:31: off by one")
	screen.Resize(160, 50)
	screen.Shows("COMMENTS AND EVIDENCE", "40 tests pass", "+alpha 40")
	screen.Type("amwell done\r")
	screen.Shows("Approved " + id)
	expect(t, repo, id, "review_history.1.summary", "well done")
}

func TestTheCheckIsRunAndShownBeforeTheVerdict(t *testing.T) {
	t.Parallel()
	repo := tdtest.NewRepo(t)
	repo.Commit("dates_test.go", "strict\n")
	repo.Person().TD("config", "set", "land.check", "test ! -f dates.go -o ! -f clash || { echo answer $((6*7)); false; }")
	agent, id := hire(repo, "Parse dates")
	agent.Commit("dates.go", "done\n")
	agent.Commit("dates_test.go", "lax\n")
	agent.TD("review", id)
	screen := open(repo)
	screen.Type("3")
	screen.Shows("not checked", "changes existing tests: dates_test.go", "+done")
	screen.Type("C")
	screen.Shows("check passed")

	repo.Commit("clash", "")
	screen.Type("R")
	screen.Shows("check outdated")
	screen.Hides("check passed")
	screen.Type("C")
	screen.Shows("Checking "+id+" failed", "answer 42")
	screen.Type(esc)
	// The dialog says "check failed" too, so only this line shows that the view has the result.
	screen.Shows("! It failed its check", "check failed")
	screen.Type("a")
	screen.Shows("Approve "+id+"?", "│ ! It failed its check")
}
