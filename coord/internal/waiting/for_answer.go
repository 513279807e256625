package waiting

import (
	"context"
	"slices"
	"time"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

// Answer waits until an issue's latest question has been answered, or has ended in some other way.
func Answer(ctx context.Context, p *engine.Project, ref string, limit time.Duration) (api.WaitResult, error) {
	look := func(t *engine.Txn) (api.WaitResult, error) {
		issue, err := t.FindIssueOrFocus(ref)
		if err != nil {
			return api.WaitResult{}, err
		}
		// The focus may move or end while we wait.
		ref = string(issue.ID)
		return answerOf(t, &issue)
	}
	return engine.RetryUntil(ctx, p, limit, fault.WrongStatus, func() (api.WaitResult, error) {
		return engine.Read(ctx, p, look)
	})
}

// answerOf reports how an issue's latest question ended. It fails with the code wrong_status while that is open.
func answerOf(t *engine.Txn, issue *todo.Issue) (api.WaitResult, error) {
	question, asked := awaitedQuestion(t.QuestionsOf(issue))
	if !asked {
		return api.WaitResult{}, fault.New(fault.InvalidInput, "nothing was asked about %s", issue.ID).
			WithHint("ask with: td ask %s TEXT", issue.ID)
	}
	if question.Open {
		return api.WaitResult{}, fault.New(fault.WrongStatus, "%s has no answer yet", issue.ID)
	}
	result := api.WaitResult{Event: string(issue.Status), ID: issue.ID, Status: issue.Status, Issue: *issue}
	if question.Answer != nil {
		t.Shows(question.Answer.ID)
		result.Event = "answered"
		result.Answer = question.Answer
		result.Reason = question.Answer.Text
	}
	return result, nil
}

// awaitedQuestion is the latest of an issue's open questions and blockers or, if none is open, of them all.
func awaitedQuestion(questions []api.Question) (api.Question, bool) {
	for _, question := range slices.Backward(questions) {
		if question.Open {
			return question, true
		}
	}
	if len(questions) == 0 {
		return api.Question{}, false
	}
	return questions[len(questions)-1], true
}

// awaitsAnswer reports whether a wait that does not say what it is for means the answer to a question. The
// answer may have come between the asking and the waiting, so the question need not still be open.
func awaitsAnswer(t *engine.Txn, issue *todo.Issue) bool {
	if issue.Status == todo.InReview || issue.Status == todo.Closed {
		return false
	}
	for _, entry := range slices.Backward(t.Entries().Of(issue.ID)) {
		if entry.Type == journal.Submitted {
			break
		}
		if entry.Type == journal.Question && entry.Stands() && entry.Session == t.Me.ID {
			return true
		}
	}
	return false
}
