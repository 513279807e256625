// Package importer reads other tools' files, and Tandem's own exports, into our
// types, and works out what they add to a store.
//
// [ReadFile] tells the format from the content and yields a [Source]. [Source.Plan]
// gives its issues their ids, leaves out what the store already has, and accounts
// for every record.
package importer

import (
	"github.com/tandem/tandem/query"
	"github.com/tandem/tandem/todo"
)

// Source is everything that one file holds, in our types but still with the file's own ids.
type Source struct {
	Format Format
	*tally
	// outlines are a plan's lists of work, which become drafts in [Source.Recognise].
	outlines []*outline
	drafts   []*draft
	// byID has the first draft of each id, which is the one that references mean.
	byID         map[todo.ID]*draft
	boards       []query.Board
	notes        []todo.Note
	workSessions []todo.WorkSession
	// shared has the kind of each record that became part of several issues, as one of td's sessions does.
	shared []Kind
	// sharedLogs are the ids of the work sessions' logs read so far.
	sharedLogs map[string]bool
}

func newSource(format Format) *Source {
	return &Source{Format: format, tally: newTally(), byID: map[todo.ID]*draft{}, sharedLogs: map[string]bool{}}
}

// add takes in an issue, unless it has no id. A git merge can leave two versions of one issue in a file, and then only
// the later is kept. The place says where in the file the issue is, for the account.
func (s *Source) add(place string, d *draft) {
	if d.Issue.ID == "" {
		s.skipDraft(d, place, "the issue has no id")
		return
	}
	first := s.byID[d.Issue.ID]
	if first != nil && sameIssue(&first.Issue, &d.Issue) {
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

// skipDraft counts an issue as skipped, together with its entries, links and files.
func (t *tally) skipDraft(d *draft, name, reason string) {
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

// sameIssue reports whether two issues with one id are versions of the same issue. They may not be: two clones of a
// project can give the same id to different issues.
func sameIssue(known, other *todo.Issue) bool {
	return other.CreatedAt.IsZero() || other.CreatedAt.Equal(known.CreatedAt) || other.Title == known.Title
}
