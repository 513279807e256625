package talk

import (
	"strings"
	"testing"

	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/review"
)

func TestExchanges(t *testing.T) {
	entries := map[string]journal.Entry{
		"ask":       {Type: journal.Question, Session: "agent"},
		"first":     {Type: journal.Question, Session: "agent"},
		"second":    {Type: journal.Question, Session: "agent"},
		"to-first":  {Type: journal.Answer, Answers: "first"},
		"to-second": {Type: journal.Answer, Answers: "second"},
		"to-stop":   {Type: journal.Answer, Answers: "stop"},
		"blocker":   {Type: journal.Blocker, Session: "agent"},
		"stop":      {Type: journal.Blocker, Session: "lead"},
		"guessed":   {Type: journal.Blocker, Suggested: true},
		"withdrawn": {Type: journal.Question, ReplacedBy: "ev-a1-9"},
		"answer":    {Type: journal.Answer, Session: "lead"},
		"undone":    {Type: journal.Answer, Dismissed: true},
		"log":       {Type: journal.Progress},
		"unblock":   {Type: journal.Unblocked},
		"submit":    {Type: journal.Submitted},
		"close":     {Type: journal.Closed},
		"approve":   {Type: journal.Reviewed, Verdict: review.Verdict{Decision: review.Approved}},
		"reject":    {Type: journal.Reviewed, Verdict: review.Verdict{Decision: review.Rejected}},
	}
	for timeline, want := range map[string]string{
		"ask log":                "ask:open",
		"ask ask answer ask":     "ask:answer ask:answer ask:open",
		"ask undone":             "ask:open",
		"blocker answer":         "blocker:answer",
		"ask blocker answer":     "ask:answer blocker:answer",
		"ask stop answer":        "ask:answer stop:open",
		"ask stop answer answer": "ask:answer stop:answer",
		"ask blocker unblock":    "ask:open blocker:unblock",
		"ask blocker submit":     "ask:open blocker:submit",
		"ask submit reject":      "ask:open",
		"ask submit approve":     "ask:approve",
		"ask blocker close":      "ask:close blocker:close",
		"guessed withdrawn":      "",

		"first second to-second":                  "first:open second:to-second",
		"first second blocker to-first":           "first:to-first second:open blocker:open",
		"first second blocker to-first to-second": "first:to-first second:to-second blocker:to-second",
		"blocker stop to-stop":                    "blocker:open stop:to-stop",
	} {
		var recorded []journal.Entry
		for name := range strings.FieldsSeq(timeline) {
			entry := entries[name]
			entry.ID, entry.Text = journal.EntryID(name), name
			recorded = append(recorded, entry)
		}
		var got []string
		for _, exchange := range Exchanges(recorded) {
			end := "open"
			if exchange.Ended != nil {
				end = exchange.Ended.Text
			}
			got = append(got, exchange.Asked.Text+":"+end)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %q", timeline, got, want)
		}
	}
}
