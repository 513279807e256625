package store

import (
	"time"

	"github.com/tandem/tandem/internal/store/index"
	"github.com/tandem/tandem/session"
)

func lastWriteKey(id session.ID) string { return "wrote " + string(id) }

// LastSeen is when a session last ran a command. It is never later than now.
func (tx *Tx) LastSeen(of session.Session, now time.Time) time.Time {
	return tx.store.SeenAt(of, now, func() (time.Time, bool) { return tx.lastWrite(of.ID) })
}

// LastWrite is when a session last wrote to the log, by its own machine's clock. It is never later than now.
func (tx *Tx) LastWrite(of session.Session, now time.Time) time.Time {
	at, _ := tx.lastWrite(of.ID)
	if at.Before(of.SeenAt) {
		at = of.SeenAt
	}
	if at.After(now) {
		return now
	}
	return at
}

// lastWrite gives the zero time for a session that has written nothing.
func (tx *Tx) lastWrite(id session.ID) (at time.Time, known bool) {
	at, _ = time.Parse(time.RFC3339Nano, tx.index.Get(index.Terms, lastWriteKey(id)))
	return at, tx.index.Err() == nil
}

// noteLastWrite keeps the time of a session's newest record in the index, for when its mark under run/ is lost.
func (tx *Tx) noteLastWrite(record Record) {
	if record.Session != "" {
		tx.index.Set(index.Terms, lastWriteKey(record.Session), record.At.Format(time.RFC3339Nano))
	}
}
