package index

import (
	"encoding/binary"
	"time"

	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// An outline is the few fields of an issue that decide whether it is ready, where it comes in a list, and whether it
// is idle. An everyday command decodes one for every open issue, so they are decoded by straight code, which is three
// times as fast as a rowCodec's lists. The row starts with a byte of flags and two times of a fixed width, and leaves
// out the id, which is its key.

// The flags of an outline.
const (
	// outlineLinks marks an issue that is an epic, or waits for another.
	outlineLinks = 1 << iota
	// outlineIsUnusual marks a row that ends in the fields of [unusual]. Any other leaves them out.
	outlineIsUnusual
)

const fixedTimeSize = 8 + 4

// EncodeOutline returns the row of an issue's outline.
func EncodeOutline(issue *todo.Issue) string {
	r := rowCodec{out: make([]byte, 1, 64)}
	for _, at := range []time.Time{issue.CreatedAt, issue.ActiveAt()} {
		r.out = binary.LittleEndian.AppendUint64(r.out, uint64(at.Unix()))
		r.out = binary.LittleEndian.AppendUint32(r.out, uint32(at.Nanosecond()))
	}
	r.putString(string(issue.Priority))
	r.putString(string(issue.Type))
	r.putString(string(issue.Parent))
	if issue.Type == todo.Epic || len(issue.DependsOn) > 0 {
		r.out[0] |= outlineLinks
		stringLists(&r, new(issue.DependsOn))
	}
	rare := unusual{issue.Status, issue.RedirectTo, issue.Landing, issue.DeferUntil, issue.Workspace, issue.AutoOpened}
	if rare != (unusual{status: todo.Open}) {
		r.out[0] |= outlineIsUnusual
		r.unusual(&rare)
	}
	return string(r.out)
}

// DecodeOutline overwrites the fields of issue that an outline has. UpdatedAt becomes the issue's ActiveAt.
func DecodeOutline(id, row string, issue *todo.Issue) {
	issue.ID = todo.ID(id)
	issue.CreatedAt = fixedTime(row[1:])
	issue.UpdatedAt = fixedTime(row[1+fixedTimeSize:])
	r := rowCodec{decoding: true, in: row, at: 1 + 2*fixedTimeSize}
	issue.Priority = todo.Priority(r.nextString())
	issue.Type = todo.Type(r.nextString())
	issue.Parent = todo.ID(r.nextString())
	issue.DependsOn = nil
	if OutlineLinks(row) {
		stringLists(&r, &issue.DependsOn)
	}
	rare := unusual{status: todo.Open}
	if row[0]&outlineIsUnusual != 0 {
		r.unusual(&rare)
	}
	issue.Status, issue.RedirectTo, issue.Landing = rare.status, rare.redirectTo, rare.landing
	issue.DeferUntil, issue.Workspace, issue.AutoOpened = rare.deferUntil, rare.workspace, rare.autoOpened
}

// OutlineLinks reports whether an outline's issue is an epic, or waits for another.
func OutlineLinks(row string) bool { return row[0]&outlineLinks != 0 }

// unusual is the fields of an outline that are the same in every issue which only waits its turn.
type unusual struct {
	status     todo.Status
	redirectTo todo.ID
	landing    todo.Landing
	deferUntil todo.Date
	workspace  session.Worktree
	autoOpened bool
}

func (r *rowCodec) unusual(u *unusual) {
	stringFields(r, &u.status)
	stringFields(r, &u.redirectTo)
	stringFields(r, &u.landing)
	stringFields(r, &u.deferUntil)
	stringFields(r, &u.workspace)
	r.flags(&u.autoOpened)
}

func fixedTime(encoded string) time.Time {
	data := []byte(encoded[:fixedTimeSize])
	return time.Unix(int64(binary.LittleEndian.Uint64(data)), int64(binary.LittleEndian.Uint32(data[8:]))).UTC()
}
