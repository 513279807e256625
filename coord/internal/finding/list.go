package finding

import (
	"cmp"
	"context"
	"iter"
	"reflect"
	"slices"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/todo"
)

// List returns the issues that match a filter, in the filter's order and up to its limit.
func List(ctx context.Context, p *engine.Project, f api.Filter) (api.Listing, error) {
	return engine.Read(ctx, p, func(t *engine.Txn) (api.Listing, error) {
		m, err := newMatcher(t, f)
		if err != nil {
			return api.Listing{}, err
		}
		first := Shortlist{Compare: comparisonFor(f), Limit: f.Limit}
		if m.readsSettled() || !outlinesDecide(f) {
			first.OfferAll(m.among(t.Issues().Scan(m.readsSettled())))
			return first.Listing(), nil
		}
		first.OfferAll(m.among(t.Issues().Outlines()))
		list := first.Listing()
		for n := range list.Issues {
			list.Issues[n] = t.Issues().Whole(&list.Issues[n])
		}
		return list, nil
	})
}

// outlinesDecide reports whether a filter looks only at what an issue's outline has, as the everyday list does.
func outlinesDecide(f api.Filter) bool {
	f.Statuses, f.Types, f.Priorities = nil, nil, nil
	f.Parent, f.Epic, f.Text = "", "", ""
	f.Reverse, f.Limit = false, 0
	return reflect.ValueOf(f).IsZero()
}

// comparisonFor returns the order of a list: the filter's own, or else that of its query.
func comparisonFor(f api.Filter) func(a, b *todo.Issue) int {
	order := f.Order
	if f.Query != nil {
		order = cmp.Or(order, f.Query.Sort)
	}
	compare := order.Comparison()
	if f.Reverse {
		return func(a, b *todo.Issue) int { return compare(b, a) }
	}
	return compare
}

// Listing copies the first issues of a sorted list, and counts all of them. A limit of 0 means no limit.
func Listing(issues []*todo.Issue, limit int) api.Listing {
	total := len(issues)
	if limit > 0 {
		issues = issues[:min(limit, total)]
	}
	first := make([]todo.Issue, len(issues))
	for n, issue := range issues {
		first[n] = *issue
	}
	return api.Listing{Issues: first, Total: total}
}

// Shortlist picks the first issues in an order from any number that are offered to it. It keeps at most twice its
// limit, so that showing 50 issues out of 10,000 does not copy and sort them all.
type Shortlist struct {
	Compare func(a, b *todo.Issue) int
	// Limit is how many issues to pick, or 0 for all of them.
	Limit int
	// Total counts the issues that were offered.
	Total int

	kept []*todo.Issue
	// cutoff is the last issue that survived the latest trim. An issue that sorts after it cannot be picked.
	cutoff *todo.Issue
}

// Offer keeps a copy of an issue if it may turn out to be among the first, and reports whether it did.
func (s *Shortlist) Offer(issue *todo.Issue) bool {
	s.Total++
	if s.cutoff != nil && s.Compare(issue, s.cutoff) >= 0 {
		return false
	}
	// An issue is large, so one that a trim left beyond the end of the list is written over.
	n := len(s.kept)
	s.kept = slices.Grow(s.kept, 1)[:n+1]
	if s.kept[n] == nil {
		s.kept[n] = new(todo.Issue)
	}
	*s.kept[n] = *issue
	if s.Limit > 0 && len(s.kept)/2 >= s.Limit {
		slices.SortFunc(s.kept, s.Compare)
		s.kept = s.kept[:s.Limit]
		s.cutoff = s.kept[s.Limit-1]
	}
	return true
}

// OfferAll offers each of some issues.
func (s *Shortlist) OfferAll(issues iter.Seq[*todo.Issue]) {
	for issue := range issues {
		s.Offer(issue)
	}
}

// Listing returns the first issues in order, and the number that were offered.
func (s *Shortlist) Listing() api.Listing {
	slices.SortFunc(s.kept, s.Compare)
	list := Listing(s.kept, s.Limit)
	list.Total = s.Total
	return list
}
