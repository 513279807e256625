package importer

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tandem/tandem/internal/importer/archive"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/review"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// draft is an issue as its source has it: every id in it, its own and its
// entries' too, is still the source's.
type draft struct {
	archive.Record
	// kinds says what each of the entries is counted as.
	kinds []Kind
	// absorbed are records that became part of the issue's own fields.
	absorbed []Kind
	// implied are dependencies that follow from the source's records, and are not counted among them.
	implied []todo.ID
	// openDependencies are those of its dependencies that the source says are unfinished.
	openDependencies []todo.ID

	bead beadHolds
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
		// Nothing else would tell a second import that it has the entry.
		entry.Origin = d.name() + ":entry:" + digest(entry.Words())
	}
	entry.At = firstTime(entry.At, d.Issue.CreatedAt)
	d.Entries = append(d.Entries, entry)
	d.kinds = append(d.kinds, kind)
}

// addField keeps a field that issues here do not have as an entry. Its origin
// follows its text, so that a later import brings an edited one.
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

// hold gives work that is under way to its last implementer. No live session has
// that name, so the claim is stale and anyone may take it over.
func (d *draft) hold() {
	issue := &d.Issue
	d.addImplementer(issue.Implementer)
	if issue.Status == todo.InProgress || issue.Status == todo.InReview {
		issue.Claim = todo.Claim{
			Session: cmp.Or(issue.Implementer, "unknown"), Worktree: session.MainWorktree, Phase: todo.Working, At: issue.UpdatedAt,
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
	order := make([]int, len(d.Entries))
	for n := range order {
		order[n] = n
	}
	slices.SortStableFunc(order, func(a, b int) int { return d.Entries[a].At.Compare(d.Entries[b].At) })
	entries, kinds := make([]journal.Entry, len(order)), make([]Kind, len(order))
	for to, from := range order {
		entries[to], kinds[to] = d.Entries[from], d.kinds[from]
	}
	d.Entries, d.kinds = entries, kinds
}

// longestTitle is in bytes, and so within the limit in characters.
const longestTitle = 1000

func (s *Source) setTitle(d *draft, title string) {
	issue := &d.Issue
	issue.Title = strings.Join(strings.Fields(title), " ")
	switch {
	case issue.Title == "":
		firstLine, _, _ := strings.Cut(strings.TrimSpace(issue.Description), "\n")
		issue.Title = cmp.Or(text.Clip(firstLine, 100), text.Clip(d.name(), 100))
		s.adjust(d.name(), "no title: the first line of the description, or the id, stands in")
	case len(issue.Title) > longestTitle:
		issue.Title = text.Clip(issue.Title, longestTitle)
		issue.Description = strings.TrimSpace(title + "\n\n" + issue.Description)
		s.adjust(d.name(), "the title is too long: it was cut, and is whole in the description")
	}
}

func (s *Source) setStatus(d *draft, word string) {
	if status, err := todo.ParseStatus(cmp.Or(word, string(todo.Open))); err == nil {
		d.Issue.Status = status
		return
	}
	d.addLabel(word)
	s.adjust(d.name(), fmt.Sprintf("unknown status %q: open, with that label", text.Clip(word, 40)))
}

func (s *Source) setType(d *draft, word string) {
	if known, err := todo.ParseType(cmp.Or(word, string(todo.Task))); err == nil {
		d.Issue.Type = known
		return
	}
	d.addLabel(word)
	s.adjust(d.name(), fmt.Sprintf("unknown type %q: a task, with that label", text.Clip(word, 40)))
}

func (s *Source) setPriority(d *draft, word string) {
	if known, err := todo.ParsePriority(cmp.Or(word, string(todo.P2))); err == nil {
		d.Issue.Priority = known
		return
	}
	d.addLabel("priority:" + word)
	s.adjust(d.name(), fmt.Sprintf("unknown priority %q: P2, with a label", text.Clip(word, 40)))
}

// number reads a count, of which 0 means none.
func (s *Source) number(name string, r record, key string) int {
	written := cmp.Or(r.word(key), "0")
	n, err := strconv.Atoi(written)
	if err != nil || n < 0 {
		s.adjust(fmt.Sprintf("%s (%s %s)", name, key, text.Clip(written, 40)), "a value that is not a whole number was left out")
		return 0
	}
	return n
}

// localTime is in the zone it was written in, and zero if missing or unreadable.
func (s *Source) localTime(name string, r record, keys ...string) time.Time {
	written := r.word(keys...)
	if written == "" {
		return time.Time{}
	}
	t, ok := parseTime(written)
	if !ok {
		s.adjust(fmt.Sprintf("%s (%s %s)", name, keys[0], text.Clip(written, 40)),
			"a time with no certain meaning was left out; write it as 2027-01-31T09:30:00Z")
		return time.Time{}
	}
	return t
}

func (s *Source) time(name string, r record, keys ...string) time.Time {
	return s.localTime(name, r, keys...).UTC()
}

func (s *Source) date(name string, r record, keys ...string) todo.Date {
	if t := s.localTime(name, r, keys...); !t.IsZero() {
		return todo.DateOf(t)
	}
	return ""
}
