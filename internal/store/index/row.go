package index

import (
	"encoding/json"
	"reflect"

	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/review"
	"github.com/tandem/tandem/todo"
)

// The index keeps issues and entries as compact rows, since a query decodes thousands of them and JSON would take ten
// times as long. A field that the lists below do not have is kept as JSON at the start of the row, so only a field that
// is often set need be listed. Rows never reach the log: to change a list, change version too.

// EncodeRow returns an issue's row.
func EncodeRow(issue *todo.Issue) string {
	r := rowCodec{out: make([]byte, 0, 256+len(issue.Description))}
	unlisted := *issue
	r.issue(&unlisted)
	return encodeUnlisted(&unlisted) + string(r.out)
}

// DecodeRow overwrites every field of issue.
func DecodeRow(row string, issue *todo.Issue) {
	r := rowCodec{decoding: true, in: row}
	decodeUnlisted(&r, issue)
	r.issue(issue)
}

// RowID returns the id in an issue's row.
func RowID(row string) todo.ID {
	r := rowCodec{decoding: true, in: row}
	r.nextString() // the unlisted fields
	return todo.ID(r.nextString())
}

// EncodeEntry returns an entry's row. It leaves out the entry's id and its issue's, which are in the row's key.
func EncodeEntry(entry *journal.Entry) string {
	r := rowCodec{out: make([]byte, 0, 96+len(entry.Text))}
	unlisted := *entry
	unlisted.ID, unlisted.Issue = "", ""
	r.entry(&unlisted)
	return encodeUnlisted(&unlisted) + string(r.out)
}

// DecodeEntry overwrites every field of entry.
func DecodeEntry(row string, entry *journal.Entry) {
	r := rowCodec{decoding: true, in: row}
	decodeUnlisted(&r, entry)
	r.entry(entry)
}

// issue lists the fields of a row. Each call takes fields of one type.
func (r *rowCodec) issue(i *todo.Issue) {
	stringFields(r, &i.ID, &i.Parent, &i.RedirectTo)
	stringFields(r, &i.Status)
	stringFields(r, &i.Type)
	stringFields(r, &i.Priority)
	stringFields(r, &i.Landing)
	stringFields(r, &i.Title, &i.Description, &i.Acceptance, &i.Goal, &i.Sprint, &i.Outcome, &i.CreatedBranch)
	stringFields(r, &i.OutcomeTag)
	stringFields(r, &i.DeferUntil, &i.Due)
	stringFields(r, &i.Implementer, &i.Creator, &i.Reviewer, &i.RequestedBy, &i.ClosedBy, &i.Claim.Session)
	stringFields(r, &i.Workspace, &i.Claim.Worktree, &i.Submission.Worktree)
	stringFields(r, &i.Claim.Phase)
	stringFields(r, &i.Claim.Commit, &i.Submission.Commit, &i.Submission.Since, &i.Submission.Branch)
	stringLists(r, &i.Labels, &i.Touches, &i.External, &i.Aliases)
	numberFields(r, &i.Points, &i.DeferCount, &i.Entries)
	stringLists(r, &i.DependsOn)
	r.flags(&i.Minor, &i.AutoOpened, &i.Rework)
	r.times(&i.CreatedAt, &i.UpdatedAt, &i.ReviewedAt, &i.ClosedAt, &i.DeletedAt, &i.LastEntryAt)
	r.times(&i.Claim.At, &i.Submission.At)
	listField(r, &i.Implementers, r.party)
}

// party must list every field, since an issue's JSON has no implementers.
func (r *rowCodec) party(p *review.Party) {
	stringFields(r, &p.Session, &p.Line)
	stringFields(r, &p.Forced, &p.Actor.Conversation, &p.Actor.Origin)
	stringFields(r, &p.Actor.Kind)
	stringFields(r, &p.Actor.Process)
	stringFields(r, &p.Worktree)
}

func (r *rowCodec) entry(e *journal.Entry) {
	stringFields(r, &e.Type)
	stringFields(r, &e.Text, &e.Origin, &e.Verdict.Commit, &e.Git.Branch, &e.Git.Commit)
	stringFields(r, &e.Session, &e.Verdict.RequestedBy)
	stringFields(r, &e.Agent)
	stringFields(r, &e.Source)
	stringFields(r, &e.WorkSession)
	stringFields(r, &e.Verdict.Decision)
	stringFields(r, &e.Verdict.Independence)
	stringLists(r, &e.Handoff.Done, &e.Handoff.Remaining, &e.Handoff.Decisions, &e.Handoff.Uncertain, &e.Git.Dirty)
	r.flags(&e.Suggested, &e.Dismissed)
	r.float(&e.Confidence)
	r.times(&e.At)
}

// encodeUnlisted returns the start of a row: whatever the list of fields has left in a value, which is usually nothing.
func encodeUnlisted[V any](unlisted *V) string {
	if reflect.ValueOf(unlisted).Elem().IsZero() {
		return "\x00"
	}
	// Marshal is given a copy, or every value would have to be on the heap for the sake of this rare one.
	data, _ := json.Marshal(new(*unlisted)) // it cannot fail where the log could take the whole value
	var r rowCodec
	stringFields(&r, new(string(data)))
	return string(r.out)
}

func decodeUnlisted[V any](r *rowCodec, value *V) {
	*value = *new(V)
	if unlisted := r.nextString(); unlisted != "" {
		decoded := new(V)                             // a copy, as in encodeUnlisted
		_ = json.Unmarshal([]byte(unlisted), decoded) // it is what Marshal gave
		*value = *decoded
	}
}
