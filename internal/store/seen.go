package store

import (
	"time"

	"github.com/tandem/tandem/internal/store/index"
	"github.com/tandem/tandem/session"
)

// LastSeen is when a session last ran a command. It is never later than now.
func (tx *Tx) LastSeen(of session.Session, now time.Time) time.Time {
	return tx.store.SeenAt(of, now, func() (time.Time, bool) {
		// A session that has written nothing has no time here, and gets the zero time.
		at, _ := time.Parse(time.RFC3339Nano, tx.index.Get(index.LastWrites, string(of.ID)))
		return at, tx.index.Err() == nil
	})
}

// noteLastWrite keeps the time of a session's newest record in the index, for when its mark under run/ is lost.
func (tx *Tx) noteLastWrite(record Record) {
	if record.Session != "" {
		tx.index.Set(index.LastWrites, string(record.Session), record.At.Format(time.RFC3339Nano))
	}
}
