package importer

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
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
	// Additions are the bulk of it, an issue at a time. They come from the source's temporary file, and do not ask
	// the store anything, so the store may change while they are read. It is nil if there are none.
	Additions iter.Seq2[Addition, error]
	// Corrected are entries in the store, marked as replaced by a new one.
	Corrected    []journal.Entry
	Boards       []query.Board
	Notes        []todo.Note
	WorkSessions []todo.WorkSession
	Account      Account
}

// Addition is what one issue adds. Its entries have their ids.
type Addition struct {
	// Issue is nil if the store has it already.
	Issue   *todo.Issue
	Entries []journal.Entry
	Files   []todo.Link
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
	// elsewhere does the same for the ids that were not in the file. Ours is "" if the store has no such issue either.
	elsewhere map[todo.ID]todo.ID
	// given are the ids that new issues were given.
	given map[todo.ID]bool
}

// placedDraft is what a plan has decided for one draft. Planning never changes the source.
type placedDraft struct {
	source *stub
	// name is the source's id, and id the one that it has here.
	name string
	id   todo.ID
	// existing is the issue in the store, if it was imported before.
	existing *existingIssue
	// clashes says that a different issue, in the file or in the store, has the same id in its source.
	clashes bool

	status    todo.Status
	parent    todo.ID
	dependsOn []todo.ID
	// newEntries and newFiles are the indexes, among the draft's, of those to be stored.
	newEntries, newFiles []int
}

// existingIssue is the little that a plan keeps of an issue in the store.
type existingIssue struct {
	title     string
	status    todo.Status
	priority  todo.Priority
	parent    todo.ID
	dependsOn []todo.ID
	entries   int
}

func summaryOf(issue *todo.Issue) *existingIssue {
	summary := &existingIssue{
		title: own(issue.Title), status: own(issue.Status), priority: own(issue.Priority), parent: own(issue.Parent),
		entries: issue.Entries,
	}
	for _, id := range issue.DependsOn {
		summary.dependsOn = append(summary.dependsOn, own(id))
	}
	return summary
}

// Plan works out what s adds to store, and changes neither. now stands in for
// times that the source lacks.
func (s *Source) Plan(store Store, now time.Time) (Plan, error) {
	p := &planner{
		tally: s.clone(), source: s, store: store, now: now,
		ids: map[todo.ID]todo.ID{}, elsewhere: map[todo.ID]todo.ID{}, given: map[todo.ID]bool{},
	}
	issues := p.placeAll()
	p.planLinks(issues)
	timelines := p.planTimelines(issues)
	for _, d := range issues {
		p.accountFor(d)
	}
	for _, kind := range s.shared {
		p.countKept(kind, len(p.given) > 0)
	}
	p.planBoards()
	p.planNotes()
	p.planWorkSessions()
	p.plan.Account = p.account()

	addsNothing := func(d *placedDraft) bool { return d.existing != nil && len(d.newEntries) == 0 }
	issues = slices.DeleteFunc(issues, addsNothing)
	if len(issues) > 0 {
		p.plan.Additions = p.additions(issues, timelines)
	}
	return p.plan, s.shelf.err()
}

func (p *planner) additions(issues []*placedDraft, timelines *timelines) iter.Seq2[Addition, error] {
	return func(yield func(Addition, error) bool) {
		for _, d := range issues {
			var added Addition
			createdAt := d.source.createdAt
			if d.existing == nil {
				added = p.newIssue(d)
				createdAt = added.Issue.CreatedAt
			}
			added.Entries = timelines.toStore(d, createdAt)
			err := p.source.shelf.err()
			if !yield(added, err) || err != nil {
				return
			}
		}
	}
}

// newIssue returns an issue and its files as they are to be stored. If the issue gets a new id, the old one still finds
// it, as an alias.
func (p *planner) newIssue(d *placedDraft) Addition {
	written := p.source.shelf.get(d.source)
	issue := &written.Issue
	if issue.ID != d.id {
		issue.Aliases = append([]string{d.name}, issue.Aliases...)
	}
	issue.ID, issue.Status, issue.Parent, issue.DependsOn = d.id, d.status, d.parent, d.dependsOn
	issue.Implementers = written.Implementers
	issue.RedirectTo, _ = p.resolve(issue.RedirectTo)
	issue.CreatedAt = firstKnown(issue.CreatedAt, issue.UpdatedAt, p.now).UTC()
	issue.UpdatedAt = firstKnown(issue.UpdatedAt, issue.CreatedAt)
	if issue.Status == todo.Closed {
		issue.ClosedAt = firstKnown(issue.ClosedAt, issue.UpdatedAt)
		issue.OutcomeTag = cmp.Or(issue.OutcomeTag, todo.Done)
	}
	files := pick(written.Files, d.newFiles)
	for n := range files {
		files[n].Issue = d.id
	}
	return Addition{Issue: issue, Files: files}
}

// pick returns the items at some indexes, which are in order. It overwrites the list.
func pick[V any](list []V, indexes []int) []V {
	if len(list) == 0 {
		return nil // the shelf has failed, and says so
	}
	for to, from := range indexes {
		list[to] = list[from]
	}
	return list[:len(indexes)]
}

// accountFor counts an issue and its files, and says what is not as the source has it.
func (p *planner) accountFor(d *placedDraft) {
	written := p.source.shelf.get(d.source)
	isNew := d.existing == nil
	p.countKept(Issues, isNew)
	for _, kind := range written.merged {
		p.countKept(kind, isNew)
	}
	if !isNew {
		p.accountForExisting(d, written)
		return
	}
	if d.clashes {
		p.adjust(fmt.Sprintf("%s as %s", d.name, d.id),
			"a different issue has the same id, so the new id must be used for this one")
	}
	if written.Issue.CreatedAt.IsZero() {
		p.adjust(d.name, "no time of creation: its last change, or the import, stands in")
	}
	p.resolve(written.Issue.RedirectTo) // so that the answer is known to Additions, which may not ask the store
	p.planFiles(d, written.Files)
}

const keptAsItIs = "already here and kept as it is, though the file differs in status, title or priority"

// accountForExisting reports how the file differs from an issue that the store has already. The store's version is
// kept, so that an import can never close an issue without its review.
func (p *planner) accountForExisting(d *placedDraft, written *draft) {
	here, there := d.existing, &written.Issue
	if here.status != d.status || here.title != there.Title || here.priority != there.Priority {
		p.adjust(fmt.Sprintf("%s (%s here, %s in the file)", there.ID, here.status, d.status), keptAsItIs)
	}
	if len(written.Files) == 0 {
		return
	}
	linked := map[string]bool{}
	for _, link := range p.store.Links(d.id) {
		linked[link.Path] = true
	}
	for _, link := range written.Files {
		if linked[link.Path] {
			p.countKept(Files, false)
		} else {
			p.skip(Files, link.Path+" of "+d.name, issueIsHere)
		}
	}
}

const issueIsHere = "its issue is already here, and gains only new logs, comments and handoffs"
