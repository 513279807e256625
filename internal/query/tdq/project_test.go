package tdq_test

import (
	"slices"
	"strings"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/query/tdq"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// now is a Wednesday, in a zone whose days do not start when UTC's do.
func now() time.Time { return time.Date(2027, 3, 10, 1, 30, 0, 0, time.FixedZone("", 9*60*60)) }

// project is a query's facts, held in memory. It counts the records it hands out.
type project struct {
	issues    []*todo.Issue
	timelines map[todo.ID][]journal.Entry
	links     map[todo.ID][]todo.Link
	loads     int
}

func (p *project) Now() time.Time { return now() }

func (p *project) Resolve(ref string) (todo.ID, error) {
	if id, _ := todo.ParseID(ref); p.Issue(id) != nil {
		return id, nil
	}
	return "", fault.New(fault.NotFound, "issue %s not found", ref)
}

func (p *project) Sessions(name string) []session.ID {
	if strings.EqualFold(name, "@me") {
		return []session.ID{"ses_me", "ses_before"}
	}
	return nil
}

func (p *project) Issue(id todo.ID) *todo.Issue {
	if n := slices.IndexFunc(p.issues, func(i *todo.Issue) bool { return i.ID == id }); n >= 0 {
		return p.issues[n]
	}
	return nil
}

func (p *project) HeldBack(*todo.Issue) bool { return false }

func (p *project) Unfinished(id todo.ID) bool { return !p.Issue(id).Settled() }

func (p *project) Timeline(id todo.ID) []journal.Entry {
	p.loads++
	return p.timelines[id]
}

func (p *project) Saying(folded string) map[todo.ID]bool {
	ids := map[todo.ID]bool{}
	for id, timeline := range p.timelines {
		if slices.ContainsFunc(timeline, func(e journal.Entry) bool { return strings.Contains(text.Fold(e.Words()), folded) }) {
			ids[id] = true
		}
	}
	return ids
}

func (p *project) Links(id todo.ID) []todo.Link {
	p.loads++
	return p.links[id]
}

func (p *project) Dependents(id todo.ID) []todo.ID {
	var ids []todo.ID
	for _, issue := range p.issues {
		if slices.Contains(issue.DependsOn, id) {
			ids = append(ids, issue.ID)
		}
	}
	return ids
}

func (p *project) find(source string) ([]todo.ID, error) {
	q, err := tdq.Parse(source)
	if err != nil {
		return nil, err
	}
	program, err := q.Compile(p)
	if err != nil {
		return nil, err
	}
	var found []todo.ID
	for _, issue := range p.issues {
		matched, err := program.Match(issue)
		if err != nil {
			return nil, err
		}
		if matched && q.Admits(issue.Status) {
			found = append(found, issue.ID)
		}
	}
	return found, nil
}
