package coord

import (
	"context"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/asking"
)

// Questions puts questions to a person, and answers them. A blocker, logged or given to "td block", counts as
// a question. In every method, no ref means the caller's focus.
type Questions struct{ p *Project }

// Questions returns the handle.
func (p *Project) Questions() Questions { return Questions{p} }

// Ask records a question about an issue. It changes no status.
func (q Questions) Ask(ctx context.Context, ref, text string) (Question, error) {
	return asking.Ask(ctx, q.p.engine, ref, text)
}

// Answer replies to all that is open on an issue or, given the id of a question, to that alone.
// If that leaves nothing open, it unblocks the issue.
func (q Questions) Answer(ctx context.Context, ref, text string) (Answered, error) {
	return asking.Answer(ctx, q.p.engine, ref, text, asking.ToAll)
}

// AnswerOne is [Questions.Answer] for a caller that may not have seen every question. Of several that are open on
// an issue, it replies to the oldest.
func (q Questions) AnswerOne(ctx context.Context, ref, text string) (Answered, error) {
	return asking.Answer(ctx, q.p.engine, ref, text, asking.ToOldest)
}

// Await blocks an issue until it is answered, if it has an open question, and reports whether it has.
func (q Questions) Await(ctx context.Context, ref string) (bool, error) {
	return asking.Await(ctx, q.p.engine, ref)
}

// Open lists what is open in the whole project: the questions and then the blockers, each oldest first.
func (q Questions) Open(ctx context.Context) ([]Question, error) { return asking.Open(ctx, q.p.engine) }

// Of lists all that was asked about an issue, oldest first, with the answers.
func (q Questions) Of(ctx context.Context, ref string) ([]Question, error) {
	return asking.Of(ctx, q.p.engine, ref)
}

type (
	// Remark is an entry that was meant for someone to read, with its author named.
	Remark = api.Remark
	// Question is a question or a blocker, and what became of it.
	Question = api.Question
	// Answered is an answer, and what it did.
	Answered = api.Answered
)
