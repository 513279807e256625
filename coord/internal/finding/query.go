package finding

import (
	"time"

	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/lists"
	"github.com/tandem/tandem/internal/query/tdq"
	"github.com/tandem/tandem/internal/store"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/query"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// Compile turns a query into a test of issues. Every issue passes the nil query.
func Compile(t *engine.Txn, q *query.Query) (func(*todo.Issue) bool, error) {
	if q == nil {
		return func(*todo.Issue) bool { return true }, nil
	}
	facts := &queryFacts{t: t, holdbacks: t.Holdbacks(), issues: map[todo.ID]*todo.Issue{}}
	program, err := (*tdq.Query)(q).Compile(facts)
	if err != nil {
		return nil, err
	}
	return func(issue *todo.Issue) bool {
		matched, err := program.Match(issue)
		if err != nil {
			// A test of issues cannot return an error, so the whole transaction fails with it.
			t.Refused = err
		}
		return matched
	}, nil
}

// queryFacts answers a query's questions from the store. It loads each answer when it is first asked for, and
// remembers those that are costly.
type queryFacts struct {
	t          *engine.Txn
	holdbacks  *todo.Holdbacks
	issues     map[todo.ID]*todo.Issue
	unfinished map[todo.ID]bool
	dependents map[todo.ID][]todo.ID
	// timeline is that of the last issue asked about, since a query may ask about one issue several times in a row.
	timeline []journal.Entry
}

func (f *queryFacts) Now() time.Time { return f.t.Now.Local() }

func (f *queryFacts) Resolve(ref string) (todo.ID, error) {
	issue, err := f.t.FindIssueEvenDeleted(ref)
	return issue.ID, err
}

// Sessions lists the sessions of a name, with those that came before or after them in the same line.
func (f *queryFacts) Sessions(name string) []session.ID {
	sessions := f.t.Sessions()
	if text.Fold(name) == "@me" {
		return append(sessions.Line(f.t.Me.Line), f.t.Me.ID)
	}
	var ids []session.ID
	for _, named := range sessions.Named(name) {
		ids = append(ids, sessions.Line(named.Line)...)
	}
	return ids
}

func (f *queryFacts) Issue(id todo.ID) *todo.Issue {
	if cached, ok := f.issues[id]; ok {
		return cached
	}
	var found *todo.Issue
	if issue, ok := f.t.Issues().Get(id); ok {
		found = &issue
	}
	f.issues[id] = found
	return found
}

func (f *queryFacts) Unfinished(id todo.ID) bool {
	if f.unfinished == nil {
		f.unfinished = map[todo.ID]bool{}
		for issue := range f.t.Issues().Outlines() {
			f.unfinished[issue.ID] = true
		}
	}
	return f.unfinished[id]
}

func (f *queryFacts) HeldBack(issue *todo.Issue) bool { return len(f.holdbacks.Of(issue)) > 0 }

func (f *queryFacts) Dependents(id todo.ID) []todo.ID {
	if f.dependents == nil {
		f.dependents = DependentsAmong(f.t.Issues().All())
	}
	return f.dependents[id]
}

func (f *queryFacts) Timeline(id todo.ID) []journal.Entry {
	if len(f.timeline) == 0 || f.timeline[0].Issue != id {
		f.timeline = f.t.Entries().AppendOf(f.timeline[:0], id)
	}
	return f.timeline
}

// Saying returns the issues that have the folded text in an entry of their timeline.
func (f *queryFacts) Saying(folded string) map[todo.ID]bool {
	ids := map[todo.ID]bool{}
	for _, id := range f.t.IssuesWithText(folded, func(found store.Text) bool { return found.Entry > 0 }) {
		ids[id] = true
	}
	return ids
}

func (f *queryFacts) Links(id todo.ID) []todo.Link { return f.t.Links().Of(id) }

// DependentsAmong maps an id to those of the issues that depend on it. Deleted issues are left out.
func DependentsAmong(issues []todo.Issue) map[todo.ID][]todo.ID {
	dependents := map[todo.ID][]todo.ID{}
	for _, issue := range lists.Pointers(issues) {
		if issue.Deleted() {
			continue
		}
		for _, id := range issue.DependsOn {
			dependents[id] = append(dependents[id], issue.ID)
		}
	}
	return dependents
}
