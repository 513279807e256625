package store

import (
	"encoding/binary"
	"time"

	"github.com/tandem/tandem/review"
	"github.com/tandem/tandem/todo"
)

// The index keeps issues as compact rows, since a list decodes thousands of them
// and JSON would take ten times as long. Rows never reach the log: to change
// their layout, change indexVersion too.

// row moves an issue's fields to or from their encoding, so that one list of
// fields serves both ways. Decoded strings share the encoding's memory.
type row struct {
	decoding bool
	in       string
	at       int // how much of in has been decoded
	out      []byte
}

func encodeRow(issue *todo.Issue) string {
	r := row{out: make([]byte, 0, 256+len(issue.Description))}
	r.issue(issue)
	return string(r.out)
}

// decodeRow trusts its input, which has passed a checksum.
func decodeRow(encoded string, issue *todo.Issue) {
	r := row{decoding: true, in: encoded}
	r.issue(issue)
}

func (r *row) issue(i *todo.Issue) {
	word(r, &i.ID, &i.Parent, &i.RedirectTo)
	word(r, &i.Title, &i.Description, &i.Acceptance, &i.Goal, &i.Sprint, &i.Outcome, &i.CreatedBranch)
	word(r, &i.Status)
	word(r, &i.Type)
	word(r, &i.Priority)
	word(r, &i.OutcomeTag)
	word(r, &i.Landing)
	word(r, &i.DeferUntil, &i.Due)
	word(r, &i.Implementer, &i.Creator, &i.Reviewer, &i.RequestedBy, &i.ClosedBy, &i.Claim.Session)
	word(r, &i.Workspace, &i.Claim.Worktree, &i.Submission.Worktree)
	word(r, &i.Claim.Phase)
	word(r, &i.Claim.Commit, &i.Submission.Commit, &i.Submission.Since, &i.Submission.Branch)
	words(r, &i.Labels, &i.Touches, &i.External, &i.Aliases)
	words(r, &i.DependsOn)
	r.ints(&i.Points, &i.DeferCount, &i.Entries)
	r.flags(&i.Minor, &i.AutoOpened, &i.Rework)
	r.times(&i.CreatedAt, &i.UpdatedAt, &i.ReviewedAt, &i.ClosedAt, &i.DeletedAt, &i.LastEntryAt, &i.Claim.At, &i.Submission.At)
	for n := range length(r, &i.Implementers) {
		r.party(&i.Implementers[n])
	}
}

func (r *row) party(p *review.Party) {
	word(r, &p.Session, &p.Line)
	word(r, &p.Forced, &p.Actor.Conversation, &p.Actor.Origin)
	word(r, &p.Actor.Kind)
	word(r, &p.Actor.Process)
	word(r, &p.Worktree)
}

// number encodes n, or decodes a number in its place, and returns it.
func (r *row) number(n uint64) uint64 {
	if !r.decoding {
		r.out = binary.AppendUvarint(r.out, n)
		return n
	}
	n = 0
	for shift := 0; ; shift += 7 {
		b := r.in[r.at]
		r.at++
		if n |= uint64(b&0x7f) << shift; b < 0x80 {
			return n
		}
	}
}

func word[S ~string](r *row, fields ...*S) {
	for _, s := range fields {
		if n := r.number(uint64(len(*s))); r.decoding {
			*s, r.at = S(r.in[r.at:][:n]), r.at+int(n)
		} else {
			r.out = append(r.out, *s...)
		}
	}
}

func words[S ~string](r *row, lists ...*[]S) {
	for _, list := range lists {
		for n := range length(r, list) {
			word(r, &(*list)[n])
		}
	}
}

// length moves a list's length and, when decoding, makes room for its items.
func length[T any](r *row, list *[]T) int {
	n := int(r.number(uint64(len(*list))))
	if r.decoding {
		if *list = nil; n > 0 {
			*list = make([]T, n)
		}
	}
	return n
}

func (r *row) ints(fields ...*int) {
	for _, n := range fields {
		*n = int(r.number(uint64(*n)))
	}
}

func (r *row) flags(fields ...*bool) {
	for _, flag := range fields {
		var bit uint64
		if *flag {
			bit = 1
		}
		*flag = r.number(bit) == 1
	}
}

func (r *row) times(fields ...*time.Time) {
	for _, t := range fields {
		// Nanoseconds count from 1, which leaves 0 for no time at all.
		nanos := uint64(t.Nanosecond()) + 1
		if t.IsZero() {
			nanos = 0
		}
		if nanos = r.number(nanos); nanos == 0 {
			*t = time.Time{}
		} else {
			*t = time.Unix(int64(r.number(uint64(t.Unix()))), int64(nanos-1)).UTC()
		}
	}
}
