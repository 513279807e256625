package importer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// readTaskJournal replays an event log. It opens all tasks in a first pass, because a backfilled event may come before
// the event that opens its task.
func (s *Source) readTaskJournal(doc *document) {
	for place, event := range doc.records() {
		id := todo.ID(event.word("task_id"))
		opens := id != "" && event.keyword("type") == "open"
		if opens && s.byID[id] == nil {
			s.add(place, s.openTask(event))
		}
	}
	seen := map[string]bool{}
	for place, event := range doc.records() {
		id := event.word("event_id")
		d := s.byID[todo.ID(event.word("task_id"))]
		switch {
		case event == nil:
			s.skip(Events, place, notAnObject)
		case d == nil:
			s.skip(Events, fmt.Sprintf("%s (%s)", id, event.word("task_id")), "its task is never opened in the log")
		case id != "" && seen[id]:
			s.skip(Events, id, "the event is in the file twice")
		default:
			seen[id] = true
			s.replayEvent(d, event)
			s.shelf.parkEntries(d)
		}
	}
	for _, d := range s.drafts {
		s.shelf.fetchEntries(d)
		d.sortEntries()
		s.shelf.parkEntries(d)
	}
}

// openTask drafts the issue for an event that opens a task.
func (s *Source) openTask(event record) *draft {
	d := newDraft(event.word("task_id"))
	issue := &d.Issue
	meta := event.object("meta")
	issue.Parent = todo.ID(meta.word("parent_id"))
	issue.AutoOpened = meta.flag("auto_opened")
	issue.Creator = session.ID(event.word("author"))
	if at, ok := parseTime(event.word("timestamp")); ok {
		issue.CreatedAt = at.UTC()
	}
	title := cmp.Or(meta.text("title"), event.text("text"))
	if title != event.text("text") {
		issue.Description = event.text("text")
	}
	s.setTitle(d, title)
	return d
}

// replayEvent adds an event to its task's timeline, and changes the task as the event did.
func (s *Source) replayEvent(d *draft, event record) {
	issue := &d.Issue
	meta := event.object("meta")
	entry := s.eventEntry(event)
	switch entry.Type {
	case journal.Closed:
		issue.Status = todo.Closed
		issue.ClosedAt, issue.ClosedBy = entry.At, entry.Session
		issue.Outcome = meta.text("outcome")
		issue.OutcomeTag, _ = todo.ParseOutcomeTag(meta.word("outcome_tag")) // any other word means done
	case journal.Reopened:
		issue.Status = todo.Open
		issue.ClosedAt, issue.ClosedBy = time.Time{}, ""
		issue.Outcome, issue.OutcomeTag = "", ""
	case "rename":
		entry.Type = journal.Audit
		entry.Text = "renamed from: " + issue.Title
		s.setTitle(d, cmp.Or(meta.text("title"), event.text("text")))
	case journal.Decision:
		// Task Journal has no type for a compaction, and records one as a decision in these words.
		if strings.HasPrefix(entry.Text, "Conversation compacted at") {
			entry.Type = journal.Boundary
		}
	case journal.Redirect:
		entry.To = s.taskNamedIn(entry.Text, issue.ID)
	default:
		if entry.Type != journal.Opened && !entry.Type.Stated() {
			entry.Text = "[" + string(entry.Type) + "] " + entry.Text
			entry.Type = journal.Progress
			s.adjust(entry.Origin, "an event of an unknown type became progress, with the type in its text")
		}
	}
	if entry.At.After(issue.UpdatedAt) {
		issue.UpdatedAt = entry.At
	}
	d.addEntry(Events, entry)
	s.reportUnread(entry.Origin, event, "schema_version")
}

// eventEntry reads an event as an entry, whose type may still be one that only Task Journal has.
func (s *Source) eventEntry(event record) journal.Entry {
	id := event.word("event_id")
	entry := journal.Entry{
		ID:         journal.EntryID(id),
		Origin:     id,
		Type:       journal.Type(event.keyword("type")),
		Text:       eventText(event),
		Session:    session.ID(event.word("author")),
		At:         s.time(id, event, "timestamp"),
		Source:     eventSource(event),
		Suggested:  event.keyword("status") == "suggested",
		Corrects:   journal.EntryID(event.word("corrects")),
		Supersedes: journal.EntryID(event.word("supersedes")),
	}
	if confidence := event.get("confidence").Float(); confidence > 0 && confidence <= 1 {
		entry.Confidence = confidence
	}
	return entry
}

// eventText returns an event's text, with a line added for each thing that Task Journal keeps in fields beside it.
func eventText(event record) string {
	meta := event.object("meta")
	written := event.text("text")
	lines := []string{written}
	for _, alternative := range meta.list("alternatives") {
		lines = append(lines, describeAlternative(newRecord(alternative)))
	}
	if outcome := meta.text("outcome"); !strings.Contains(written, outcome) {
		lines = append(lines, "Outcome: "+outcome)
	}
	if strength := event.keyword("evidence_strength"); strength != "" {
		lines = append(lines, "Strength: "+strength)
	}
	lines = append(lines, artifactLines(event, written)...)
	return strings.Join(lines, "\n")
}

func describeAlternative(r record) string {
	verdict := "Not chosen"
	if r.flag("chosen") {
		verdict = "Chosen"
	}
	line := fmt.Sprintf("%s: %s; %s", verdict, r.text("option"), r.text("rationale"))
	return strings.TrimSuffix(line, "; ")
}

// artifactLines returns a line such as "See commit 1a2b3c4" for each of an event's artifacts that its text does not
// name. Tandem finds artifacts by reading the text, so they have to be in it.
func artifactLines(event record, written string) []string {
	var lines []string
	mention := func(prefix string, groups ...[]string) {
		for _, item := range slices.Compact(slices.Concat(groups...)) {
			if !strings.Contains(written, item) {
				lines = append(lines, "See "+prefix+item)
			}
		}
	}
	artifacts := event.object("meta").object("artifacts")
	refs := event.object("refs")
	urls := artifacts.texts("pr_urls")
	for _, link := range artifacts.list("links") {
		urls = append(urls, newRecord(link).word("url"))
	}
	mention("commit ", artifacts.texts("commit_hashes"), refs.texts("commits"))
	mention("branch ", artifacts.texts("branch_names"))
	mention("", urls, artifacts.texts("linked_issues"), artifacts.texts("files"), refs.texts("files"))
	return lines
}

// eventSource translates where an event came from. It returns "" for a source that has no counterpart here.
func eventSource(event record) journal.Source {
	source := event.keyword("source")
	if event.object("meta").flag("backfill") {
		return journal.FromBackfill
	}
	return map[string]journal.Source{
		"chat": journal.FromMCP, "hook": journal.FromHook, "dream": journal.FromDream,
		"cli": journal.FromCLI, "manual": journal.FromCLI,
	}[source]
}

// taskNamedIn finds the task that a redirect leads to. Task Journal has no field for it, so it is the first other task
// that the text names.
func (s *Source) taskNamedIn(text string, from todo.ID) todo.ID {
	for word := range strings.FieldsSeq(text) {
		if id := todo.ID(strings.Trim(word, ".,;:!?()[]`'\"")); id != from && s.byID[id] != nil {
			return id
		}
	}
	return ""
}
