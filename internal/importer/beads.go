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

// beadsFields lists the fields that readBead has a use for, or that only repeat others. All other fields are kept
// together in one entry.
func beadsFields() []string {
	return []string{
		"type", "id", "title", "description", "body", "status", "priority", "issue_type", "original_type", "labels",
		"design", "acceptance_criteria", "notes", "close_reason", "assignee", "created_by", "external_ref", "spec_id",
		"created_at", "updated_at", "started_at", "closed_at", "deleted_at", "due_at", "defer_until",
		"dependencies", "blocked_by", "comments", "dependency_count", "dependent_count", "comment_count",
		"compaction_level", "compacted_at", "original_size", "compacted_at_commit", "content_hash",
	}
}

// readBead reads one line of beads' export: an issue, or a memory, which becomes a note.
func (s *Source) readBead(place string, r record) {
	if r.keyword("type") == "memory" && !r.has("id") {
		s.notes = append(s.notes, todo.Note{ID: noteID(r.word("key")), Title: r.word("key"), Content: r.text("value")})
		return
	}
	d := newDraft(r.word("id"))
	name, issue := d.name(), &d.Issue
	issue.Description = r.text("description", "body")
	issue.Acceptance = r.text("acceptance_criteria")
	issue.Labels = r.words("labels")
	issue.Creator = session.ID(r.word("created_by", "owner"))
	issue.CreatedAt = s.time(name, r, "created_at")
	issue.UpdatedAt = s.time(name, r, "updated_at")
	issue.Due = s.date(name, r, "due_at")
	issue.DeferUntil = s.date(name, r, "defer_until")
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
	started := s.time(name, r, "started_at")
	if issue.Claim.Held() && !started.IsZero() {
		issue.Claim.At = started
	}

	d.addField("design", journal.Decision, r.text("design"))
	d.addField("notes", journal.Progress, r.text("notes"))
	d.addField("fields", journal.Audit, r.describeOthers(beadsFields()))
	for _, comment := range r.list("comments") {
		s.addComment(d, comment)
	}
	for _, dependency := range slices.Concat(r.list("dependencies"), r.list("blocked_by")) {
		s.addBeadDependency(d, dependency)
	}
	s.reportUnread(name, r, "issue_type", "dependency_count", "dependent_count", "comment_count", "content_hash")
	d.sortEntries()
	s.addWhole(place, d)
}

func (s *Source) setBeadStatus(d *draft, r record) {
	name, issue := d.name(), &d.Issue
	status := r.keyword("status")
	switch status {
	case "hooked":
		issue.Status = todo.InProgress
	case "closed", "done", "completed", "resolved":
		issue.Status = todo.Closed
		issue.ClosedAt = s.time(name, r, "closed_at")
		issue.Outcome = r.text("close_reason")
	case "tombstone":
		issue.Status = todo.Closed
		issue.DeletedAt = firstKnown(s.time(name, r, "deleted_at"), latestKnownTime(issue))
		return
	case "pinned":
		d.bead.unlisted = status
		d.bead.neverBlocks = true
	case "deferred":
		// With a date, the issue is open and deferred until then. Without one, only blocking keeps it back.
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

// setBeadType sets the type or, for one of beads' own records, which have no type here, a label.
func (s *Source) setBeadType(d *draft, r record) {
	word := r.keyword("original_type", "issue_type", "type")
	if word == "issue" { // the tag that newer exports put on every line
		word = ""
	}
	machineryTypes := []string{"message", "event", "molecule", "gate", "agent", "role", "rig", "merge_request"}
	switch {
	case slices.Contains(machineryTypes, word):
		d.addLabel(r.word("original_type", "issue_type", "type"))
	case r.flag("is_template"):
		d.addLabel("template")
	default:
		s.setType(d, word)
		return
	}
	d.bead.machinery = true
}

// latestKnownTime stands in for a time that the source does not give, such as when an issue was deleted.
func latestKnownTime(issue *todo.Issue) time.Time {
	return firstKnown(issue.UpdatedAt, issue.CreatedAt, time.Unix(0, 0).UTC())
}

// addBeadDependency reads one link. Beads calls every link a dependency, but only some of them block, and those that
// have no counterpart here become references.
func (s *Source) addBeadDependency(d *draft, dependency gjson.Result) {
	r := newRecord(dependency)
	on := r.word("depends_on_id", "id")
	relation := cmp.Or(r.keyword("type", "dependency_type"), "blocks")
	if r == nil { // a bare id
		on = own(dependency.String())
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
		d.merged = append(d.merged, Relations)
	}
}
