package finding

import (
	"iter"
	"slices"
	"strings"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/submissions"
	"github.com/tandem/tandem/internal/lists"
	"github.com/tandem/tandem/internal/query/tdq"
	"github.com/tandem/tandem/todo"
)

// dueSoonDays is how many days ahead the schedule api.DueSoon looks.
const dueSoonDays = 3

// Matching yields the issues that match a filter, in no particular order. Each is overwritten by the next, so a
// caller that keeps one must copy it.
func Matching(t *engine.Txn, f api.Filter) (iter.Seq[*todo.Issue], error) {
	m, err := newMatcher(t, f)
	if err != nil {
		return nil, err
	}
	return m.among(t.Issues().Scan(m.readsSettled())), nil
}

// collectMatching returns a copy of each issue that matches a filter.
func collectMatching(t *engine.Txn, f api.Filter) ([]*todo.Issue, error) {
	matches, err := Matching(t, f)
	if err != nil {
		return nil, err
	}
	var copies []*todo.Issue
	for issue := range matches {
		copies = append(copies, new(*issue))
	}
	return copies, nil
}

// matcher tests issues against a filter. It looks up what the filter names once, and not for each issue.
type matcher struct {
	t      *engine.Txn
	filter api.Filter

	closedToo   bool
	today, soon todo.Date
	ids         []todo.ID
	parent      todo.ID
	inEpic      map[todo.ID]bool
	hasText     func(todo.ID) bool
	fitsQuery   func(*todo.Issue) bool
}

func newMatcher(t *engine.Txn, f api.Filter) (*matcher, error) {
	// Asking for what was closed last week would find nothing if closed issues were left out as usual.
	if f.Query != nil && (*tdq.Query)(f.Query).AsksWhenClosed() {
		f.All = true
	}
	m := &matcher{
		t:         t,
		filter:    f,
		closedToo: includesClosed(f),
		today:     t.Today(),
		soon:      todo.DateOf(t.Now.Local().AddDate(0, 0, dueSoonDays)),
	}
	var err error
	m.ids, err = t.FindIssueIDs(f.IDs)
	if err != nil {
		return nil, err
	}
	m.parent, err = findAncestor(t, f.Parent)
	if err != nil {
		return nil, err
	}
	epic, err := findAncestor(t, f.Epic)
	if err != nil {
		return nil, err
	}
	if epic != "" {
		m.inEpic = descendants(t, epic)
	}
	m.hasText, err = textTest(t, f.Text)
	if err != nil {
		return nil, err
	}
	m.fitsQuery, err = Compile(t, f.Query)
	if err != nil {
		return nil, err
	}
	return m, nil
}

// includesClosed reports whether a filter can match a closed issue. A list leaves those out unless it asks for more
// than the everyday view.
func includesClosed(f api.Filter) bool {
	asksForMore := f.All || f.Deleted || len(f.IDs) > 0 || len(f.Statuses) > 0
	queryAllows := f.Query == nil || f.Query.Admits(todo.Closed)
	return asksForMore && queryAllows && lists.Allows(f.Statuses, todo.Closed)
}

// findAncestor looks up a filter's Parent or Epic, in which "." means the focus. It returns "" if none is given.
func findAncestor(t *engine.Txn, ref string) (todo.ID, error) {
	if ref == "." {
		focus, err := t.FindIssueOrFocus("")
		return focus.ID, err
	}
	ref = strings.TrimSpace(ref)
	if ref == "" {
		return "", nil
	}
	issue, err := t.FindIssue(ref)
	return issue.ID, err
}

// readsSettled reports whether an issue that is settled may match.
func (m *matcher) readsSettled() bool { return m.filter.Deleted || m.closedToo }

// among yields those of some issues that match.
func (m *matcher) among(issues iter.Seq[*todo.Issue]) iter.Seq[*todo.Issue] {
	return func(yield func(*todo.Issue) bool) {
		for issue := range issues {
			if m.matches(issue) && !yield(issue) {
				return
			}
		}
	}
}

// matches applies the tests that read only the issue first, and those that may read the store last.
func (m *matcher) matches(issue *todo.Issue) bool {
	if !m.fitsState(issue) || !m.fitsSchedule(issue) || !m.fitsFields(issue) {
		return false
	}
	if !m.fitsHierarchy(issue) || !m.fitsSessions(issue) {
		return false
	}
	return m.hasText(issue.ID) && m.fitsQuery(issue)
}

func (m *matcher) fitsState(issue *todo.Issue) bool {
	if issue.Deleted() != m.filter.Deleted {
		return false
	}
	if issue.Status == todo.Closed && !m.closedToo {
		return false
	}
	return lists.Allows(m.filter.Statuses, issue.Status)
}

func (m *matcher) fitsSchedule(issue *todo.Issue) bool {
	f := &m.filter
	switch f.Schedule {
	case api.Deferred:
		return issue.Deferred(m.today)
	case api.Surfacing:
		return issue.DeferUntil != "" && !issue.Deferred(m.today)
	case api.Overdue:
		return issue.Overdue(m.today)
	case api.DueSoon:
		return issue.Due >= m.today && issue.Due <= m.soon
	}
	// With no schedule, a list hides deferred issues, except those that a reviewer has to look at.
	deferredToo := f.All || f.Deleted || f.Mine || len(f.IDs) > 0
	return deferredToo || issue.Status == todo.InReview || !issue.Deferred(m.today)
}

func (m *matcher) fitsFields(issue *todo.Issue) bool {
	if !lists.Allows(m.filter.Types, issue.Type) || !lists.Allows(m.filter.Priorities, issue.Priority) {
		return false
	}
	return lists.Allows(m.ids, issue.ID) && hasLabels(issue, m.filter.Labels)
}

func (m *matcher) fitsHierarchy(issue *todo.Issue) bool {
	if m.parent != "" && issue.Parent != m.parent {
		return false
	}
	return m.filter.Epic == "" || m.inEpic[issue.ID]
}

func (m *matcher) fitsSessions(issue *todo.Issue) bool {
	f := &m.filter
	if f.Implementer != "" && issue.Implementer != f.Implementer {
		return false
	}
	if f.Reviewer != "" && issue.Reviewer != f.Reviewer {
		return false
	}
	if f.Mine && !m.t.Holds(issue) {
		return false
	}
	return !f.Reviewable || submissions.MayApprove(m.t, issue)
}

// hasLabels reports whether an issue has all of the labels, in any letter case.
func hasLabels(issue *todo.Issue, labels []string) bool {
	for _, label := range labels {
		if !slices.ContainsFunc(issue.Labels, func(has string) bool { return strings.EqualFold(has, label) }) {
			return false
		}
	}
	return true
}
