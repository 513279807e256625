package coord

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"strings"

	"github.com/tandem/tandem/query"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// Filter chooses issues. The zero value is every issue that is not closed,
// deferred or deleted, most urgent first. Within a list any value will do, but
// an issue must have all the Labels.
type Filter struct {
	Statuses   []todo.Status
	Types      []todo.Type
	Priorities []todo.Priority
	Labels     []string
	IDs        []string
	Parent     string
	// Epic chooses the descendants of an issue. Here and in Parent, "." is the focus.
	Epic        string
	Implementer session.ID
	Reviewer    session.ID
	// Mine chooses what the caller holds, and Reviewable what it may approve.
	Mine, Reviewable bool
	// All adds the closed and the deferred. Deleted chooses only the deleted.
	All, Deleted bool
	// Schedule chooses by due or deferred date.
	Schedule Schedule
	// Query is a further condition. Set All too for it to see every issue.
	Query *query.Query
	// Text is words that must all occur in the issue, as in a [Search].
	Text string

	// Order overrides the query's own. Reverse turns the whole list round.
	Order   query.Order
	Reverse bool
	// Limit is the most issues to return, or 0 for no limit.
	Limit int
}

// Schedule is where an issue stands against the calendar.
type Schedule string

// The schedules.
const (
	// Deferred issues are put off beyond today.
	Deferred Schedule = "deferred"
	// Surfacing issues were deferred, and their day has come.
	Surfacing Schedule = "surfacing"
	Overdue   Schedule = "overdue"
	// DueSoon issues are due within three days.
	DueSoon Schedule = "due-soon"
)

// Listing is the start of a list of issues.
type Listing struct {
	Issues []todo.Issue
	// Total counts the issues that matched, those past the limit included.
	Total int
}

// List returns the issues that a filter chooses.
func (i Issues) List(ctx context.Context, f Filter) (Listing, error) {
	return read(ctx, i.p, func(t *txn) (Listing, error) {
		matches, err := t.matching(f)
		if err != nil {
			return Listing{}, err
		}
		return firstOf(matches, f.order(), f.Limit), nil
	})
}

func (f Filter) order() func(a, b *todo.Issue) int {
	if f.Query != nil {
		f.Order = cmp.Or(f.Order, f.Query.Sort)
	}
	compare := f.Order.Comparison()
	if f.Reverse {
		return func(a, b *todo.Issue) int { return compare(b, a) }
	}
	return compare
}

func firstOf(issues iter.Seq[*todo.Issue], compare func(a, b *todo.Issue) int, limit int) Listing {
	first := shortlist{compare: compare, limit: limit}
	for issue := range issues {
		first.offer(issue)
	}
	return first.listing()
}

// shortlist copies and sorts only the issues that might come within the limit.
type shortlist struct {
	compare      func(a, b *todo.Issue) int
	limit, total int
	kept         []*todo.Issue
	last         *todo.Issue
}

// offer reports whether the issue may yet be among the first.
func (s *shortlist) offer(issue *todo.Issue) bool {
	if s.total++; s.last != nil && s.compare(issue, s.last) >= 0 {
		return false
	}
	if s.kept = append(s.kept, new(*issue)); s.limit > 0 && len(s.kept)/2 >= s.limit {
		slices.SortFunc(s.kept, s.compare)
		s.kept, s.last = s.kept[:s.limit], s.kept[s.limit-1]
	}
	return true
}

func (s *shortlist) listing() Listing {
	slices.SortFunc(s.kept, s.compare)
	list := listing(s.kept, s.limit)
	list.Total = s.total
	return list
}

// matching yields all that a filter chooses, in no particular order. The issue
// yielded is overwritten by the next.
func (t *txn) matching(f Filter) (iter.Seq[*todo.Issue], error) {
	keep, err := t.matcher(f)
	return func(yield func(*todo.Issue) bool) {
		for issue := range t.Issues().Scan(f.Deleted || f.admitsClosed()) {
			if keep(issue) && !yield(issue) {
				return
			}
		}
	}, err
}

// choose is matching, with issues to keep.
func (t *txn) choose(f Filter) ([]*todo.Issue, error) {
	matches, err := t.matching(f)
	if err != nil {
		return nil, err
	}
	var chosen []*todo.Issue
	for issue := range matches {
		chosen = append(chosen, new(*issue))
	}
	return chosen, nil
}

func listing(issues []*todo.Issue, limit int) Listing {
	list := Listing{Issues: []todo.Issue{}, Total: len(issues)}
	if limit > 0 {
		issues = issues[:min(limit, len(issues))]
	}
	list.Issues = slices.Grow(list.Issues, len(issues))
	for _, issue := range issues {
		list.Issues = append(list.Issues, *issue)
	}
	return list
}

func (f Filter) admitsClosed() bool {
	asked := f.All || f.Deleted || len(f.IDs) > 0 || len(f.Statuses) > 0
	return asked && anyOf(f.Statuses, todo.Closed) && (f.Query == nil || f.Query.Admits(todo.Closed))
}

func (t *txn) matcher(f Filter) (func(*todo.Issue) bool, error) {
	ids, err := t.issueIDs(f.IDs)
	if err != nil {
		return nil, err
	}
	parents, err := t.ancestor(f.Parent)
	if err != nil {
		return nil, err
	}
	epics, err := t.ancestor(f.Epic)
	if err != nil {
		return nil, err
	}
	mentions, err := t.mentioning(f.Text)
	if err != nil {
		return nil, err
	}
	matches, err := t.compile(f.Query)
	if err != nil {
		return nil, err
	}
	within, past, onSchedule := t.descendants(epics), f.admitsClosed(), t.schedule(f)
	return func(i *todo.Issue) bool {
		return i.Deleted() == f.Deleted && (past || i.Status != todo.Closed) && onSchedule(i) &&
			anyOf(f.Statuses, i.Status) && anyOf(f.Types, i.Type) && anyOf(f.Priorities, i.Priority) &&
			anyOf(ids, i.ID) && anyOf(parents, i.Parent) && (f.Epic == "" || within[i.ID]) && hasLabels(i, f.Labels) &&
			(f.Implementer == "" || i.Implementer == f.Implementer) && (f.Reviewer == "" || i.Reviewer == f.Reviewer) &&
			(!f.Mine || t.holds(i)) && (!f.Reviewable || t.mayApprove(i)) && mentions(i.ID) && matches(i)
	}, nil
}

// ancestor finds a filter's Parent or Epic, if it has one.
func (t *txn) ancestor(ref string) ([]todo.ID, error) {
	if ref != "." {
		return t.issueIDs(distinct([]string{ref}))
	}
	focus, err := t.issueOrFocus("")
	return []todo.ID{focus.ID}, err
}

func (t *txn) schedule(f Filter) func(*todo.Issue) bool {
	today, soon := t.today(), todo.DateOf(t.now.Local().AddDate(0, 0, 3))
	return func(i *todo.Issue) bool {
		switch f.Schedule {
		case Deferred:
			return i.Deferred(today)
		case Surfacing:
			return i.DeferUntil != "" && !i.Deferred(today)
		case Overdue:
			return i.Due != "" && i.Due < today
		case DueSoon:
			return i.Due >= today && i.Due <= soon
		default:
			return f.All || f.Deleted || f.Mine || len(f.IDs) > 0 || i.Status == todo.InReview || !i.Deferred(today)
		}
	}
}

func (t *txn) descendants(of []todo.ID) map[todo.ID]bool {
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
