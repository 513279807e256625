package asking

import (
	"context"
	"strings"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

// Ask puts a question about an issue to a person. It changes no status, since the work may go on meanwhile.
func Ask(ctx context.Context, p *engine.Project, ref, words string) (api.Question, error) {
	if strings.TrimSpace(words) == "" {
		return api.Question{}, fault.New(fault.InvalidInput, "the question is empty")
	}
	return engine.Write(ctx, p, "ask", func(t *engine.Txn) (api.Question, error) {
		issue, err := t.FindIssueOrFocus(ref)
		if err != nil {
			return api.Question{}, err
		}
		if issue.Status == todo.Closed {
			return api.Question{}, fault.New(fault.WrongStatus, "cannot ask about %s: it is closed", issue.ID).
				WithHint("ask on an unfinished issue, or file one with: td create TITLE")
		}
		for _, earlier := range t.QuestionsOf(&issue) {
			repeated := earlier.Type == journal.Question && earlier.Session == t.Me.ID && earlier.Text == words
			if repeated && earlier.Open {
				t.Warn("that was asked already, and is still open")
				return earlier, nil
			}
		}
		// An agent may ask before it has done anything else with an issue that was passed on to it.
		if t.PassesToMe(&issue) {
			if err := t.NoteWorkOn(&issue); err != nil {
				return api.Question{}, err
			}
		}
		entry := t.RecordEntry(journal.Entry{Issue: issue.ID, Type: journal.Question, Text: words})
		return api.Question{Remark: t.RemarkOf(&entry), Title: issue.Title, Open: true}, nil
	})
}

// Await blocks an issue until it is answered, if it has an open question or blocker, and reports whether it has.
func Await(ctx context.Context, p *engine.Project, ref string) (bool, error) {
	return engine.Write(ctx, p, "block", func(t *engine.Txn) (bool, error) {
		issue, err := t.FindIssueOrFocus(ref)
		if err != nil || !t.HasOpenQuestion(issue.ID) {
			return false, err
		}
		if issue.Status == todo.Blocked {
			return true, nil
		}
		if err := issue.Allows(todo.Block); err != nil {
			return false, err
		}
		issue.Block()
		t.RecordText(&issue, journal.Audit, "blocked until it is answered")
		t.Save(&issue)
		return true, nil
	})
}

// Open lists the project's open questions and blockers.
func Open(ctx context.Context, p *engine.Project) ([]api.Question, error) {
	return engine.Read(ctx, p, func(t *engine.Txn) ([]api.Question, error) { return t.OpenQuestions(), nil })
}

// Of lists an issue's questions and blockers, with their answers.
func Of(ctx context.Context, p *engine.Project, ref string) ([]api.Question, error) {
	return engine.Read(ctx, p, func(t *engine.Txn) ([]api.Question, error) {
		issue, err := t.FindIssueOrFocus(ref)
		if err != nil {
			return nil, err
		}
		return t.QuestionsOf(&issue), nil
	})
}
