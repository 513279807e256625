package capture

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Seen remembers which of a conversation's messages were dealt with, so that
// nobody pays to have one read twice. Losing it costs only that.
type Seen struct {
	file         string
	conversation string
}

// Queued is the memory of what the hooks have queued.
func (q Queue) Queued(conversation string) Seen { return q.seen("queued", conversation) }

// Dreamt is the memory of what dream has shown to a model.
func (q Queue) Dreamt(conversation string) Seen { return q.seen("dreamt", conversation) }

func (q Queue) seen(by, conversation string) Seen {
	return Seen{filepath.Join(q.Dir, by, digest(conversation)), conversation}
}

// Filter returns the messages that have not been marked.
func (s Seen) Filter(messages []Message) []Message {
	marks, _ := os.ReadFile(s.file)
	marked := map[string]bool{}
	for id := range strings.FieldsSeq(string(marks)) {
		marked[id] = true
	}
	return slices.DeleteFunc(slices.Clone(messages), func(m Message) bool { return marked[m.ID(s.conversation)] })
}

// Mark remembers the messages.
func (s Seen) Mark(messages []Message) error {
	if len(messages) == 0 {
		return nil
	}
	var marks strings.Builder
	for _, m := range messages {
		marks.WriteString(m.ID(s.conversation) + "\n")
	}
	if err := os.MkdirAll(filepath.Dir(s.file), 0o755); err != nil {
		return err
	}
	file, err := os.OpenFile(s.file, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o644)
	if err != nil {
		return err
	}
	_, err = file.WriteString(marks.String())
	return errors.Join(err, file.Close())
}

// forgetQueued drops the memory of conversations that have been silent since before a time.
func (q Queue) forgetQueued(before time.Time) {
	dir := filepath.Join(q.Dir, "queued")
	files, _ := os.ReadDir(dir)
	for _, file := range files {
		if info, err := file.Info(); err == nil && info.ModTime().Before(before) {
			_ = os.Remove(filepath.Join(dir, file.Name()))
		}
	}
}
