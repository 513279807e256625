package tdq

import (
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

// A field is something about an issue that a query can compare.
type field struct {
	name, about string
	kind        kind
	words       vocabulary
	source      Source
	// read gives expr a string or an int64, as the kind says, or a slice of them.
	read func(*subject) any
	many bool
	// perRecord makes != mean that some record differs, not that none is equal.
	perRecord bool
	// ordered is the field to use under <, <=, > and >=. It lets "sprint > 9" compare
	// numbers, though a sprint is text.
	ordered *field
}

type scalar interface{ string | int64 }

// one defines a field that has a single value.
func one[V scalar](name string, k kind, about string, read func(*subject) V) *field {
	return &field{name: name, about: about, kind: k, read: func(s *subject) any { return read(s) }}
}

// many defines a field that has a list of values, such as labels.
func many[V scalar](name string, k kind, about string, read func(*subject) []V) *field {
	return &field{name: name, about: about, kind: k, many: true, read: func(s *subject) any { return read(s) }}
}

// column defines a field that takes one value from each of an issue's records, such
// as the type of each timeline entry.
func column[R any, V scalar](name string, k kind, about string, records func(*subject) []R, get func(R) V) *field {
	f := many(name, k, about, func(s *subject) []V { return each(records(s), get) })
	f.perRecord = true
	return f
}

func (f *field) of(words vocabulary) *field {
	f.words = words
	return f
}

// from notes which records the fields have to load.
func from(source Source, fields ...*field) []*field {
	for _, f := range fields {
		f.source = source
	}
	return fields
}

var fields = sync.OnceValue(func() []*field {
	return slices.Concat(issueFields(), peopleAndTimeFields(), relationFields(), recordFields())
})

func issueFields() []*field {
	sprint := one("sprint", exactKind, "the sprint; < and > read it as a number",
		func(s *subject) string { return s.Sprint })
	sprint.ordered = many("sprint", numberKind, "", func(s *subject) []int64 {
		if n, err := strconv.ParseInt(s.Sprint, 10, 64); err == nil {
			return []int64{n}
		}
		return nil
	})
	return []*field{
		one("id", issueKind, "the issue's id", func(s *subject) string { return string(s.ID) }),
		one("title", exactKind, "the title", func(s *subject) string { return s.Title }),
		one("status", wordKind, "", func(s *subject) string { return string(s.Status) }).of(statuses()),
		one("landing", wordKind, "", func(s *subject) string { return string(s.Landing) }).of(landings()),
		one("type", wordKind, "", func(s *subject) string { return string(s.Type) }).of(types()),
		one("priority", rankKind, "", func(s *subject) string { return string(s.Priority) }).of(priorities()),
		one("points", numberKind, "the estimate; 0 is EMPTY", func(s *subject) int64 { return int64(s.Points) }),
		many("labels", textKind, "each label", func(s *subject) []string { return s.Labels }),
		one("minor", wordKind, "", func(s *subject) string { return strconv.FormatBool(s.Minor) }).of(booleans()),
		one("branch", exactKind, "the branch it was created on", func(s *subject) string { return s.CreatedBranch }),
		sprint,
		one("description", exactKind, "the description", func(s *subject) string { return s.Description }),
		one("acceptance", exactKind, "the acceptance criteria", func(s *subject) string { return s.Acceptance }),
	}
}

func peopleAndTimeFields() []*field {
	moment := func(name, about string, get func(*subject) time.Time) *field {
		return one(name, timeKind, about, func(s *subject) int64 { return micros(get(s)) })
	}
	return []*field{
		one("assignee", sessionKind, "the session that holds it", func(s *subject) string { return string(s.Claim.Session) }),
		one("creator", sessionKind, "the session that created it", func(s *subject) string { return string(s.Creator) }),
		one("implementer", sessionKind, "the latest session to work on it",
			func(s *subject) string { return string(s.Implementer) }),
		one("reviewer", sessionKind, "the session that reviewed it", func(s *subject) string { return string(s.Reviewer) }),
		moment("created", "when it was created", func(s *subject) time.Time { return s.CreatedAt }),
		moment("updated", "when it last changed", func(s *subject) time.Time { return s.UpdatedAt }),
		moment("closed", "when it was closed", func(s *subject) time.Time { return s.ClosedAt }),
		one("due", timeKind, "the day it is due", func(s *subject) int64 { return s.day(s.Due) }),
		one("defer", timeKind, "the day it is put off until", func(s *subject) int64 { return s.day(s.DeferUntil) }),
	}
}

func idOf(i *todo.Issue) string { return string(i.ID) }

func relationFields() []*field {
	epics := (*subject).epics
	return append([]*field{
		one("parent", issueKind, "its parent", func(s *subject) string { return string(s.Parent) }),
		many("dep.depends_on", issueKind, "each issue that it waits for",
			func(s *subject) []string { return plain(s.DependsOn) }),
	}, from(otherIssues,
		many("dep.blocks", issueKind, "each issue that waits for it",
			func(s *subject) []string { return plain(s.facts.Dependents(s.ID)) }),
		many("epic", issueKind, "each epic above it", func(s *subject) []string { return each(s.epics(), idOf) }),
		column("epic.id", issueKind, "an epic's id", epics, idOf),
		column("epic.title", textKind, "an epic's title", epics, func(i *todo.Issue) string { return i.Title }),
		column("epic.status", wordKind, "an epic's status", epics,
			func(i *todo.Issue) string { return string(i.Status) }).of(statuses()),
		column("epic.priority", rankKind, "an epic's priority", epics,
			func(i *todo.Issue) string { return string(i.Priority) }).of(priorities()),
		many("epic.labels", textKind, "each label of its epics", func(s *subject) []string {
			return slices.Concat(each(s.epics(), func(i *todo.Issue) []string { return i.Labels })...)
		}),
	)...)
}

func recordFields() []*field {
	logs, comments, links := (*subject).logs, (*subject).comments, (*subject).links
	author := func(e *journal.Entry) string { return string(e.Session) }
	written := func(e *journal.Entry) int64 { return micros(e.At) }
	section := func(name string, get func(journal.Handoff) []string) *field {
		return many("handoff."+name, textKind, "each such item of the latest handoff",
			func(s *subject) []string { return get(s.handoff().Handoff) })
	}
	return append(from(timelines,
		column("log.message", textKind, "a timeline entry's text", logs, (*journal.Entry).Words),
		column("log.type", wordKind, "its type, such as decision or blocker", logs,
			func(e *journal.Entry) string { return string(e.Type) }).of(entryTypes()),
		column("log.session", sessionKind, "its author", logs, author),
		column("log.timestamp", timeKind, "when it was written", logs, written),
		column("comment.text", textKind, "a comment's text", comments, (*journal.Entry).Words),
		column("comment.session", sessionKind, "its author", comments, author),
		column("comment.created", timeKind, "when it was written", comments, written),
		section("done", func(h journal.Handoff) []string { return h.Done }),
		section("remaining", func(h journal.Handoff) []string { return h.Remaining }),
		section("decisions", func(h journal.Handoff) []string { return h.Decisions }),
		section("uncertain", func(h journal.Handoff) []string { return h.Uncertain }),
		one("handoff.timestamp", timeKind, "when the latest handoff was made",
			func(s *subject) int64 { return micros(s.handoff().At) }),
	), from(linkedFiles,
		column("file.path", textKind, "a linked file's path", links, func(l todo.Link) string { return l.Path }),
		column("file.role", wordKind, "", links, func(l todo.Link) string { return string(l.Role) }).of(roles()),
	)...)
}

// lookup is nil for a name that is no field's.
func lookup(name string) *field {
	name = strings.ToLower(name)
	if name == "label" {
		name = "labels"
	}
	if n := slices.IndexFunc(fields(), func(f *field) bool { return f.name == name }); n >= 0 {
		return fields()[n]
	}
	return nil
}

func fieldNamed(name value) (*field, error) {
	if f := lookup(name.text); f != nil {
		return f, nil
	}
	if strings.HasPrefix(strings.ToLower(name.text), "note.") {
		return nil, name.at.fail("a note belongs to no issue, so a query cannot ask about it").
			WithHint("td note list --search TEXT")
	}
	return nil, name.at.unknown("field", name.text, each(fields(), func(f *field) string { return f.name })).
		WithHint("td query --fields lists the fields; to look for text, put it in quotes")
}

// Term describes a field or a function, for help.
type Term struct {
	Name  string `json:"name"`
	About string `json:"about"`
}

// Fields describes every field.
func Fields() []Term {
	return each(fields(), func(f *field) Term {
		if f.about == "" {
			return Term{f.name, strings.Join(f.words.known, ", ")}
		}
		return Term{f.name, f.about}
	})
}
