package asking

import (
	"context"
	"slices"
	"strings"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

// Answer replies to what is open on an issue. If that leaves nothing open, a blocked issue goes on.
func Answer(ctx context.Context, p *engine.Project, ref, words string) (api.Answered, error) {
	if strings.TrimSpace(words) == "" {
		return api.Answered{}, fault.New(fault.InvalidInput, "the answer is empty")
	}
	return engine.Write(ctx, p, "answer", func(t *engine.Txn) (api.Answered, error) {
		issue, err := findAsked(t, ref)
		if err != nil {
			return api.Answered{}, err
		}
		questions := t.QuestionsOf(&issue)
		if answer, ok := sameAnswer(questions, words); ok {
			result := answered(&issue, answer, questions)
			result.Repeated = true
			return result, nil
		}
		if !slices.ContainsFunc(questions, isOpen) {
			return api.Answered{}, fault.New(fault.WrongStatus, "%s has no open question", issue.ID).
				WithHint("to tell its holder something: td comment %s TEXT", issue.ID)
		}
		return recordAnswer(t, &issue, words), nil
	})
}

// findAsked finds an issue by its id, or by the id of a question in it.
func findAsked(t *engine.Txn, ref string) (todo.Issue, error) {
	if issue, place := journal.EntryID(ref).Split(); place > 0 {
		ref = string(issue)
	}
	return t.FindIssueOrFocus(ref)
}

func isOpen(q api.Question) bool { return q.Open }

// sameAnswer finds the answer that these words repeat. If something has been asked since, as when "yes"
// is the reply to two questions in a row, they repeat nothing.
func sameAnswer(questions []api.Question, words string) (api.Remark, bool) {
	for _, question := range slices.Backward(questions) {
		if question.Answer != nil {
			return *question.Answer, question.Answer.Text == words
		}
		if question.Open {
			break
		}
	}
	return api.Remark{}, false
}

func recordAnswer(t *engine.Txn, issue *todo.Issue, words string) api.Answered {
	entry := t.RecordEntry(journal.Entry{Issue: issue.ID, Type: journal.Answer, Text: words})
	questions := t.QuestionsOf(issue)
	unblocks := issue.Status == todo.Blocked && !slices.ContainsFunc(questions, isOpen)
	if unblocks {
		issue.Unblock()
		t.RecordText(issue, journal.Unblocked, "it was answered")
		t.Save(issue)
	}
	result := answered(issue, t.RemarkOf(&entry), questions)
	result.Unblocked = unblocks
	for _, question := range result.Questions {
		// The holder hears of the answer as news of its issue. Anyone else who asked needs a notice.
		if question.Session != issue.Claim.Session {
			t.PassOn(question.Session, entry.ID)
		}
	}
	return result
}

// answered reports an answer, with those of an issue's questions that it replied to.
func answered(issue *todo.Issue, answer api.Remark, questions []api.Question) api.Answered {
	result := api.Answered{Answer: answer, Status: issue.Status}
	for _, question := range questions {
		if question.Answer != nil && question.Answer.ID == answer.ID {
			result.Questions = append(result.Questions, question)
		}
	}
	return result
}
