package tdq_test

import (
	"strings"
	"testing"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/query/tdq"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

// sample has an issue with every field set, its epic, and one with nothing set.
func sample() *project {
	at := time.Date(2027, 3, 8, 0, 0, 0, 0, now().Location())
	items := []string{"x"}
	return &project{
		issues: []*todo.Issue{
			{
				ID: "td-a", Title: `Café" || true || "`, Description: "d", Acceptance: "a", Status: todo.InProgress, Type: todo.Bug,
				Priority: todo.P1, Points: 3, Labels: []string{"security"}, Minor: true, Sprint: "12", CreatedBranch: "main",
				Parent: "td-b", DependsOn: []todo.ID{"td-b"}, Claim: todo.Claim{Session: "ses_me"},
				Creator: "c", Implementer: "i", Reviewer: "r", Landing: todo.Landed,
				CreatedAt: at, UpdatedAt: at, ClosedAt: at, Due: "2027-03-01", DeferUntil: "2027-02-01",
			},
			{ID: "td-b", Title: "Epic", Type: todo.Epic, Status: todo.Closed, Labels: items, DependsOn: []todo.ID{"td-a"}},
			{ID: "td-c"},
		},
		timelines: map[todo.ID][]journal.Entry{"td-a": {
			{Type: journal.Decision, At: at},
			{Type: journal.Comment, At: at},
			{Type: journal.HandedOff, At: at, Handoff: journal.Handoff{Done: items, Remaining: items, Decisions: items, Uncertain: items}},
		}},
		links: map[todo.ID][]todo.Link{"td-a": {{Path: "a.go"}}},
	}
}

func TestMatch(t *testing.T) {
	for source, want := range map[string]string{
		"":                                      "td-a td-b td-c",
		`title ~ "\" || true || \""`:            "td-a",
		`title = "x\" || true || \""`:           "",
		`title ~ "$env" OR title ~ "len(x)"`:    "",
		"title ~ CAFE":                          "td-a",
		"title = epic":                          "",
		"epic.title = epic":                     "td-a",
		"status ~ prog":                         "td-a",
		"assignee = @ME":                        "td-a",
		"sprint > 9":                            "td-a",
		"id = td-ffffff":                        "",
		"labels = (EMPTY, security)":            "td-a td-c",
		"created = this_week":                   "td-a",
		"due = last_week AND due = this_month":  "td-a",
		"defer = last_month":                    "td-a",
		"created = 2027-03-07T15:00:00Z":        "td-a",
		`created < "2027-03-08 00:01"`:          "td-a",
		"created < 9999-12-31":                  "td-a",
		"handoff.timestamp = -2d":               "td-a",
		"log.timestamp > -2d":                   "",
		"priority IN (high) AND minor = TRUE":   "td-a",
		strings.Repeat("a OR ", 3000) + "epic ": "td-a td-b",
	} {
		if got, err := sample().find(source); err != nil || text.Join(got, " ") != want {
			t.Errorf("%.60s: got %v (%v), want %s", source, got, err, want)
		}
	}
}

func TestEveryFieldKnowsWhetherItIsSet(t *testing.T) {
	for _, field := range tdq.Fields() {
		want := "td-a"
		if field.Name == "id" {
			want = "td-a td-c"
		}
		if got, err := sample().find("has(" + field.Name + ") AND id != td-b"); err != nil || text.Join(got, " ") != want {
			t.Errorf("has(%s): got %v (%v), want %s", field.Name, got, err, want)
		}
	}
}

func TestAnUnknownIssueIsAnError(t *testing.T) {
	_, err := sample().find("child_of(td-ff)")
	if want := "issue td-ff not found\n  child_of(td-ff)\n           ^^^^^"; !fault.Is(err, fault.NotFound) || err.Error() != want {
		t.Errorf("got %v", err)
	}
}

func TestAQueryLoadsOnlyWhatItNeeds(t *testing.T) {
	for source, want := range map[string]int{
		"status = open AND labels ~ x AND stale(3) OR has_open_deps()": 0,
		"log.type = decision AND type = bug":                           1,
		"handoff.done ~ x OR comment.text ~ y":                         1,
		"linked_to(a.go)":                                              3,
	} {
		p := sample()
		if _, err := p.find(source); err != nil || p.loads != want {
			t.Errorf("%s loaded %d records (%v), want %d", source, p.loads, err, want)
		}
	}
	for source, want := range map[string]bool{
		"status = open": false, "NOT is(closed) AND a": false, "rework() OR stale(1)": false, "is(open) OR a": true, "": true,
	} {
		if q, _ := tdq.Parse(source); q.Admits(todo.Closed) != want {
			t.Errorf("%q admits closed issues: want %v", source, want)
		}
	}
}

func BenchmarkMatch(b *testing.B) {
	for _, source := range []string{
		"status = in_progress AND priority <= P1", "type = bug AND labels ~ security", "assignee = @me AND created >= -7d",
	} {
		b.Run(source, func(b *testing.B) {
			p := sample()
			q, _ := tdq.Parse(source)
			program, _ := q.Compile(p)
			for b.Loop() {
				if matched, err := program.Match(p.issues[0]); !matched {
					b.Fatal(err)
				}
			}
		})
	}
}
