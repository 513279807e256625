package finding

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"strings"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/submissions"
	"github.com/tandem/tandem/internal/lists"
	"github.com/tandem/tandem/todo"
)

// List returns the issues that a filter chooses.
func List(ctx context.Context, p *engine.Project, f api.Filter) (api.Listing, error) {
	return engine.Read(ctx, p, func(t *engine.Txn) (api.Listing, error) {
		matches, err := Matching(t, f)
		if err != nil {
			return api.Listing{}, err
		}
		return firstOf(matches, order(f), f.Limit), nil
	})
}

func order(f api.Filter) func(a, b *todo.Issue) int {
	if f.Query != nil {
		f.Order = cmp.Or(f.Order, f.Query.Sort)
	}
	compare := f.Order.Comparison()
	if f.Reverse {
		return func(a, b *todo.Issue) int { return compare(b, a) }
	}
	return compare
}

func firstOf(issues iter.Seq[*todo.Issue], compare func(a, b *todo.Issue) int, limit int) api.Listing {
	first := Shortlist{Compare: compare, Limit: limit}
	for issue := range issues {
		first.Offer(issue)
	}
	return first.Listing()
}

// Shortlist copies and sorts only the issues that might come within the limit.
type Shortlist struct {
	Compare      func(a, b *todo.Issue) int
	Limit, Total int
	kept         []*todo.Issue
	last         *todo.Issue
}

// Offer reports whether the issue may yet be among the first.
func (s *Shortlist) Offer(issue *todo.Issue) bool {
	if s.Total++; s.last != nil && s.Compare(issue, s.last) >= 0 {
		return false
	}
	if s.kept = append(s.kept, new(*issue)); s.Limit > 0 && len(s.kept)/2 >= s.Limit {
		slices.SortFunc(s.kept, s.Compare)
		s.kept, s.last = s.kept[:s.Limit], s.kept[s.Limit-1]
	}
	return true
}

func (s *Shortlist) Listing() api.Listing {
	slices.SortFunc(s.kept, s.Compare)
	list := Listing(s.kept, s.Limit)
	list.Total = s.Total
	return list
}

// Matching yields all that a filter chooses, in no particular order. The issue
// yielded is overwritten by the next.
func Matching(t *engine.Txn, f api.Filter) (iter.Seq[*todo.Issue], error) {
	keep, err := matcher(t, f)
	return func(yield func(*todo.Issue) bool) {
		for issue := range t.Issues().Scan(f.Deleted || admitsClosed(f)) {
			if keep(issue) && !yield(issue) {
				return
			}
		}
	}, err
}

// choose is matching, with issues to keep.
func choose(t *engine.Txn, f api.Filter) ([]*todo.Issue, error) {
	matches, err := Matching(t, f)
	if err != nil {
		return nil, err
	}
	var chosen []*todo.Issue
	for issue := range matches {
		chosen = append(chosen, new(*issue))
	}
	return chosen, nil
}

func Listing(issues []*todo.Issue, limit int) api.Listing {
	list := api.Listing{Issues: []todo.Issue{}, Total: len(issues)}
	if limit > 0 {
		issues = issues[:min(limit, len(issues))]
	}
	list.Issues = slices.Grow(list.Issues, len(issues))
	for _, issue := range issues {
		list.Issues = append(list.Issues, *issue)
	}
	return list
}

func admitsClosed(f api.Filter) bool {
	asked := f.All || f.Deleted || len(f.IDs) > 0 || len(f.Statuses) > 0
	return asked && lists.Allows(f.Statuses, todo.Closed) && (f.Query == nil || f.Query.Admits(todo.Closed))
}

func matcher(t *engine.Txn, f api.Filter) (func(*todo.Issue) bool, error) {
	ids, err := t.FindIssueIDs(f.IDs)
	if err != nil {
		return nil, err
	}
	parents, err := ancestor(t, f.Parent)
	if err != nil {
		return nil, err
	}
	epics, err := ancestor(t, f.Epic)
	if err != nil {
		return nil, err
	}
	mentions, err := mentioning(t, f.Text)
	if err != nil {
		return nil, err
	}
	matches, err := Compile(t, f.Query)
	if err != nil {
		return nil, err
	}
	within, past, onSchedule := descendants(t, epics), admitsClosed(f), schedule(t, f)
	return func(i *todo.Issue) bool {
		return i.Deleted() == f.Deleted && (past || i.Status != todo.Closed) && onSchedule(i) &&
			lists.Allows(f.Statuses, i.Status) && lists.Allows(f.Types, i.Type) && lists.Allows(f.Priorities, i.Priority) &&
			lists.Allows(ids, i.ID) && lists.Allows(parents, i.Parent) && (f.Epic == "" || within[i.ID]) && hasLabels(i, f.Labels) &&
			(f.Implementer == "" || i.Implementer == f.Implementer) && (f.Reviewer == "" || i.Reviewer == f.Reviewer) &&
			(!f.Mine || t.Holds(i)) && (!f.Reviewable || submissions.MayApprove(t, i)) && mentions(i.ID) && matches(i)
	}, nil
}

// ancestor finds a filter's Parent or Epic, if it has one.
func ancestor(t *engine.Txn, ref string) ([]todo.ID, error) {
	if ref != "." {
		return t.FindIssueIDs(lists.Distinct([]string{ref}))
	}
	focus, err := t.FindIssueOrFocus("")
	return []todo.ID{focus.ID}, err
}

func schedule(t *engine.Txn, f api.Filter) func(*todo.Issue) bool {
	today, soon := t.Today(), todo.DateOf(t.Now.Local().AddDate(0, 0, 3))
	return func(i *todo.Issue) bool {
		switch f.Schedule {
		case api.Deferred:
			return i.Deferred(today)
		case api.Surfacing:
			return i.DeferUntil != "" && !i.Deferred(today)
		case api.Overdue:
			return i.Due != "" && i.Due < today
		case api.DueSoon:
			return i.Due >= today && i.Due <= soon
		default:
			return f.All || f.Deleted || f.Mine || len(f.IDs) > 0 || i.Status == todo.InReview || !i.Deferred(today)
		}
	}
}

func descendants(t *engine.Txn, of []todo.ID) map[todo.ID]bool {
	found := map[todo.ID]bool{}
	for queue := of; len(queue) > 0; queue = queue[1:] {
		for _, child := range t.Issues().Children(queue[0]) {
			if !found[child] {
				found[child], queue = true, append(queue, child)
			}
		}
	}
	return found
}

func hasLabels(issue *todo.Issue, labels []string) bool {
	for _, label := range labels {
		if !slices.ContainsFunc(issue.Labels, func(has string) bool { return strings.EqualFold(has, label) }) {
			return false
		}
	}
	return true
}
