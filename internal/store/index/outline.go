package index

import (
	"encoding/binary"
	"time"

	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// An outline is the few fields of an issue that decide whether it is ready, where it comes in a list, and whether it
// is idle. An everyday command decodes one for every open issue, so they are decoded by straight code, which is three
// times as fast as a rowCodec's lists, and their times have a fixed width.

// EncodeOutline returns the row of an issue's outline.
func EncodeOutline(issue *todo.Issue) string {
	r := rowCodec{out: make([]byte, 0, 96)}
	r.putString(string(issue.ID))
	r.putString(string(issue.Parent))
	r.putString(string(issue.Type))
	r.put(uint64(len(issue.DependsOn)))
	for _, id := range issue.DependsOn {
		r.putString(string(id))
	}
	for _, field := range []string{
		string(issue.Status), string(issue.Priority), string(issue.RedirectTo), string(issue.Landing),
		string(issue.DeferUntil), string(issue.Workspace),
	} {
		r.putString(field)
	}
	r.flags(new(issue.AutoOpened))
	for _, at := range []time.Time{issue.CreatedAt, issue.ActiveAt()} {
		r.out = binary.LittleEndian.AppendUint64(r.out, uint64(at.Unix()))
		r.out = binary.LittleEndian.AppendUint32(r.out, uint32(at.Nanosecond()))
	}
	return string(r.out)
}

// DecodeOutline overwrites the fields of issue that an outline has. UpdatedAt becomes the issue's ActiveAt.
func DecodeOutline(row string, issue *todo.Issue) {
	r := rowCodec{in: row, at: DecodeRelations(row, issue)}
	issue.Status = todo.Status(r.nextString())
	issue.Priority = todo.Priority(r.nextString())
	issue.RedirectTo = todo.ID(r.nextString())
	issue.Landing = todo.Landing(r.nextString())
	issue.DeferUntil = todo.Date(r.nextString())
	issue.Workspace = session.Worktree(r.nextString())
	issue.AutoOpened = r.next() != 0
	issue.CreatedAt = fixedTime(row[r.at:])
	issue.UpdatedAt = fixedTime(row[r.at+fixedTimeSize:])
}

// DecodeRelations is DecodeOutline for only the id, the parent, the type and the dependencies. It returns how much of
// the row those take.
func DecodeRelations(row string, issue *todo.Issue) int {
	r := rowCodec{in: row}
	issue.ID = todo.ID(r.nextString())
	issue.Parent = todo.ID(r.nextString())
	issue.Type = todo.Type(r.nextString())
	issue.DependsOn = nil
	for range r.next() {
		issue.DependsOn = append(issue.DependsOn, todo.ID(r.nextString()))
	}
	return r.at
}

// OutlineID returns the id in an outline's row.
func OutlineID(row string) todo.ID {
	r := rowCodec{in: row}
	return todo.ID(r.nextString())
}

const fixedTimeSize = 8 + 4

func fixedTime(encoded string) time.Time {
	data := []byte(encoded[:fixedTimeSize])
	return time.Unix(int64(binary.LittleEndian.Uint64(data)), int64(binary.LittleEndian.Uint32(data[8:]))).UTC()
}
