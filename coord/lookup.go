package coord

import (
	"strings"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/todo"
)

// issue finds the issue that a user means. A deleted one is refused.
func (t *txn) issue(ref string) (todo.Issue, error) {
	issue, err := t.anyIssue(ref)
	if err == nil && issue.Deleted() {
		err = fault.New(fault.NotFound, "issue not found: %s was deleted", issue.ID).
			WithHint("bring it back with: td restore %s", issue.ID)
	}
	return issue, err
}

// anyIssue takes a whole id first, then an alias, and only then the start of an id.
func (t *txn) anyIssue(ref string) (todo.Issue, error) {
	issues := t.Issues()
	id, wellFormed := todo.ParseID(ref)
	if issue, ok := issues.Get(id); ok {
		return issue, nil
	}
	matches := issues.Aliased(strings.TrimSpace(ref))
	if len(matches) == 0 && wellFormed {
		matches = issues.Starting(id)
	}
	switch len(matches) {
	case 0:
		return todo.Issue{}, fault.New(fault.NotFound, "issue not found: %s", text.Clip(ref, 60)).
			WithHint("list the issues with: td list")
	case 1:
		issue, _ := issues.Get(matches[0])
		return issue, nil
	}
	const listed = 8
	more := ""
	if len(matches) > listed {
		more = " …"
	}
	return todo.Issue{}, fault.New(fault.Ambiguous, "%s could mean %d issues: %s%s",
		ref, len(matches), text.Join(matches[:min(listed, len(matches))], " "), more).WithHint("give more of the id")
}

// issueOrFocus takes the empty ref to mean the caller's focus.
func (t *txn) issueOrFocus(ref string) (todo.Issue, error) {
	if ref != "" {
		return t.issue(ref)
	}
	if issue, ok := t.focus(); ok {
		return issue, nil
	}
	return todo.Issue{}, fault.New(fault.InvalidInput, "no issue was named, and none is in focus").
		WithHint("name one, or choose one with: td focus ID")
}

func (t *txn) issueIDs(refs []string) ([]todo.ID, error) {
	var ids []todo.ID
	for _, ref := range refs {
		issue, err := t.issue(ref)
		if err != nil {
			return nil, err
		}
		ids = append(ids, issue.ID)
	}
	return ids, nil
}

// unmet lists what an issue still waits for.
func (t *txn) unmet(issue *todo.Issue) []todo.ID {
	var unmet []todo.ID
	for _, id := range issue.DependsOn {
		if dependency, ok := t.Issues().Get(id); ok && !dependency.Settled() {
			unmet = append(unmet, id)
		}
	}
	return unmet
}
