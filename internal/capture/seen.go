package capture

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Seen is a file that lists which of a conversation's messages have been dealt with, so that the user does not pay a
// model to read one twice. If the file is lost, they are read again, and no entry is doubled.
type Seen struct {
	file         string
	conversation string
}

// Queued returns the list of the messages that the hooks have queued.
func (q Queue) Queued(conversation string) Seen { return q.seen("queued", conversation) }

// Dreamt returns the list of the messages that td dream has shown to a model.
func (q Queue) Dreamt(conversation string) Seen { return q.seen("dreamt", conversation) }

func (q Queue) seen(dir, conversation string) Seen {
	return Seen{file: filepath.Join(q.Dir, dir, digest(conversation)), conversation: conversation}
}

// Unseen returns those of the messages that are not on the list.
func (s Seen) Unseen(messages []Message) []Message {
	marks, _ := os.ReadFile(s.file)
	marked := map[string]bool{}
	for id := range strings.FieldsSeq(string(marks)) {
		marked[id] = true
	}
	return slices.DeleteFunc(slices.Clone(messages), func(m Message) bool { return marked[m.ID(s.conversation)] })
}

// Mark adds the messages to the list.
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

// forgetQueued removes the lists of conversations in which nothing has been queued since a time.
func (q Queue) forgetQueued(before time.Time) {
	dir := filepath.Join(q.Dir, "queued")
	files, _ := os.ReadDir(dir)
	for _, file := range files {
		info, err := file.Info()
		if err == nil && info.ModTime().Before(before) {
			_ = os.Remove(filepath.Join(dir, file.Name()))
		}
	}
}
