//go:build unix

package e2e

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tandem/tandem/internal/tdtest"
)

func TestAbbreviatedIDs(t *testing.T) {
	t.Parallel()
	repo := tdtest.NewRepo(t)

	// Of 17 random ids, two start with the same digit.
	var one, other string
	for byDigit := map[byte]string{}; other == ""; byDigit[one[3]] = one {
		one = repo.Create(fmt.Sprint("Issue ", len(byDigit)))
		other = byDigit[one[3]]
	}
	result := repo.Try("start", one[:4], "--json")
	if result.ErrorCode() != "ambiguous_id" {
		t.Fatal(result)
	}
	mustSay(t, result, one)
	mustSay(t, result, other)

	unique := 5
	for one[:unique] == other[:unique] {
		unique++
	}
	for _, spelling := range []string{one, one[3:], strings.ToUpper(one), one[:unique], one[3:unique]} {
		if got := repo.TD("show", spelling, "--json").Get("id").Str; got != one {
			t.Errorf("%s shows %s, want %s", spelling, got, one)
		}
	}
	if result := repo.Try("show", one[4:], "--json"); result.Status == 0 && !strings.HasPrefix(result.Get("id").Str, "td-"+one[4:]) {
		t.Errorf("the tail of an id matched: %v", result)
	}
}

func TestBriefingKeepsToItsBudget(t *testing.T) {
	t.Parallel()
	repo := tdtest.NewRepo(t)
	agent, other := repo.Agent(tdtest.Claude, "mine"), repo.Agent(tdtest.Codex, "theirs")
	long := strings.Repeat("wordy ", 150)
	var ids []string
	for i := range 48 {
		ids = append(ids, repo.Create(fmt.Sprint(i, long)))
	}
	held, rework, submitted := ids[:12], ids[12:24], ids[24:36]
	agent.TD(append([]string{"start"}, held...)...)
	for _, id := range held {
		agent.TD("handoff", id, "--done", long, "--remaining", long, "--remaining", long+"again", "--uncertain", long)
	}
	agent.TD(append([]string{"review"}, rework...)...)
	other.TD(append([]string{"reject", "--reason", long}, rework...)...)
	other.TD(append([]string{"review"}, submitted...)...)
	for range 6 {
		other.TD("note", "pin", other.TD("note", "add", long, "--content", long, "--json").Get("id").Str)
	}

	briefing := agent.TD("usage")
	if n := utf8.RuneCountInString(briefing.Stdout); n >= 4000 {
		t.Errorf("the briefing has %d characters:\n%s", n, briefing.Stdout)
	}
	for _, group := range [][]string{held, rework, submitted, ids[36:]} {
		shown := 0
		for _, id := range group {
			shown += strings.Count(briefing.Stdout, id)
		}
		if shown == 0 {
			t.Errorf("the briefing has none of %v:\n%s", group, briefing.Stdout)
		}
	}
}
