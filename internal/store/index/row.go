package index

import (
	"encoding/binary"
	"time"

	"github.com/tandem/tandem/review"
	"github.com/tandem/tandem/todo"
)

// The index keeps issues as compact rows, since a list decodes thousands of them
// and JSON would take ten times as long. Rows never reach the log: to change
// their layout, change version too.

// rowCodec is handed a pointer to each field of an issue in turn, and either encodes the field or decodes into it. So
// one list of fields serves both ways. Decoded strings share the row's memory.
type rowCodec struct {
	decoding bool
	in       string
	at       int // how much of in has been decoded
	out      []byte
}

// EncodeRow returns an issue's row.
func EncodeRow(issue *todo.Issue) string {
	r := rowCodec{out: make([]byte, 0, 256+len(issue.Description))}
	r.issue(issue)
	return string(r.out)
}

// DecodeRow overwrites every field of issue. It trusts the row, which has passed a checksum.
func DecodeRow(encoded string, issue *todo.Issue) {
	r := rowCodec{decoding: true, in: encoded}
	r.issue(issue)
}

// DecodeRowIDs decodes only the first two fields of a row.
func DecodeRowIDs(encoded string) (id, parent todo.ID) {
	r := rowCodec{decoding: true, in: encoded}
	stringFields(&r, &id, &parent)
	return id, parent
}

// issue lists the fields of a row. Each call takes fields of one type.
func (r *rowCodec) issue(i *todo.Issue) {
	stringFields(r, &i.ID, &i.Parent, &i.RedirectTo)
	stringFields(r, &i.Title, &i.Description, &i.Acceptance, &i.Goal, &i.Sprint, &i.Outcome, &i.CreatedBranch)
	stringFields(r, &i.Status)
	stringFields(r, &i.Type)
	stringFields(r, &i.Priority)
	stringFields(r, &i.OutcomeTag)
	stringFields(r, &i.Landing)
	stringFields(r, &i.DeferUntil, &i.Due)
	stringFields(r, &i.Implementer, &i.Creator, &i.Reviewer, &i.RequestedBy, &i.ClosedBy, &i.Claim.Session)
	stringFields(r, &i.Workspace, &i.Claim.Worktree, &i.Submission.Worktree)
	stringFields(r, &i.Claim.Phase)
	stringFields(r, &i.Claim.Commit, &i.Submission.Commit, &i.Submission.Since, &i.Submission.Branch)
	stringLists(r, &i.Labels, &i.Touches, &i.External, &i.Aliases)
	stringLists(r, &i.DependsOn)
	r.ints(&i.Points, &i.DeferCount, &i.Entries)
	r.flags(&i.Minor, &i.AutoOpened, &i.Rework)
	r.times(&i.CreatedAt, &i.UpdatedAt, &i.ReviewedAt, &i.ClosedAt, &i.DeletedAt, &i.LastEntryAt)
	r.times(&i.Claim.At, &i.Submission.At)
	for n := range listLength(r, &i.Implementers) {
		r.party(&i.Implementers[n])
	}
}

func (r *rowCodec) party(p *review.Party) {
	stringFields(r, &p.Session, &p.Line)
	stringFields(r, &p.Forced, &p.Actor.Conversation, &p.Actor.Origin)
	stringFields(r, &p.Actor.Kind)
	stringFields(r, &p.Actor.Process)
	stringFields(r, &p.Worktree)
}

// number encodes n, or decodes a number in its place, and returns it.
func (r *rowCodec) number(n uint64) uint64 {
	if !r.decoding {
		r.out = binary.AppendUvarint(r.out, n)
		return n
	}
	n = 0
	for shift := 0; ; shift += 7 {
		b := r.in[r.at]
		r.at++
		n |= uint64(b&0x7f) << shift
		if b < 0x80 {
			return n
		}
	}
}

func stringFields[S ~string](r *rowCodec, fields ...*S) {
	for _, s := range fields {
		length := int(r.number(uint64(len(*s))))
		if r.decoding {
			*s = S(r.in[r.at : r.at+length])
			r.at += length
		} else {
			r.out = append(r.out, *s...)
		}
	}
}

func stringLists[S ~string](r *rowCodec, lists ...*[]S) {
	for _, list := range lists {
		for n := range listLength(r, list) {
			stringFields(r, &(*list)[n])
		}
	}
}

// listLength encodes or decodes a list's length. When decoding, it makes a new list with room for the items.
func listLength[T any](r *rowCodec, list *[]T) int {
	n := int(r.number(uint64(len(*list))))
	if r.decoding {
		*list = nil
		if n > 0 {
			*list = make([]T, n)
		}
	}
	return n
}

func (r *rowCodec) ints(fields ...*int) {
	for _, n := range fields {
		*n = int(r.number(uint64(*n)))
	}
}

func (r *rowCodec) flags(fields ...*bool) {
	for _, flag := range fields {
		var bit uint64
		if *flag {
			bit = 1
		}
		*flag = r.number(bit) == 1
	}
}

func (r *rowCodec) times(fields ...*time.Time) {
	for _, t := range fields {
		// Nanoseconds count from 1, which leaves 0 for no time at all.
		nanos := uint64(t.Nanosecond()) + 1
		if t.IsZero() {
			nanos = 0
		}
		nanos = r.number(nanos)
		if nanos == 0 {
			*t = time.Time{}
			continue
		}
		seconds := r.number(uint64(t.Unix()))
		*t = time.Unix(int64(seconds), int64(nanos-1)).UTC()
	}
}
