package team

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/tandem/tandem/internal/store/log"
	"github.com/tandem/tandem/internal/store/postgres"
	"github.com/tandem/tandem/internal/store/storedir"
	"github.com/tandem/tandem/session"
)

// This file has what a clone notes about its team under run/. Like all there, it may be lost, so failures are ignored.

// heardPath names a file whose modification time is when the database last answered.
func (t *Team) heardPath() string { return filepath.Join(t.dirs.RunDir(), "team-heard") }

func (t *Team) noteHeard(at time.Time) {
	if err := os.Chtimes(t.heardPath(), at, at); errors.Is(err, fs.ErrNotExist) {
		_ = os.Mkdir(t.dirs.RunDir(), storedir.DirMode)
		_ = os.WriteFile(t.heardPath(), nil, storedir.FileMode)
	}
}

// LastHeard is when the replica was last known to be whole, or the zero time.
func (t *Team) LastHeard() time.Time {
	info, err := os.Stat(t.heardPath())
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// unsettled is a write that failed with the code outcome_unknown.
type unsettled struct {
	Line    postgres.Mark `json:"line"`
	Session session.ID    `json:"session"`
	Command string        `json:"command"`
	At      time.Time     `json:"at"`
}

func (t *Team) unsettledDir() string { return filepath.Join(t.dirs.RunDir(), "unsettled") }

func (t *Team) noteUnsettled(record log.Record) {
	data, _ := json.Marshal(unsettled{MarkOf(record), record.Session, record.Command, record.At})
	_ = os.MkdirAll(t.unsettledDir(), storedir.DirMode)
	_ = os.WriteFile(filepath.Join(t.unsettledDir(), string(record.ID)), data, storedir.FileMode)
}

// Unsettled lists the sessions that have yet to hear what became of a write.
func (t *Team) Unsettled() []session.ID {
	var sessions []session.ID
	for _, write := range t.readUnsettled() {
		sessions = append(sessions, write.Session)
	}
	return sessions
}

// readUnsettled returns the unsettled writes by the paths of their notes.
func (t *Team) readUnsettled() map[string]unsettled {
	writes := map[string]unsettled{}
	entries, _ := os.ReadDir(t.unsettledDir())
	for _, entry := range entries {
		path := filepath.Join(t.unsettledDir(), entry.Name())
		data, _ := os.ReadFile(path)
		var write unsettled
		if json.Unmarshal(data, &write) == nil {
			writes[path] = write
		}
	}
	return writes
}

// Settle tells the caller what became of a session's writes whose outcome was unknown.
func (t *Team) Settle(ctx context.Context, of session.ID) {
	if t.dirs.OnWarning == nil {
		return // some hooks can tell their agent nothing, so the news waits for a command that can
	}
	for path, write := range t.readUnsettled() {
		if write.Session != of {
			continue
		}
		arrived, err := t.Has(ctx, write.Line)
		if err != nil {
			return
		}
		outcome := "did not take effect, and can be repeated"
		if arrived {
			outcome = "did take effect, so do not repeat it"
		}
		t.dirs.Warn(fmt.Sprintf("the `%s` of %s, whose outcome was unknown, %s",
			write.Command, write.At.Local().Format(time.DateTime), outcome))
		_ = os.Remove(path)
	}
}
