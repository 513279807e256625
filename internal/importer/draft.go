package importer

import (
	"cmp"
	"slices"

	"github.com/tandem/tandem/internal/importer/archive"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/review"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// draft is an issue as its source has it: every id in it, its own and its
// entries' too, is still the source's.
type draft struct {
	archive.Record
	// kinds says, for each of Entries, what the account counts it as.
	kinds []Kind
	// parked says what has gone to the shelf. Entries and kinds then have only what was added since.
	parked parked
	// merged has the kind of each record that became part of the issue or of an entry, and is not stored by itself.
	merged []Kind
	// implied are dependencies that follow from the source's records, and are not counted among them.
	implied []todo.ID
	// openDependencies are those of its dependencies that the source says are unfinished.
	openDependencies []todo.ID

	bead beadReadiness
	// blocking and subIssues are GitHub's links, as seen from their other end.
	blocking, subIssues []todo.ID
}

func newDraft(id string) *draft {
	d := new(draft)
	d.Issue = todo.Issue{ID: todo.ID(id), Status: todo.Open, Type: todo.Task, Priority: todo.P2}
	return d
}

func (d *draft) name() string { return string(d.Issue.ID) }

func (d *draft) dependencies() []todo.ID { return slices.Concat(d.Issue.DependsOn, d.implied) }

func (d *draft) addEntry(kind Kind, entry journal.Entry) {
	entry.Source = cmp.Or(entry.Source, journal.FromImport)
	if entry.At.IsZero() && entry.Origin == "" {
		// A second import knows an entry by its origin or its time. This one has neither, so its words stand in.
		entry.Origin = d.name() + ":entry:" + digest(entry.Words())
	}
	entry.At = firstKnown(entry.At, d.Issue.CreatedAt)
	d.Entries = append(d.Entries, entry)
	d.kinds = append(d.kinds, kind)
}

// addField turns a field that issues here do not have, such as beads' "design", into an entry. The entry's origin
// depends on its text, so a later import adds the field again if it has been edited.
func (d *draft) addField(name string, as journal.Type, value string) {
	if value != "" {
		d.addEntry(uncounted, journal.Entry{
			Type: as, Text: value, Session: d.Issue.Creator,
			Origin: d.name() + ":" + name + ":" + digest(value),
		})
	}
}

func (d *draft) addLabel(label string) {
	if label != "" && !slices.Contains(d.Issue.Labels, label) {
		d.Issue.Labels = append(d.Issue.Labels, label)
	}
}

func (d *draft) addReference(reference string) {
	if reference != "" && !slices.Contains(d.Issue.External, reference) {
		d.Issue.External = append(d.Issue.External, reference)
	}
}

func (d *draft) addImplementer(who session.ID) {
	if who != "" && !slices.ContainsFunc(d.Implementers, func(p review.Party) bool { return p.Session == who }) {
		d.Implementers = append(d.Implementers, review.Party{Session: who})
	}
}

// claimForImplementer gives an issue that is in progress or in review the claim that its status needs. No live session
// has the implementer's name, so the claim is stale and anyone may take it over.
func (d *draft) claimForImplementer() {
	issue := &d.Issue
	d.addImplementer(issue.Implementer)
	if issue.Status == todo.InProgress || issue.Status == todo.InReview {
		issue.Claim = todo.Claim{
			Session:  cmp.Or(issue.Implementer, "unknown"),
			Worktree: session.MainWorktree,
			Phase:    todo.Working,
			At:       issue.UpdatedAt,
		}
		d.addImplementer(issue.Claim.Session)
	}
	if issue.Status == todo.InReview {
		issue.Submission = review.Submission{Worktree: session.MainWorktree, At: issue.UpdatedAt}
	}
}

// sortEntries puts the timeline in order of time, keeping the order of equals.
func (d *draft) sortEntries() {
	if slices.IsSortedFunc(d.Entries, func(a, b journal.Entry) int { return a.At.Compare(b.At) }) {
		return
	}
	// Entries and kinds must stay in step, so it is their indexes that are sorted.
	order := make([]int, len(d.Entries))
	for n := range order {
		order[n] = n
	}
	slices.SortStableFunc(order, func(a, b int) int { return d.Entries[a].At.Compare(d.Entries[b].At) })
	entries := make([]journal.Entry, len(order))
	kinds := make([]Kind, len(order))
	for to, from := range order {
		entries[to], kinds[to] = d.Entries[from], d.kinds[from]
	}
	d.Entries, d.kinds = entries, kinds
}
