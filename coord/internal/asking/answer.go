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

// Scope says what an answer is to, when it names an issue that has several open questions.
type Scope int

// The scopes.
const (
	ToAll Scope = iota
	ToOldest
)

// Answer replies to a question, or to what is open on an issue. If that leaves nothing open, a blocked issue goes on.
func Answer(ctx context.Context, p *engine.Project, ref, words string, scope Scope) (api.Answered, error) {
	if strings.TrimSpace(words) == "" {
		return api.Answered{}, fault.New(fault.InvalidInput, "the answer is empty")
	}
	return engine.Write(ctx, p, "answer", func(t *engine.Txn) (api.Answered, error) {
		issue, err := findAsked(t, ref)
		if err != nil {
			return api.Answered{}, err
		}
		questions := t.QuestionsOf(&issue)
		addressed, single := addressedBy(ref, scope, questions)
		if answer, ok := sameAnswer(addressed, words); ok {
			result := answered(&issue, answer, questions)
			result.Repeated = true
			return result, nil
		}
		if !slices.ContainsFunc(addressed, isOpen) {
			return api.Answered{}, errNotOpen(issue.ID, single)
		}
		entry := journal.Entry{Issue: issue.ID, Type: journal.Answer, Text: words, Answers: single}
		return recordAnswer(t, &issue, entry), nil
	})
}

// addressedBy picks those of an issue's questions that an answer is meant for. If it singles one out, it gives its id.
func addressedBy(ref string, scope Scope, questions []api.Question) (addressed []api.Question, single journal.EntryID) {
	if _, place := journal.EntryID(ref).Split(); place > 0 {
		isOther := func(q api.Question) bool { return q.ID != journal.EntryID(ref) }
		return slices.DeleteFunc(slices.Clone(questions), isOther), journal.EntryID(ref)
	}
	needsNoAnswer := func(q api.Question) bool { return !q.Open || q.Type != journal.Question }
	open := slices.DeleteFunc(slices.Clone(questions), needsNoAnswer)
	if scope == ToOldest && len(open) > 1 {
		return open[:1], open[0].ID
	}
	return questions, ""
}

// findAsked finds an issue by its id, or by the id of a question in it.
func findAsked(t *engine.Txn, ref string) (todo.Issue, error) {
	if issue, place := journal.EntryID(ref).Split(); place > 0 {
		ref = string(issue)
	}
	return t.FindIssueOrFocus(ref)
}

func errNotOpen(issue todo.ID, single journal.EntryID) error {
	problem := string(issue) + " has no open question"
	if single != "" {
		problem = string(single) + " is not an open question"
	}
	return fault.New(fault.WrongStatus, "%s", problem).
		WithHint("to tell its holder something: td comment %s TEXT", issue)
}

func isOpen(q api.Question) bool { return q.Open }

// sameAnswer finds the answer that these words repeat. If a question is open, as when "yes" is the reply to
// two in a row, or a blocker has come since, they repeat nothing.
func sameAnswer(questions []api.Question, words string) (api.Remark, bool) {
	isAsking := func(q api.Question) bool { return q.Open && q.Type == journal.Question }
	if slices.ContainsFunc(questions, isAsking) {
		return api.Remark{}, false
	}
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

func recordAnswer(t *engine.Txn, issue *todo.Issue, answer journal.Entry) api.Answered {
	entry := t.RecordEntry(answer)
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
		if question.Open {
			result.StillOpen = append(result.StillOpen, question)
		}
	}
	return result
}
