package attempt

import (
	"strings"
	"testing"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/review"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// history reads outcomes with spaces between them. A "!" after one says that the issue was then set aside.
func history(outcomes string) (h History) {
	for word := range strings.FieldsSeq(outcomes) {
		outcome, setAside := strings.CutSuffix(word, "!")
		h = append(h, Attempt{Number: len(h) + 1, Outcome: Outcome(outcome), Reason: outcome, SetAside: setAside})
	}
	return h
}

func TestExhausted(t *testing.T) {
	for outcomes, want := range map[string]string{
		"":                                       "",
		"failed timed_out":                       "",
		"failed timed_out no_change":             "3 attempts failed; the last: no_change",
		"handed_off failed failed cut_off":       "3 attempts failed; the last: failed",
		"failed failed rejected rejected":        "",
		"rejected rejected rejected":             "rejected in 3 review rounds; the last: rejected",
		"failed failed failed!":                  "",
		"failed failed failed! usage_limit":      "",
		"failed failed failed! failed":           "4 attempts failed; the last: failed",
		"failed failed failed! rejected":         "",
		"rejected rejected rejected! rejected":   "rejected in 4 review rounds; the last: rejected",
		"failed failed asked blocked withdrawn":  "",
		"failed failed overtaken red_base":       "",
		"failed failed unavailable trouble":      "",
		"failed failed no_verdict cut_off asked": "",
	} {
		if got := history(outcomes).Exhausted(Tally{Attempts: 3, Rounds: 3}); got != want {
			t.Errorf("%q: got %q, want %q", outcomes, got, want)
		}
	}
}

func TestACheckSpeaksOnlyForItsCommitUntilTheNextWorker(t *testing.T) {
	passed := History{{Number: 1, Role: Work}, {Number: 2, Role: Check, Outcome: Passed, Commit: "a"}}
	if !passed.PassedCheck("a") || passed.PassedCheck("b") {
		t.Error("the check is not tied to its commit")
	}
	if append(passed, Attempt{Number: 3, Role: Work}).PassedCheck("a") {
		t.Error("a commit that was sent back and submitted again is not checked again")
	}
}

func TestAConflictCountsOnlyIfTheBaseStoodStill(t *testing.T) {
	h := History{{Role: Work, Base: "a"}}
	if h.OutcomeOfConflict("a") != Failed || h.OutcomeOfConflict("b") != Overtaken {
		t.Errorf("got %s and %s", h.OutcomeOfConflict("a"), h.OutcomeOfConflict("b"))
	}
}

func TestAfterWork(t *testing.T) {
	for name, c := range map[string]struct {
		facts        WorkFacts
		ending, want Outcome
	}{
		"a normal end":              {WorkFacts{Status: todo.InProgress, Held: true}, "", ""},
		"a crash":                   {WorkFacts{Status: todo.InProgress, Held: true}, Failed, Failed},
		"a crash after submitting":  {WorkFacts{Status: todo.InReview, Held: true}, Failed, ""},
		"a question":                {WorkFacts{Status: todo.InProgress, Held: true, Question: "?"}, "", Asked},
		"a question and a timeout":  {WorkFacts{Status: todo.InProgress, Held: true, Question: "?"}, TimedOut, Asked},
		"a block":                   {WorkFacts{Status: todo.Blocked, Held: true}, "", Blocked},
		"work remaining":            {WorkFacts{Status: todo.InProgress, Held: true, Remaining: []string{"x"}}, "", HandedOff},
		"a handoff and a limit":     {WorkFacts{Status: todo.InProgress, Held: true, Remaining: []string{"x"}}, UsageLimit, UsageLimit},
		"closed meanwhile":          {WorkFacts{Status: todo.Closed}, "", Withdrawn},
		"taken meanwhile":           {WorkFacts{Status: todo.InProgress}, Failed, Withdrawn},
		"given up by the worker":    {WorkFacts{Status: todo.Open, GaveUp: true}, "", Failed},
		"killed before the claim":   {WorkFacts{Status: todo.Open}, CutOff, CutOff},
		"no workspace could be had": {WorkFacts{Status: todo.Open}, Trouble, Trouble},
	} {
		if got, _ := AfterWork(c.facts, Ending{Outcome: c.ending}); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestAfterReview(t *testing.T) {
	asks := journal.Entry{Type: journal.Question, Text: "Which zone?", Session: "it"}
	verdict := func(decision review.Decision, commit string, by session.Kind) []journal.Entry {
		return []journal.Entry{{Type: journal.Reviewed, Agent: by, Verdict: review.Verdict{Decision: decision, Commit: commit}}}
	}
	for name, c := range map[string]struct {
		during       []journal.Entry
		submitted    bool
		ending, want Outcome
	}{
		"approved, and then a crash": {verdict(review.Approved, "a", session.Codex), false, Failed, Approved},
		"rejected":                   {verdict(review.Rejected, "a", session.Codex), false, "", Rejected},
		"a person was quicker":       {verdict(review.Rejected, "a", session.Terminal), false, "", Withdrawn},
		"another commit was judged":  {verdict(review.Approved, "b", session.Codex), false, "", Withdrawn},
		"only words":                 {[]journal.Entry{{Type: journal.Comment, Text: "approved"}}, true, "", NoVerdict},
		"a question":                 {[]journal.Entry{asks}, true, "", Asked},
		"one that it answers itself": {[]journal.Entry{asks, {Type: journal.Answer, Session: "it"}}, true, "", NoVerdict},
		"a timeout":                  {nil, true, TimedOut, NoVerdict},
		"a usage limit":              {nil, true, UsageLimit, UsageLimit},
	} {
		if got, _ := (Attempt{Commit: "a"}).AfterReview(c.during, c.submitted, Ending{Outcome: c.ending}); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestMayApprove(t *testing.T) {
	party := func(name string, kind session.Kind) review.Party {
		return review.Party{Session: session.ID(name), Forced: name, Actor: session.Actor{Kind: kind, Conversation: name}}
	}
	author, worker := party("author", session.Codex), party("worker", session.Script)
	issue := &todo.Issue{ID: "td-1", Submission: review.Submission{Commit: "a"}, Implementers: []review.Party{author, worker}}
	for name, c := range map[string]struct {
		change func(*Attempt)
		policy review.Policy
		want   string
	}{
		"its reviewer":         {func(*Attempt) {}, review.Strict, "independent"},
		"a worker":             {func(a *Attempt) { a.Role = Work }, review.Default, "forbidden"},
		"another issue's":      {func(a *Attempt) { a.Issue = "td-2" }, review.Default, "forbidden"},
		"an earlier commit's":  {func(a *Attempt) { a.Commit = "b" }, review.Default, "stale_submission"},
		"one that was cut off": {func(a *Attempt) { a.Outcome = CutOff }, review.Default, "forbidden"},
		"the author's":         {func(a *Attempt) { a.Run.StartedBy = author }, review.Default, "declared"},
		"the author's, strict": {func(a *Attempt) { a.Run.StartedBy = author }, review.Strict, "cannot_self_approve"},
		"started by any script": {func(a *Attempt) {
			a.Run.StartedBy = review.Party{Session: "s", Actor: session.Actor{Kind: session.Script}}
		}, review.Strict, "independent"},
	} {
		a := Attempt{Issue: "td-1", Number: 3, Role: Review, Commit: "a", Run: Run{StartedBy: party("pat", session.Terminal)}}
		c.change(&a)
		independence, err := a.MayApprove(issue, c.policy, review.Independent)
		got := string(independence)
		if err != nil {
			got = string(fault.From(err).Code)
		}
		if got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestAWorkerIsDismissedUnlessItDied(t *testing.T) {
	cases := []struct {
		name      string
		attempt   Attempt
		dismissed bool
	}{
		{"changed nothing", Attempt{Stage: Submitting, Outcome: NoChange}, true},
		{"left conflict markers", Attempt{Stage: Submitting, Outcome: Failed}, true},
		{"met a usage limit", Attempt{Outcome: UsageLimit}, true},
		{"was interrupted", Attempt{Outcome: CutOff, Reason: "the run was ended"}, true},
		{"crashed", Attempt{Stage: Preparing, Outcome: Failed}, false},
		{"timed out", Attempt{Outcome: TimedOut}, false},
		{"lost its run", Attempt{Outcome: CutOff, Reason: RunDied}, false},
		{"lost its run, and no other has noticed", Attempt{}, false},
	}
	for _, c := range cases {
		c.attempt.Number, c.attempt.Role, c.attempt.Name = 1, Work, "worker"
		h := History{c.attempt}
		if got := h.Dismissed("worker"); got != c.dismissed {
			t.Errorf("%s: dismissed is %v, want %v", c.name, got, c.dismissed)
		}
		if h.Dismissed("another") {
			t.Errorf("%s: a session that was no worker is dismissed", c.name)
		}
	}
}
