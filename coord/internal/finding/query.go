package finding

import (
	"time"

	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/lists"
	"github.com/tandem/tandem/internal/query/tdq"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/query"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// Compile turns a query into a test of issues. The nil query passes them all.
func Compile(t *engine.Txn, q *query.Query) (func(*todo.Issue) bool, error) {
	if q == nil {
		return func(*todo.Issue) bool { return true }, nil
	}
	program, err := (*tdq.Query)(q).Compile(&queryFacts{t: t, holdbacks: t.Holdbacks(), issues: map[todo.ID]*todo.Issue{}})
	if err != nil {
		return nil, err
	}
	return func(issue *todo.Issue) bool {
		matched, err := program.Match(issue)
		if err != nil {
			t.Refused = err
		}
		return matched
	}, nil
}

// queryFacts answers a query's questions from the store, loading nothing before
// it is asked for and little twice.
type queryFacts struct {
	t          *engine.Txn
	holdbacks  *todo.Holdbacks
	issues     map[todo.ID]*todo.Issue
	unfinished map[todo.ID]bool
	dependents map[todo.ID][]todo.ID
	// timeline is that of the last issue asked about.
	timeline []journal.Entry
}

func (f *queryFacts) Now() time.Time { return f.t.Now.Local() }

func (f *queryFacts) Resolve(ref string) (todo.ID, error) {
	issue, err := f.t.FindIssueEvenDeleted(ref)
	return issue.ID, err
}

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
	if _, asked := f.issues[id]; !asked {
		f.issues[id] = nil
		if issue, ok := f.t.Issues().Get(id); ok {
			f.issues[id] = &issue
		}
	}
	return f.issues[id]
}

func (f *queryFacts) Unfinished(id todo.ID) bool {
	if f.unfinished == nil {
		f.unfinished = map[todo.ID]bool{}
		for issue := range f.t.Issues().Scan(false) {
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
		f.timeline = f.t.Entries().Of(id)
	}
	return f.timeline
}

func (f *queryFacts) Saying(folded string) map[todo.ID]bool {
	ids := map[todo.ID]bool{}
	for found := range f.t.Texts(folded) {
		if found.Entry > 0 {
			ids[todo.ID(found.Issue)] = true
		}
	}
	return ids
}

func (f *queryFacts) Links(id todo.ID) []todo.Link { return f.t.Links().Of(id) }

func DependentsAmong(issues []todo.Issue) map[todo.ID][]todo.ID {
	dependents := map[todo.ID][]todo.ID{}
	for _, issue := range lists.Pointers(issues) {
		for _, id := range issue.DependsOn {
			if !issue.Deleted() {
				dependents[id] = append(dependents[id], issue.ID)
			}
		}
	}
	return dependents
}
