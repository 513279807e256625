package importer

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/query"
	"github.com/tandem/tandem/todo"
)

// Store is what a plan needs to know of the project it adds to.
type Store interface {
	// Issue is nil if no issue, deleted or not, has the id.
	Issue(id todo.ID) *todo.Issue
	Timeline(id todo.ID) []journal.Entry
	Entry(id journal.EntryID) (journal.Entry, bool)
	Links(id todo.ID) []todo.Link
	Boards() []query.Board
	Notes() []todo.Note
	WorkSessions() []todo.WorkSession
}

// Plan is what a source adds to a store.
type Plan struct {
	Issues []todo.Issue
	// Entries have their ids, and are to be stored after the issues.
	Entries      iter.Seq[journal.Entry]
	Files        []todo.Link
	Boards       []query.Board
	Notes        []todo.Note
	WorkSessions []todo.WorkSession
	Account      Account
}

type planner struct {
	*ledger
	source *Source
	store  Store
	now    time.Time
	plan   Plan
	// ids maps the source's ids to ours.
	ids map[todo.ID]todo.ID
	// given are the ids that new issues were given.
	given map[todo.ID]bool
}

// placed is a copy of a draft, on its way to its id here.
type placed struct {
	draft
	// name is the source's id.
	name string
	id   todo.ID
	// existing is the issue in the store, if it was imported before.
	existing *todo.Issue
	// clashes says that a different issue goes by the same name.
	clashes bool
	// newEntries are the places in the draft of the entries to be stored.
	newEntries []int
}

// Plan works out what s adds to store, and changes neither. now stands in for
// times that the source lacks.
func (s *Source) Plan(store Store, now time.Time) Plan {
	p := &planner{
		ledger: s.clone(), source: s, store: store, now: now,
		ids: map[todo.ID]todo.ID{}, given: map[todo.ID]bool{},
	}
	var issues []*placed
	for _, d := range s.drafts {
		if err := d.Issue.Validate(); err != nil {
			p.skipDraft(d, d.name(), err.Error())
			continue
		}
		issue := p.place(d)
		if s.byID[d.Issue.ID] == d {
			p.ids[d.Issue.ID] = issue.id
		} else {
			issue.clashes = true
		}
		issues = append(issues, issue)
	}
	p.link(issues)
	p.plan.Entries = p.planTimelines(issues)
	for _, issue := range issues {
		for _, kind := range append([]Kind{Issues}, issue.absorbed...) {
			p.take(kind, issue.existing == nil)
		}
		if issue.existing == nil {
			p.planIssue(issue)
		} else {
			p.compare(issue)
		}
	}
	for _, kind := range s.shared {
		p.take(kind, len(p.plan.Issues) > 0)
	}
	p.planBoards()
	p.planNotes()
	p.planWorkSessions()
	p.plan.Account = p.account()
	return p.plan
}

// isOurs reports whether an id from a source can be an id here.
func isOurs(id todo.ID) bool {
	parsed, ok := todo.ParseID(string(id))
	return ok && parsed == id && len(id) <= 64
}

func digest(s string) string {
	sum := sha256.Sum256([]byte(s))
	return hex.EncodeToString(sum[:8])
}

// candidateID is the nth id to try for an issue: the one it has, then ones that
// follow from it. An import therefore gives the same ids on every machine, and a
// second import walks the same path and finds the first one's issues on it.
func candidateID(old todo.ID, n int) todo.ID {
	if n == 0 && isOurs(old) {
		return old
	}
	return todo.ID("td-" + digest(fmt.Sprint(strings.ToLower(string(old)), " ", n))[:6])
}

func goesBy(issue *todo.Issue, id todo.ID) bool {
	return issue.ID == id || slices.ContainsFunc(issue.Aliases, func(alias string) bool { return strings.EqualFold(alias, string(id)) })
}

func (p *planner) place(d *draft) *placed {
	old, issue := d.Issue.ID, &placed{draft: *d, name: d.name()}
	for n := 0; ; n++ {
		issue.id = candidateID(old, n)
		switch existing := p.store.Issue(issue.id); {
		case p.given[issue.id]:
		case existing == nil && (issue.id == old || p.source.byID[issue.id] == nil):
			p.given[issue.id] = true
			return issue
		case existing == nil || !goesBy(existing, old):
		case sameIssue(existing, &d.Issue):
			issue.existing = existing
			return issue
		default:
			issue.clashes = true
		}
	}
}

// resolve finds the issue that the source means by an id: in the file, or else
// in the store.
func (p *planner) resolve(old todo.ID) (todo.ID, bool) {
	if id, ok := p.ids[old]; ok || old == "" {
		return id, ok
	}
	for n := 0; ; n++ {
		switch existing := p.store.Issue(candidateID(old, n)); {
		case existing == nil:
			return "", false
		case goesBy(existing, old):
			return existing.ID, true
		}
	}
}

func (p *planner) planIssue(d *placed) {
	issue := &d.Issue
	if d.clashes {
		p.adjust(fmt.Sprintf("%s as %s", d.name, d.id), "a different issue has the same id, so the new id must be used for this one")
	}
	if issue.ID != d.id {
		issue.Aliases = append([]string{d.name}, issue.Aliases...)
	}
	p.fillTimes(issue)
	if issue.Status == todo.Closed {
		issue.OutcomeTag = cmp.Or(issue.OutcomeTag, todo.Done)
	}
	issue.ID, issue.Implementers = d.id, d.Implementers
	issue.RedirectTo, _ = p.resolve(issue.RedirectTo)
	p.plan.Issues = append(p.plan.Issues, *issue)
	p.planFiles(d)
}

func (p *planner) fillTimes(issue *todo.Issue) {
	if issue.CreatedAt.IsZero() {
		p.adjust(string(issue.ID), "no time of creation: its last change, or the import, stands in")
	}
	issue.CreatedAt = firstTime(issue.CreatedAt, issue.UpdatedAt, p.now).UTC()
	issue.UpdatedAt = firstTime(issue.UpdatedAt, issue.CreatedAt)
	if issue.Status == todo.Closed {
		issue.ClosedAt = firstTime(issue.ClosedAt, issue.UpdatedAt)
	}
}

func firstTime(times ...time.Time) time.Time {
	for _, t := range times {
		if !t.IsZero() {
			return t
		}
	}
	return time.Time{}
}

const keptAsItIs = "already here and kept as it is, though the file differs in status, title or priority"

// compare accounts for an issue that the store has. The store's version stands,
// which is why no import can close an issue past its review.
func (p *planner) compare(d *placed) {
	here, there := d.existing, &d.Issue
	if here.Status != there.Status || here.Title != there.Title || here.Priority != there.Priority {
		p.adjust(fmt.Sprintf("%s (%s here, %s in the file)", there.ID, here.Status, there.Status), keptAsItIs)
	}
	linked := map[string]bool{}
	for _, link := range p.store.Links(d.id) {
		linked[link.Path] = true
	}
	for _, link := range d.Files {
		if linked[link.Path] {
			p.take(Files, false)
		} else {
			p.skip(Files, link.Path+" of "+d.name, issueIsHere)
		}
	}
}

const issueIsHere = "its issue is already here, and gains only new logs, comments and handoffs"
