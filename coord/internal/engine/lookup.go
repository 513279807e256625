package engine

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/todo"
)

// FindIssue finds the issue that a user means. A deleted one is refused.
func (t *Txn) FindIssue(ref string) (todo.Issue, error) {
	issue, err := t.FindIssueEvenDeleted(ref)
	if err != nil {
		return issue, err
	}
	if issue.Deleted() {
		return issue, fault.New(fault.NotFound, "issue not found: %s was deleted", issue.ID).
			WithHint("bring it back with: td restore %s", issue.ID)
	}
	return issue, nil
}

// FindIssueEvenDeleted tries ref as a whole id, then as an imported alias, and then as the start of an id.
func (t *Txn) FindIssueEvenDeleted(ref string) (todo.Issue, error) {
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
	const mostShown = 8
	shown := text.Join(matches[:min(mostShown, len(matches))], " ")
	if len(matches) > mostShown {
		shown += " …"
	}
	return todo.Issue{}, fault.New(fault.Ambiguous, "%s could mean %d issues: %s", ref, len(matches), shown).
		WithHint("give more of the id")
}

// FindIssueOrFocus is FindIssue, where the empty ref means the caller's focus.
func (t *Txn) FindIssueOrFocus(ref string) (todo.Issue, error) {
	if ref != "" {
		return t.FindIssue(ref)
	}
	if issue, ok := t.Focus(); ok {
		return issue, nil
	}
	return todo.Issue{}, fault.New(fault.InvalidInput, "no issue was named, and none is in focus").
		WithHint("name one, or choose one with: td focus ID")
}

// FindIssueIDs is FindIssue for several refs, and returns only the ids.
func (t *Txn) FindIssueIDs(refs []string) ([]todo.ID, error) {
	var ids []todo.ID
	for _, ref := range refs {
		issue, err := t.FindIssue(ref)
		if err != nil {
			return nil, err
		}
		ids = append(ids, issue.ID)
	}
	return ids, nil
}

// UnmetDependencies lists what an issue still waits for.
func (t *Txn) UnmetDependencies(issue *todo.Issue) []todo.ID {
	var unmet []todo.ID
	for _, id := range issue.DependsOn {
		if dependency, ok := t.Issues().Get(id); ok && !dependency.Settled() {
			unmet = append(unmet, id)
		}
	}
	return unmet
}

// LoadIssues reads the issues with these ids, in the same order.
func (t *Txn) LoadIssues(ids []todo.ID) []todo.Issue {
	issues := make([]todo.Issue, len(ids))
	for i, id := range ids {
		issues[i], _ = t.Issues().Get(id)
	}
	return issues
}

// AwaitingLanding lists the approved issues that have yet to land, in the order of their submission.
func (t *Txn) AwaitingLanding() []todo.Issue {
	notApproved := func(issue todo.Issue) bool { return issue.Landing != todo.AwaitsLanding }
	waiting := slices.DeleteFunc(t.Issues().UnderWay(), notApproved)
	slices.SortStableFunc(waiting, BySubmissionTime)
	return waiting
}

// UnsettledWhere returns the unsettled issues that keep accepts, by id. It reads them one at a time,
// so the others are never all in memory.
func (t *Txn) UnsettledWhere(keep func(*todo.Issue) bool) []todo.Issue {
	var kept []todo.Issue
	for issue := range t.Issues().Scan(false) {
		if keep(issue) {
			kept = append(kept, *issue)
		}
	}
	slices.SortFunc(kept, func(a, b todo.Issue) int { return cmp.Compare(a.ID, b.ID) })
	return kept
}

// BySubmissionTime orders issues by when they were submitted, earliest first.
func BySubmissionTime(a, b todo.Issue) int { return a.Submission.At.Compare(b.Submission.At) }
