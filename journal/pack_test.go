package journal

import (
	"flag"
	"fmt"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/tandem/tandem/review"
	"github.com/tandem/tandem/todo"
	"github.com/tandem/tandem/workspace"
)

// packOf numbers the entries and marks those that a later one replaces.
func packOf(entries ...Entry) Pack {
	issue := todo.Issue{ID: "td-a1b2c3", Title: "Stop duplicate alerts", Status: todo.InProgress, Type: todo.Bug, Priority: todo.P1}
	for i := range entries {
		e := &entries[i]
		e.ID, e.Issue, e.Session = NewEntryID(issue.ID, i+1), issue.ID, "ses_1"
		e.At = time.Date(2026, 6, 15, 9, i, 0, 0, time.UTC)
		if _, n := (e.Corrects + e.Supersedes).Split(); n > 0 {
			entries[n-1].ReplacedBy = e.ID
		}
	}
	return Pack{Issue: issue, Timeline: entries}
}

func alertsPack() Pack {
	pack := packOf(
		Entry{Type: Hypothesis, Text: "The provider redelivers"},
		Entry{Type: Correction, Text: "We send them ourselves, in alert/send.go:57", Corrects: "ev-a1b2c3-1"},
		Entry{Type: Decision, Text: "Remember alerts in memory.go"},
		Entry{Type: Supersede, Text: "Remember alerts in a table", Supersedes: "ev-a1b2c3-3"},
		Entry{Type: Rejection, Text: "Longer timeouts:\nthey hide it"},
		Entry{Type: Blocker, Text: "No staging"},
		Entry{Type: Unblocked},
		Entry{Type: Evidence, Text: "17 alerts for 17 crossings"},
		Entry{Type: Constraint, Text: "5 requests a second", Suggested: true},
		Entry{Type: HandedOff, Handoff: Handoff{Done: []string{"Table"}, Remaining: []string{"Expiry"}, Decisions: []string{"Keep a week"}}},
		Entry{Type: Reviewed, Text: "Add a test", Verdict: review.Verdict{Decision: review.Rejected}},
		Entry{Type: Reviewed, Agent: "codex", Verdict: review.Verdict{Decision: review.Approved, Commit: "3f9a2c1", Independence: review.Independent}},
	)
	pack.Issue.Goal = "One alert a crossing"
	return pack
}

func TestCompactPack(t *testing.T) {
	const want = `# td-a1b2c3: Stop duplicate alerts [in_progress]

**Goal**: One alert a crossing

**State**: P1 bug

## Changes requested
- Add a test (ev-a1b2c3-11)

## Last handoff (ses_1, 2026-06-15 09:09 UTC)
- Remaining: Expiry
- Done: Table

## Decisions
- Keep a week (ev-a1b2c3-10)
- [revised] Remember alerts in a table (ev-a1b2c3-4)

## Rejected
- Longer timeouts: they hide it (ev-a1b2c3-5)

## Constraints
- [suggested] 5 requests a second (ev-a1b2c3-9)

## Findings
- [correction] We send them ourselves, in alert/send.go:57 (ev-a1b2c3-2)

## Evidence
- 17 alerts for 17 crossings (ev-a1b2c3-8)

## Artifacts
- Files: alert/send.go
`
	if got, err := alertsPack().Markdown(Compact, 0); err != nil || got != want {
		t.Errorf("got %v and\n%s\nwant\n%s", err, got, want)
	}
}

func TestAPackSaysThatAReasonIsThatOfAReopening(t *testing.T) {
	got, err := packOf(Entry{Type: Reopened, Text: "Still twice on Mondays"}).Markdown(Compact, 0)
	if err != nil || !strings.Contains(got, "- [reopened] Still twice on Mondays") {
		t.Errorf("got %v and\n%s", err, got)
	}
}

func TestAPackSaysWhereToCatchUp(t *testing.T) {
	code := CodeChanges{Worktree: "/src/alerts", Lag: workspace.Lag{Base: "main", Behind: 2}}
	const want = "2 commits behind main; catch up with: td workspace sync (in that worktree)"
	if got := code.section().lines[1].text; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestPullRequest(t *testing.T) {
	const want = `# Stop duplicate alerts (td-a1b2c3)

## Summary
One alert a crossing

## Changes
- Table

## Why this approach
- Remember alerts in a table
- Keep a week
- Rejected: Longer timeouts:
  they hide it
- Finding: We send them ourselves, in alert/send.go:57

## Verification
- 17 alerts for 17 crossings

## Affected
- Files: alert/table.go

## Review
- Approved commit 3f9a2c1 by nightly (codex) on 2026-06-15 (independent)
`
	pack := alertsPack()
	pack.ReviewerName = "nightly"
	pack.Links = []todo.Link{{Path: "alert/table.go"}, {Path: "README.md", Role: todo.RoleReference}}
	pack.Timeline[10].Text = "The check of td-a1b2c3 failed in other_test.go; see #12"
	if got := pack.PullRequest(); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	pack.Timeline = append(pack.Timeline, Entry{Type: Reopened})
	if got := pack.PullRequest(); !strings.HasSuffix(got, "- Not approved yet\n") {
		t.Errorf("a reopened issue still shows its approval:\n%s", got)
	}
}

func TestAPackSaysWhoSaidWhat(t *testing.T) {
	got, err := packOf(
		Entry{Type: Question, Agent: "codex", Text: "Which zone?"},
		Entry{Type: Answer, Agent: "terminal", Text: "UTC"},
		Entry{Type: Comment, Text: "Stop"},
		Entry{Type: Question, Agent: "codex", Text: "Why?", Open: true},
	).Markdown(Compact, 0)
	const want = `## Comments
- codex (ses_1) asked, and has no answer yet: Why? (ev-a1b2c3-4)
- ses_1: Stop (ev-a1b2c3-3)
- terminal (ses_1) answered: UTC (ev-a1b2c3-2)
- codex (ses_1) asked: Which zone? (ev-a1b2c3-1)
`
	if err != nil || !strings.HasSuffix(got, want) {
		t.Errorf("got %v and\n%s", err, got)
	}
}

func TestAFieldThatIsAListStaysOne(t *testing.T) {
	pack := packOf()
	pack.Issue.Acceptance = "- works\n- is quick"
	got, err := pack.Markdown(Full, 0)
	if want := "**Acceptance**:\n  - works\n  - is quick\n"; err != nil || !strings.Contains(got, want) {
		t.Errorf("got %v, and a pack without %q:\n%s", err, want, got)
	}
}

func TestALongSectionLeavesRoomForTheRest(t *testing.T) {
	entries := []Entry{{Type: Finding, Text: "the old finding"}, {Type: Evidence, Text: strings.Repeat("я", 5000)}}
	for i := range 500 {
		entries = append(entries, Entry{Type: Decision, Text: fmt.Sprint("decision ", i)})
	}
	got, err := packOf(entries...).Markdown(Compact, 0)
	if err != nil {
		t.Fatal(err)
	}
	shown, kept := strings.Count(got, "- decision "), strings.Count(got, "я")
	for _, want := range []string{
		"the old finding", "decision 499", fmt.Sprintf("- … %d more\n", 500-shown), fmt.Sprintf("я… [+%d bytes]", 10_000-2*kept),
	} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in\n%s", want, got)
		}
	}
}

func TestALongPlanAndALongIssueLeaveRoomForEachOther(t *testing.T) {
	many := func(kind Type, name string) Pack {
		var entries []Entry
		for i := range 500 {
			entries = append(entries, Entry{Type: kind, Text: fmt.Sprint(name, " ", i)})
		}
		return packOf(entries...)
	}
	pack := packOf()
	pack.Issue.Description = strings.Repeat("я", 20_000)
	pack.Parents = []Pack{many(Constraint, "near"), many(Constraint, "far")}
	pack.Dependencies = []Pack{many(Decision, "first"), many(Decision, "second")}
	got, err := pack.Markdown(Full, 6000)
	if own := 2 * strings.Count(got, "я"); err != nil || len(got) > 6000 || own < 3500 {
		t.Errorf("got %v, and %d bytes of which %d are the description", err, len(got), own)
	}
	for _, want := range []string{"near 499", "far 499", "first 499", "second 499"} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in\n%s", want, got)
		}
	}
}

func TestPackKeepsItsBudgetAndTheNewestReasons(t *testing.T) {
	if seed := flag.Lookup("rapid.seed"); seed.Value.String() == "0" {
		if err := seed.Value.Set("1"); err != nil {
			t.Fatal(err)
		}
	}
	prose := rapid.Custom(func(t *rapid.T) string {
		return strings.Repeat(rapid.String().Draw(t, "words"), rapid.SampledFrom([]int{1, 1, 5, 300}).Draw(t, "times"))
	})
	entry := rapid.Custom(func(t *rapid.T) Entry {
		return Entry{
			Type: rapid.SampledFrom(Types()).Draw(t, "type"), Text: prose.Draw(t, "text"), Suggested: rapid.Bool().Draw(t, "suggested"),
			Handoff: Handoff{Remaining: rapid.SliceOfN(prose, 0, 3).Draw(t, "remaining")},
		}
	})
	rapid.Check(t, func(t *rapid.T) {
		pack := packOf(append(rapid.SliceOfN(entry, 0, 60).Draw(t, "timeline"),
			Entry{Type: Decision, Text: "newest decision " + prose.Draw(t, "decision"), Suggested: true},
			Entry{Type: Rejection, Text: "newest rejection " + prose.Draw(t, "rejection"), Suggested: true})...)
		pack.Issue.Title, pack.Issue.Goal, pack.Issue.Description = prose.Draw(t, "title"), prose.Draw(t, "goal"), prose.Draw(t, "description")
		relative := rapid.Custom(func(t *rapid.T) Pack {
			other := packOf(rapid.SliceOfN(entry, 0, 10).Draw(t, "timeline")...)
			other.Issue.Title, other.Issue.Description = prose.Draw(t, "title"), prose.Draw(t, "description")
			other.Issue.Status, other.Issue.Outcome = todo.Closed, prose.Draw(t, "outcome")
			return other
		})
		pack.Parents = rapid.SliceOfN(relative, 0, 3).Draw(t, "parents")
		pack.Dependencies = rapid.SliceOfN(relative, 0, 5).Draw(t, "dependencies")
		mode := rapid.SampledFrom([]Mode{Compact, Full}).Draw(t, "mode")
		budget := rapid.OneOf(rapid.IntRange(MinBudget, 3000), rapid.Just(FullBudget)).Draw(t, "budget")

		got, err := pack.Markdown(mode, budget)
		if err != nil || len(got) > budget || !utf8.ValidString(got) || strings.Contains(got, "\x1b") {
			t.Fatalf("got %v and %d bytes for a budget of %d:\n%q", err, len(got), budget, got)
		}
		if !strings.Contains(got, "newest decision") || !strings.Contains(got, "newest rejection") {
			t.Fatalf("the newest decision or rejection is missing:\n%s", got)
		}
	})
}

func BenchmarkPack(b *testing.B) {
	var entries []Entry
	for i := range 1000 {
		entries = append(entries, Entry{Type: statements()[i%11], Text: fmt.Sprintf("The retry in alert/f%d.go fires on every error", i)})
	}
	pack := packOf(entries...)
	for b.Loop() {
		if _, err := pack.Markdown(Compact, 0); err != nil {
			b.Fatal(err)
		}
	}
}
