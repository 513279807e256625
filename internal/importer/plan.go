package importer

import (
	"cmp"
	"fmt"
	"iter"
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

// planner is the state of one call of [Source.Plan].
type planner struct {
	*tally
	source *Source
	store  Store
	now    time.Time
	plan   Plan
	// ids maps the source's ids to ours.
	ids map[todo.ID]todo.ID
	// given are the ids that new issues were given.
	given map[todo.ID]bool
}

// placedDraft is a copy of a draft, with the id that it has here. Planning changes the copy, and never the source.
type placedDraft struct {
	draft
	// name is the source's id.
	name string
	id   todo.ID
	// existing is the issue in the store, if it was imported before.
	existing *todo.Issue
	// clashes says that a different issue, in the file or in the store, has the same id in its source.
	clashes bool
	// newEntries are the indexes, in Entries, of the entries to be stored.
	newEntries []int
}

// Plan works out what s adds to store, and changes neither. now stands in for
// times that the source lacks.
func (s *Source) Plan(store Store, now time.Time) Plan {
	p := &planner{
		tally: s.clone(), source: s, store: store, now: now,
		ids: map[todo.ID]todo.ID{}, given: map[todo.ID]bool{},
	}
	issues := p.placeAll()
	p.planLinks(issues)
	p.plan.Entries = p.planTimelines(issues)
	for _, issue := range issues {
		isNew := issue.existing == nil
		p.countKept(Issues, isNew)
		for _, kind := range issue.merged {
			p.countKept(kind, isNew)
		}
		if isNew {
			p.planIssue(issue)
		} else {
			p.accountForExisting(issue)
		}
	}
	for _, kind := range s.shared {
		p.countKept(kind, len(p.plan.Issues) > 0)
	}
	p.planBoards()
	p.planNotes()
	p.planWorkSessions()
	p.plan.Account = p.account()
	return p.plan
}

// planIssue adds a new issue to the plan. If it gets a new id, the old one still finds it, as an alias.
func (p *planner) planIssue(d *placedDraft) {
	issue := &d.Issue
	if d.clashes {
		p.adjust(fmt.Sprintf("%s as %s", d.name, d.id),
			"a different issue has the same id, so the new id must be used for this one")
	}
	if issue.ID != d.id {
		issue.Aliases = append([]string{d.name}, issue.Aliases...)
	}
	p.fillTimes(issue)
	if issue.Status == todo.Closed {
		issue.OutcomeTag = cmp.Or(issue.OutcomeTag, todo.Done)
	}
	issue.ID = d.id
	issue.Implementers = d.Implementers
	issue.RedirectTo, _ = p.resolve(issue.RedirectTo)
	p.plan.Issues = append(p.plan.Issues, *issue)
	p.planFiles(d)
}

// fillTimes makes up the times that every issue must have and that the source lacks.
func (p *planner) fillTimes(issue *todo.Issue) {
	if issue.CreatedAt.IsZero() {
		p.adjust(string(issue.ID), "no time of creation: its last change, or the import, stands in")
	}
	issue.CreatedAt = firstKnown(issue.CreatedAt, issue.UpdatedAt, p.now).UTC()
	issue.UpdatedAt = firstKnown(issue.UpdatedAt, issue.CreatedAt)
	if issue.Status == todo.Closed {
		issue.ClosedAt = firstKnown(issue.ClosedAt, issue.UpdatedAt)
	}
}

const keptAsItIs = "already here and kept as it is, though the file differs in status, title or priority"

// accountForExisting reports how the file differs from an issue that the store has already. The store's version is
// kept, so that an import can never close an issue without its review.
func (p *planner) accountForExisting(d *placedDraft) {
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
			p.countKept(Files, false)
		} else {
			p.skip(Files, link.Path+" of "+d.name, issueIsHere)
		}
	}
}

const issueIsHere = "its issue is already here, and gains only new logs, comments and handoffs"
