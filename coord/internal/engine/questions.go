package engine

import (
	"cmp"
	"slices"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/internal/rules/talk"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

// OpenQuestions lists the project's open questions and then its open blockers, each oldest first.
// It finds them in the index, and reads no timeline.
func (t *Txn) OpenQuestions() []api.Question {
	open := []api.Question{}
	for _, id := range t.Entries().Open() {
		entry, _ := t.Entries().Get(id)
		issue, _ := t.Issues().Get(entry.Issue)
		if !issue.Deleted() && issue.Status != todo.Closed {
			open = append(open, api.Question{Remark: t.RemarkOf(&entry), Title: issue.Title, Open: true})
		}
	}
	slices.SortStableFunc(open, func(a, b api.Question) int {
		// "question" sorts after "blocker".
		return cmp.Or(cmp.Compare(b.Type, a.Type), a.At.Compare(b.At))
	})
	return open
}

// QuestionsOf lists an issue's questions and blockers, open or not, oldest first.
func (t *Txn) QuestionsOf(issue *todo.Issue) []api.Question {
	questions := []api.Question{}
	for _, exchange := range talk.Exchanges(t.Entries().Of(issue.ID)) {
		question := api.Question{Remark: t.RemarkOf(exchange.Asked), Title: issue.Title}
		if exchange.Ended == nil {
			question.Open = issue.Status != todo.Closed
		} else if exchange.Ended.Type == journal.Answer {
			question.Answer = new(t.RemarkOf(exchange.Ended))
		}
		questions = append(questions, question)
	}
	return questions
}

// RemarkOf is an entry with its author named.
func (t *Txn) RemarkOf(entry *journal.Entry) api.Remark {
	remark := api.Remark{
		ID: entry.ID, Issue: entry.Issue, Type: entry.Type, Text: entry.Sentence(),
		Session: entry.Session, Author: t.NameOf(entry.Session), At: entry.At,
	}
	if entry.Answers != "" {
		question, _ := t.Entries().Get(entry.Answers)
		remark.InReplyTo = question.Sentence()
	}
	return remark
}

// endSettledQuestions takes the mark Open off whatever a new entry has ended.
func (t *Txn) endSettledQuestions(entry *journal.Entry) {
	if !talk.MayEnd(entry) || !t.HasOpenQuestion(entry.Issue) {
		return
	}
	for _, exchange := range talk.Exchanges(t.Entries().Of(entry.Issue)) {
		if exchange.Asked.Open && exchange.Ended != nil {
			exchange.Asked.Open = false
			t.Entries().Put(*exchange.Asked)
		}
	}
}

// HasOpenQuestion reports whether a question or a blocker of an issue waits for someone.
func (t *Txn) HasOpenQuestion(issue todo.ID) bool {
	return slices.ContainsFunc(t.Entries().Open(), func(id journal.EntryID) bool {
		of, _ := id.Split()
		return of == issue
	})
}
