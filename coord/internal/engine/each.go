package engine

import (
	"context"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/todo"
)

// IssueUseCase is a use case that acts on one issue.
type IssueUseCase = func(*Txn, *todo.Issue) (api.Result, error)

// Each applies a use case to several issues in one write, so that all change or none does.
func Each(ctx context.Context, p *Project, command string, refs []string, use IssueUseCase) ([]api.Result, error) {
	return Write(ctx, p, command, func(t *Txn) ([]api.Result, error) { return t.Each(refs, use) })
}

// Each applies a use case to the issues that refs name or, given none, to the caller's focus.
func (t *Txn) Each(refs []string, use IssueUseCase) ([]api.Result, error) {
	if len(refs) == 0 {
		return t.EachFound([]string{""}, t.FindIssueOrFocus, use)
	}
	return t.EachFound(refs, t.FindIssue, use)
}

// EachFound applies a use case to the issue that find gives for each ref, and stops at the first error.
func (t *Txn) EachFound(refs []string, find func(string) (todo.Issue, error), use IssueUseCase) ([]api.Result, error) {
	results := make([]api.Result, 0, len(refs))
	for _, ref := range refs {
		issue, err := find(ref)
		if err != nil {
			return nil, err
		}
		result, err := use(t, &issue)
		if err != nil {
			return nil, err
		}
		results = append(results, result)
	}
	return results, nil
}
