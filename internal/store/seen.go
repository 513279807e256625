package store

import (
	"time"

	"github.com/tandem/tandem/internal/store/index"
	"github.com/tandem/tandem/session"
)

func lastWriteKey(id session.ID) string { return "wrote " + string(id) }

// LastSeen is when a session last ran a command. It is never later than now.
func (tx *Tx) LastSeen(of session.Session, now time.Time) time.Time {
	return tx.store.SeenAt(of, now, func() (time.Time, bool) {
		// A session that has written nothing has no time here, and gets the zero time.
		at, _ := time.Parse(time.RFC3339Nano, tx.index.Get(index.Terms, lastWriteKey(of.ID)))
		return at, tx.index.Err() == nil
	})
}

// noteLastWrite keeps the time of a session's newest record in the index, for when its mark under run/ is lost.
func (tx *Tx) noteLastWrite(record Record) {
	if record.Session != "" {
		tx.index.Set(index.Terms, lastWriteKey(record.Session), record.At.Format(time.RFC3339Nano))
	}
}
