// Package importer reads other tools' files, and Tandem's own exports, into our
// types, and works out what they add to a store.
//
// [ReadFile] tells the format from the content and yields a [Source]. [Source.Plan]
// gives its issues their ids, leaves out what the store already has, and accounts
// for every record.
package importer

import (
	"cmp"
	"time"

	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/query"
	"github.com/tandem/tandem/todo"
)

// Source is everything that one file holds, in our types but still with the file's own ids.
type Source struct {
	Format Format
	*tally
	// outlines are a plan's lists of work, which become drafts in [Source.Recognise].
	outlines []*outline
	// drafts are the issues while they are being read. byID has the first of each id, the one that references mean.
	drafts []*draft
	byID   map[todo.ID]*draft
	// stubs and firstByID take their place once the drafts are on the shelf.
	stubs     []*stub
	firstByID map[todo.ID]*stub
	shelf     *shelf

	boards       []query.Board
	notes        []todo.Note
	workSessions []todo.WorkSession
	// shared has the kind of each record that became part of several issues, as one of td's sessions does.
	shared []Kind
	// sharedLogs are the ids of the work sessions' logs read so far.
	sharedLogs map[string]bool
}

func newSource(format Format) *Source {
	return &Source{
		Format: format, tally: newTally(), byID: map[todo.ID]*draft{}, sharedLogs: map[string]bool{},
		shelf: &shelf{referredTo: map[journal.EntryID]bool{}},
	}
}

// shelved takes what a reader returned, and moves the source's drafts to its shelf.
func shelved(s *Source, err error) (*Source, error) {
	if s == nil {
		return nil, err
	}
	s.shelveDrafts()
	if err := cmp.Or(err, s.shelf.err()); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// shelveDrafts ends the reading. Only a stub of each draft stays in memory.
func (s *Source) shelveDrafts() {
	s.firstByID = make(map[todo.ID]*stub, len(s.byID))
	s.byID, s.sharedLogs = nil, nil
	for n, d := range s.drafts {
		st := s.shelf.put(d)
		s.stubs = append(s.stubs, st)
		s.firstByID[st.id] = cmp.Or(s.firstByID[st.id], st)
		s.drafts[n] = nil
	}
	s.drafts = nil
}

// Close frees the source's temporary file, after which its plans cannot be read.
func (s *Source) Close() { s.shelf.spool.Close() }

// addWhole is add for an issue whose description, acceptance criteria and entries will not be looked at again, so that
// they can leave memory at once.
func (s *Source) addWhole(place string, d *draft) {
	s.shelf.parkEntries(d)
	s.shelf.parkProse(d)
	s.add(place, d)
}

// add takes in an issue, unless it has no id. A git merge can leave two versions of one issue in a file, and then only
// the later is kept. The place says where in the file the issue is, for the account.
func (s *Source) add(place string, d *draft) {
	if d.Issue.ID == "" {
		s.skipDraft(d, place, "the issue has no id")
		return
	}
	first := s.byID[d.Issue.ID]
	if first != nil && sameIssue(&first.Issue, d.Issue.Title, d.Issue.CreatedAt) {
		// The later version takes the first one's place in the list, and d is left as the one to skip.
		if !d.Issue.UpdatedAt.Before(first.Issue.UpdatedAt) {
			*first, *d = *d, *first
		}
		s.skipDraft(d, d.name(), "the issue is in the file twice: the later version was taken")
		return
	}
	if first == nil {
		s.byID[d.Issue.ID] = d
	}
	s.drafts = append(s.drafts, d)
}

func (s *Source) skipDraft(d *draft, name, reason string) {
	s.shelf.fetchEntries(d)
	s.skipIssue(d, name, reason)
}

// skipIssue counts an issue as skipped, together with its entries, links and files.
func (t *tally) skipIssue(d *draft, name, reason string) {
	t.skip(Issues, name, reason)
	for _, kind := range append(d.parts(), d.kinds...) {
		t.count(kind).Skipped++
	}
}

// parts lists the kind of each record that is stored with the issue, other than its entries.
func (d *draft) parts() []Kind {
	parts := append([]Kind(nil), d.merged...)
	if d.Issue.Parent != "" {
		parts = append(parts, Parents)
	}
	for range d.Issue.DependsOn {
		parts = append(parts, Dependencies)
	}
	for range d.Files {
		parts = append(parts, Files)
	}
	return parts
}

// sameIssue reports whether an issue with the id of a known one is a version of it. It may not be: two clones of a
// project can give the same id to different issues.
func sameIssue(known *todo.Issue, title string, createdAt time.Time) bool {
	return createdAt.IsZero() || createdAt.Equal(known.CreatedAt) || title == known.Title
}
