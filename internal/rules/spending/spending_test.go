package spending

import (
	"testing"

	"github.com/tandem/tandem/internal/rules/attempt"
	"github.com/tandem/tandem/session"
)

func TestOnlyAgentsThatRanAreCounted(t *testing.T) {
	claude, codex := attempt.Agent{Kind: session.ClaudeCode}, attempt.Agent{Kind: session.Codex, Model: "mini"}
	report := Of([]attempt.Attempt{
		{Issue: "a", Number: 1, Agent: claude, Outcome: attempt.Trouble, Stage: attempt.Preparing},
		{Issue: "a", Number: 2, Agent: claude, Outcome: attempt.Submitted, Usage: attempt.Usage{InputTokens: 5, Cost: 1.5, Metered: true}},
		{Issue: "a", Number: 3, Outcome: attempt.Passed},
		{Issue: "a", Number: 4, Agent: codex, Outcome: attempt.Approved, Usage: attempt.Usage{InputTokens: 2, OutputTokens: 1}},
		{Issue: "b", Number: 1, Agent: claude},
	})
	want := Sum{Attempts: 2, Unmetered: 1, InputTokens: 7, OutputTokens: 1, Cost: 1.5}
	if report.Total != want || report.ByIssue["a"] != want || len(report.ByIssue) != 1 {
		t.Errorf("got %+v", report)
	}
	if got := report.ByAgent["codex:mini"]; got != (Sum{Attempts: 1, Unmetered: 1, InputTokens: 2, OutputTokens: 1}) {
		t.Errorf("codex has %+v", got)
	}
}
