package importer

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// beadsFields are the fields that have a place here, or that only repeat others.
// The rest are kept together in one entry.
func beadsFields() []string {
	return []string{
		"type", "id", "title", "description", "body", "status", "priority", "issue_type", "original_type", "labels",
		"design", "acceptance_criteria", "notes", "close_reason", "assignee", "created_by", "external_ref", "spec_id",
		"created_at", "updated_at", "started_at", "closed_at", "deleted_at", "due_at", "defer_until",
		"dependencies", "blocked_by", "comments", "dependency_count", "dependent_count", "comment_count",
		"compaction_level", "compacted_at", "original_size", "compacted_at_commit", "content_hash",
	}
}

func (s *Source) readBead(place string, r record) {
	if r.keyword("type") == "memory" && !r.has("id") {
		s.notes = append(s.notes, todo.Note{ID: noteID(r.word("key")), Title: r.word("key"), Content: r.text("value")})
		return
	}
	d := newDraft(r.word("id"))
	name, issue := d.name(), &d.Issue
	issue.Description, issue.Acceptance = r.text("description", "body"), r.text("acceptance_criteria")
	issue.Labels, issue.Creator = r.words("labels"), session.ID(r.word("created_by", "owner"))
	issue.CreatedAt, issue.UpdatedAt = s.time(name, r, "created_at"), s.time(name, r, "updated_at")
	issue.Due, issue.DeferUntil = s.date(name, r, "due_at"), s.date(name, r, "defer_until")
	d.addReference(r.word("external_ref"))
	d.addReference(r.word("spec_id"))
	s.setTitle(d, r.text("title"))
	if priority := r.word("priority"); priority != "" {
		s.setPriority(d, priority)
	} else {
		s.setPriorityFromLabels(d)
	}
	s.setBeadStatus(d, r)
	s.setBeadType(d, r)
	d.assign(r.texts("assignee"))
	if started := s.time(name, r, "started_at"); issue.Claim.Held() && !started.IsZero() {
		issue.Claim.At = started
	}

	d.addField("design", journal.Decision, r.text("design"))
	d.addField("notes", journal.Progress, r.text("notes"))
	d.addField("fields", journal.Audit, r.others(beadsFields()))
	for _, comment := range r.list("comments") {
		s.addComment(d, comment)
	}
	for _, dependency := range slices.Concat(r.list("dependencies"), r.list("blocked_by")) {
		s.addBeadDependency(d, dependency)
	}
	s.reportUnread(name, r, "issue_type", "dependency_count", "dependent_count", "comment_count", "content_hash")
	d.sortEntries()
	s.add(place, d)
}

func (s *Source) setBeadStatus(d *draft, r record) {
	name, issue := d.name(), &d.Issue
	switch status := r.keyword("status"); status {
	case "hooked":
		issue.Status = todo.InProgress
	case "closed", "done", "completed", "resolved":
		issue.Status, issue.ClosedAt, issue.Outcome = todo.Closed, s.time(name, r, "closed_at"), r.text("close_reason")
	case "tombstone":
		issue.Status, issue.DeletedAt = todo.Closed, firstTime(s.time(name, r, "deleted_at"), lastKnown(issue))
		return
	case "pinned":
		d.bead.unlisted, d.bead.neverBlocks = status, true
	case "deferred":
		if issue.DeferUntil == "" {
			issue.Status = todo.Blocked
			d.addLabel(status)
			s.adjust(name, fmt.Sprintf("status %q: blocked, with that label, so that it is not handed out", status))
		}
	default:
		s.setStatus(d, status)
	}
	for _, flag := range []string{"pinned", "ephemeral"} {
		if r.flag(flag) {
			d.bead.unlisted = flag
		}
	}
	if r.word("deleted_at") != "" {
		s.adjust(name, "it has deleted_at but is no tombstone, so it was kept, as beads keeps it")
	}
	if issue.Status != todo.Closed {
		d.addField("close_reason", journal.Progress, r.text("close_reason"))
	}
}

func (s *Source) setBeadType(d *draft, r record) {
	word := r.keyword("original_type", "issue_type", "type")
	if word == "issue" { // the tag that newer exports put on every line
		word = ""
	}
	isMachinery := slices.Contains([]string{"message", "event", "molecule", "gate", "agent", "role", "rig", "merge_request"}, word)
	switch {
	case isMachinery:
		d.addLabel(r.word("original_type", "issue_type", "type"))
	case r.flag("is_template"):
		d.addLabel("template")
	default:
		s.setType(d, word)
		return
	}
	d.bead.machinery = true
}

// lastKnown is a time for something that happened to the issue, nobody knows when.
func lastKnown(issue *todo.Issue) time.Time {
	return firstTime(issue.UpdatedAt, issue.CreatedAt, time.Unix(0, 0).UTC())
}

// assign makes the assignees of work that has begun its implementers. On other
// issues they become labels, since nobody here holds what they have not started.
func (d *draft) assign(assignees []string) {
	for _, assignee := range assignees {
		if d.Issue.Status == todo.Open || d.Issue.Status == todo.Blocked {
			d.addLabel("assignee:" + assignee)
		} else {
			d.Issue.Implementer = session.ID(assignee)
			d.addImplementer(d.Issue.Implementer)
		}
	}
	d.hold()
}

// addComment reads a comment of beads or of GitHub.
func (s *Source) addComment(d *draft, comment gjson.Result) {
	r := newRecord(comment)
	entry := journal.Entry{
		Type: journal.Comment, Text: r.text("text", "body"), Session: session.ID(nameOf(r.get("author", "user"))),
		At: s.time(d.name(), r, "created_at"),
	}
	if comment.Type == gjson.String {
		entry.Text = comment.Str
	}
	if entry.Text == "" {
		s.skip(Comments, "a comment on "+d.name(), "it has no text")
		return
	}
	// beads numbers comments anew in each clone, so its ids cannot tell them apart.
	entry.Origin = d.name() + ":comment:" + digest(fmt.Sprint(entry.At.Unix(), entry.Session, entry.Text))
	d.addEntry(Comments, entry)
}

func (s *Source) addBeadDependency(d *draft, dependency gjson.Result) {
	r := newRecord(dependency)
	on, relation := r.word("depends_on_id", "id"), cmp.Or(r.keyword("type", "dependency_type"), "blocks")
	if r == nil {
		on = dependency.String()
	}
	switch {
	case relation == "blocks" || relation == "conditional_blocks":
		d.Issue.DependsOn = append(d.Issue.DependsOn, todo.ID(on))
	case relation == "waits_for":
		d.Issue.DependsOn = append(d.Issue.DependsOn, todo.ID(on))
		// The metadata is an object, or a string that holds one.
		gate := gjson.Get(r.text("metadata"), "gate").Str
		d.bead.fanOuts = append(d.bead.fanOuts, fanOut{spawner: todo.ID(on), anyChild: gate == "any-children"})
	case on == "":
		s.skip(Relations, "a link of "+d.name(), "it names no issue")
	case relation == "parent_child" && d.Issue.Parent == "":
		d.Issue.Parent = todo.ID(on)
	default:
		if relation == "parent_child" {
			s.adjust(d.name(), "an issue has one parent here: the others became references")
		}
		d.addReference(r.word("type", "dependency_type") + " " + on)
		d.absorbed = append(d.absorbed, Relations)
	}
}
