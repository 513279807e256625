package importer

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/todo"
)

// longestTitle is in bytes. A title of this many bytes cannot be over todo's limit, which is in characters.
const longestTitle = 1000

// setTitle gives a draft a title that is valid here. Like the other setters in this file, it keeps what does not fit
// somewhere else in the issue, and says so in the account. The description must be set first.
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

// number reads a whole number that is 0 if missing. Here and below, name is what the account calls the record.
func (s *Source) number(name string, r record, key string) int {
	written := cmp.Or(r.word(key), "0")
	n, err := strconv.Atoi(written)
	if err != nil || n < 0 {
		s.adjust(describeField(name, key, written), "a value that is not a whole number was left out")
		return 0
	}
	return n
}

// localTime reads a time in the zone that it was written in. It is zero if missing or unreadable.
func (s *Source) localTime(name string, r record, keys ...string) time.Time {
	written := r.word(keys...)
	if written == "" {
		return time.Time{}
	}
	t, ok := parseTime(written)
	if !ok {
		s.adjust(describeField(name, keys[0], written),
			"a time with no certain meaning was left out; write it as 2027-01-31T09:30:00Z")
		return time.Time{}
	}
	return t
}

// time reads a time, in UTC.
func (s *Source) time(name string, r record, keys ...string) time.Time {
	return s.localTime(name, r, keys...).UTC()
}

// date reads a day as its writer meant it, so that the evening of the 3rd in New York stays the 3rd.
func (s *Source) date(name string, r record, keys ...string) todo.Date {
	if t := s.localTime(name, r, keys...); !t.IsZero() {
		return todo.DateOf(t)
	}
	return ""
}

// describeField names a field and its value in the account, as in "td-a1b2 (points many)".
func describeField(name, key, value string) string {
	return fmt.Sprintf("%s (%s %s)", name, key, text.Clip(value, 40))
}
