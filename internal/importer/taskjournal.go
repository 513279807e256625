package importer

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// readTaskJournal replays an event log. Tasks are opened first, because lines
// that were filled in afterwards may come before the line that opens theirs.
func (s *Source) readTaskJournal(doc document) {
	for place, event := range doc.records() {
		if id := event.word("task_id"); id != "" && event.keyword("type") == "open" && s.byID[todo.ID(id)] == nil {
			s.add(place, s.openTask(event))
		}
	}
	seen := map[string]bool{}
	for place, event := range doc.records() {
		id := event.word("event_id")
		switch d := s.byID[todo.ID(event.word("task_id"))]; {
		case event == nil:
			s.skip(Events, place, notAnObject)
		case d == nil:
			s.skip(Events, fmt.Sprintf("%s (%s)", id, event.word("task_id")), "its task is never opened in the log")
		case seen[id]:
			s.skip(Events, id, "the event is in the file twice")
		default:
			seen[id] = id != ""
			s.replayEvent(d, event)
		}
	}
	for _, d := range s.drafts {
		d.sortEntries()
	}
}

func (s *Source) openTask(event record) *draft {
	d, meta := newDraft(event.word("task_id")), event.object("meta")
	issue := &d.Issue
	issue.Parent, issue.AutoOpened = todo.ID(meta.word("parent_id")), meta.flag("auto_opened")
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

func (s *Source) replayEvent(d *draft, event record) {
	issue, meta, id := &d.Issue, event.object("meta"), event.word("event_id")
	entry := journal.Entry{
		ID: journal.EntryID(id), Origin: id, Type: journal.Type(event.keyword("type")), Text: eventText(event),
		Session: session.ID(event.word("author")), At: s.time(id, event, "timestamp"), Source: eventSource(event),
		Suggested: event.keyword("status") == "suggested",
		Corrects:  journal.EntryID(event.word("corrects")), Supersedes: journal.EntryID(event.word("supersedes")),
	}
	if confidence := event.get("confidence").Float(); confidence > 0 && confidence <= 1 {
		entry.Confidence = confidence
	}
	switch {
	case entry.Type == journal.Opened:
	case entry.Type == journal.Closed:
		issue.Status, issue.ClosedAt, issue.ClosedBy = todo.Closed, entry.At, entry.Session
		issue.Outcome = meta.text("outcome")
		issue.OutcomeTag, _ = todo.ParseOutcomeTag(meta.word("outcome_tag")) // any other word means done
	case entry.Type == journal.Reopened:
		issue.Status, issue.ClosedAt, issue.ClosedBy, issue.Outcome, issue.OutcomeTag = todo.Open, time.Time{}, "", "", ""
	case entry.Type == "rename":
		entry.Type, entry.Text = journal.Audit, "renamed from: "+issue.Title
		s.setTitle(d, cmp.Or(meta.text("title"), event.text("text")))
	case entry.Type == journal.Decision && strings.HasPrefix(entry.Text, "Conversation compacted at"):
		entry.Type = journal.Boundary
	case entry.Type == journal.Redirect:
		entry.To = s.taskNamedIn(entry.Text, issue.ID)
	case !entry.Type.Stated():
		entry.Type, entry.Text = journal.Progress, "["+string(entry.Type)+"] "+entry.Text
		s.adjust(id, "an event of an unknown type became progress, with the type in its text")
	}
	if entry.At.After(issue.UpdatedAt) {
		issue.UpdatedAt = entry.At
	}
	d.addEntry(Events, entry)
	s.reportUnread(id, event, "schema_version")
}

// eventText adds to an event's text what Task Journal keeps beside it. Artifacts
// are found in text here, so that is where they go.
func eventText(event record) string {
	meta, written := event.object("meta"), event.text("text")
	lines := []string{written}
	for _, alternative := range meta.list("alternatives") {
		r, verdict := newRecord(alternative), "Not chosen"
		if r.flag("chosen") {
			verdict = "Chosen"
		}
		lines = append(lines, strings.TrimSuffix(fmt.Sprintf("%s: %s; %s", verdict, r.text("option"), r.text("rationale")), "; "))
	}
	if outcome := meta.text("outcome"); !strings.Contains(written, outcome) {
		lines = append(lines, "Outcome: "+outcome)
	}
	if strength := event.keyword("evidence_strength"); strength != "" {
		lines = append(lines, "Strength: "+strength)
	}
	artifacts, refs := meta.object("artifacts"), event.object("refs")
	var urls []string
	for _, link := range artifacts.list("links") {
		urls = append(urls, newRecord(link).word("url"))
	}
	for _, group := range []struct {
		prefix string
		items  []string
	}{
		{"commit ", slices.Concat(artifacts.texts("commit_hashes"), refs.texts("commits"))},
		{"branch ", artifacts.texts("branch_names")},
		{"", slices.Concat(artifacts.texts("pr_urls"), urls, artifacts.texts("linked_issues"), artifacts.texts("files"), refs.texts("files"))},
	} {
		for _, item := range slices.Compact(group.items) {
			if !strings.Contains(written, item) {
				lines = append(lines, "See "+group.prefix+item)
			}
		}
	}
	return strings.Join(lines, "\n")
}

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

// taskNamedIn finds where a redirect points, which Task Journal has no field for.
func (s *Source) taskNamedIn(text string, from todo.ID) todo.ID {
	for word := range strings.FieldsSeq(text) {
		if id := todo.ID(strings.Trim(word, ".,;:!?()[]`'\"")); id != from && s.byID[id] != nil {
			return id
		}
	}
	return ""
}

const noTaskJournalState = "no goals or external references: they are only in Task Journal's database, " +
	"state/NAME.sqlite beside events/NAME.jsonl, which was not found"

// sibling goes between events/NAME.jsonl and state/NAME.sqlite.
func sibling(path, directory, extension string) string {
	name := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	return filepath.Join(filepath.Dir(path), "..", directory, name+extension)
}

// readTaskJournalState adds what Task Journal writes to its database alone.
func (s *Source) readTaskJournalState(ctx context.Context, logPath string) error {
	paths := []string{sibling(logPath, "state", ".sqlite"), strings.TrimSuffix(logPath, filepath.Ext(logPath)) + ".sqlite"}
	found := slices.IndexFunc(paths, exists)
	if found < 0 {
		s.adjust("every task", noTaskJournalState)
		return nil
	}
	return withDatabase(ctx, paths[found], func(db *database) {
		db.each(ctx, "tasks", func(task record) {
			if d := s.byID[todo.ID(task.word("task_id"))]; d != nil {
				addTaskState(d, task)
			}
		})
	})
}

func addTaskState(d *draft, task record) {
	issue := &d.Issue
	issue.Goal = task.text("goal")
	if issue.Status == todo.Closed {
		issue.Outcome = cmp.Or(task.text("outcome"), issue.Outcome)
		if tag, err := todo.ParseOutcomeTag(task.word("outcome_tag")); err == nil {
			issue.OutcomeTag = tag
		}
	}
	for _, reference := range task.words("external") {
		d.addReference(reference)
	}
}
