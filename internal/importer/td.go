package importer

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// The fields of marcus/td's export have the names of its database's columns, so
// the functions here read both.

// readTDItem reads one item of td's export, or one bare issue as td lists them.
func (s *Source) readTDItem(place string, item record) {
	issue := item.object("issue")
	isWrapped := issue != nil
	if !isWrapped {
		issue = item
	}
	d := s.tdIssue(issue)
	logs, handoffs := item.list("logs"), item.list("handoffs", "handoff")
	d.Entries = make([]journal.Entry, 0, len(logs)+len(handoffs))
	for _, log := range logs {
		s.addTDExportedLog(d, newRecord(log))
	}
	for _, handoff := range handoffs {
		s.addTDHandoff(d, newRecord(handoff))
	}
	for _, dependency := range item.list("dependencies") {
		on := own(dependency.String()) // older exports list bare ids
		if dependency.IsObject() {
			on = newRecord(dependency).word("depends_on_id")
		}
		d.Issue.DependsOn = append(d.Issue.DependsOn, tdID(on))
	}
	for _, file := range item.list("files") {
		s.addTDFile(d, newRecord(file))
	}
	s.reportUnread(d.name(), item)
	if isWrapped {
		s.reportUnread(d.name(), issue)
	}
	d.sortEntries()
	d.recoverFromLogs()
	s.addWhole(place, d)
}

// tdID spells an id of td's in full. Anything else stays as it is.
func tdID(written string) todo.ID {
	if id, ok := todo.ParseID(written); ok {
		return id
	}
	return todo.ID(strings.TrimSpace(written))
}

// tdIssue reads the fields of an issue.
func (s *Source) tdIssue(r record) *draft {
	d := newDraft(string(tdID(r.word("id"))))
	name, issue := d.name(), &d.Issue
	issue.Description = r.text("description")
	issue.Acceptance = r.text("acceptance")
	issue.Labels = r.words("labels")
	issue.Sprint = r.word("sprint")
	issue.Minor = r.flag("minor")
	issue.Parent = tdID(r.word("parent_id"))
	issue.CreatedBranch = r.word("created_branch")
	issue.Points = s.number(name, r, "points")
	issue.DeferCount = s.number(name, r, "defer_count")
	issue.DeferUntil = s.date(name, r, "defer_until")
	issue.Due = s.date(name, r, "due_date")

	issue.Creator = session.ID(r.word("creator_session"))
	issue.Implementer = session.ID(r.word("implementer_session"))
	issue.RequestedBy = session.ID(r.word("review_requested_by_session"))
	issue.Reviewer = session.ID(r.word("reviewer_session"))
	issue.ClosedBy = session.ID(r.word("closed_by_session"))

	issue.CreatedAt = s.time(name, r, "created_at")
	issue.UpdatedAt = s.time(name, r, "updated_at")
	issue.ReviewedAt = s.time(name, r, "reviewed_at")
	issue.ClosedAt = s.time(name, r, "closed_at")
	issue.DeletedAt = s.time(name, r, "deleted_at")

	s.setTitle(d, r.text("title"))
	s.setStatus(d, r.word("status"))
	s.setType(d, r.word("type"))
	s.setPriority(d, r.word("priority"))
	d.claimForImplementer()
	d.addImplementer(issue.RequestedBy)
	return d
}

// tdEntry reads what logs, handoffs, comments and reviews have in common.
func (s *Source) tdEntry(name string, as journal.Type, r record) journal.Entry {
	return journal.Entry{
		Type:    as,
		Origin:  r.word("id"),
		Text:    r.text("message", "text", "summary"),
		Session: session.ID(r.word("session_id", "reviewer_session")),
		At:      s.time(name, r, "timestamp", "created_at"),
	}
}

func (s *Source) tdLog(name string, r record) journal.Entry {
	entry := s.tdEntry(name, journal.Progress, r)
	entry.WorkSession = todo.WorkSessionID(r.word("work_session_id"))
	word := cmp.Or(r.keyword("type"), string(journal.Progress))
	switch {
	case journal.Type(word).Stated():
		entry.Type = journal.Type(word)
	case word == "security":
		entry.Type = journal.Audit
	default:
		entry.Text = "[" + word + "] " + entry.Text
		s.adjust(name, "a log of an unknown type became progress, with the type in its text")
	}
	return entry
}

// addTDExportedLog counts a work session's log once, though the export repeats
// it under each of the work session's issues.
func (s *Source) addTDExportedLog(d *draft, r record) {
	if r == nil {
		s.skip(Logs, "a log of "+d.name(), notAnObject)
		return
	}
	entry := s.tdLog(d.name(), r)
	kind := Logs
	if entry.WorkSession != "" && entry.Origin != "" {
		if s.sharedLogs[entry.Origin] {
			kind = uncounted
		}
		s.sharedLogs[entry.Origin] = true
	}
	d.addEntry(kind, entry)
}

func (s *Source) addTDHandoff(d *draft, r record) {
	if r == nil {
		s.skip(Handoffs, "a handoff of "+d.name(), notAnObject)
		return
	}
	section := func(key string) []string {
		// The database has each list as JSON inside a string.
		value := r.get(key)
		if value.Type == gjson.String && isJSON(value.Str) {
			return record{{key: key, value: gjson.Parse(value.Str)}}.texts(key)
		}
		return r.texts(key)
	}
	entry := s.tdEntry(d.name(), journal.HandedOff, r)
	entry.Handoff = journal.Handoff{
		Done:      section("done"),
		Remaining: section("remaining"),
		Decisions: section("decisions"),
		Uncertain: section("uncertain"),
	}
	d.addEntry(Handoffs, entry)
	d.addImplementer(entry.Session)
}

func (s *Source) addTDFile(d *draft, r record) {
	role, err := todo.ParseRole(cmp.Or(r.word("role"), string(todo.RoleImplementation)))
	if err != nil {
		role = todo.RoleReference
		s.adjust(d.name(), "a linked file of an unknown role became a reference")
	}
	d.Files = append(d.Files, todo.Link{
		Path: strings.ReplaceAll(r.word("file_path"), `\`, "/"), Role: role,
		SHA: r.word("linked_sha"), At: s.time(d.name(), r, "linked_at"),
	})
}
