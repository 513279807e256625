// Package log is the append-only log that holds a project's whole history.
//
// [Log] is all that a transaction and the index need of it. [File] implements that on .todos/log.jsonl, and [Home] is
// the place where that file lives. The rest of the package keeps the file safe: it compares the copies that git stash
// or a restored backup leave behind, salvages a damaged file, and redacts secrets.
package log

import (
	"context"
	"errors"
	"iter"
)

// Log is an ordered list of records that several processes read and extend. Package logtest has the tests that every
// implementation must pass.
type Log interface {
	// Since hands apply each record after a position, in order, and returns the position after the last. The zero
	// Position is the start. It leaves out a transaction that has no commit mark.
	// It fails with [ErrRewritten] if the log no longer begins as it did up to that position.
	// It fails with [ErrConflict] if the log was changed in a way that calls for opening it again.
	// An error from apply ends the reading and is returned, with the place of the record if it is [Unfit].
	Since(from Position, apply func(Record) error) (Position, error)

	// Before yields the records before a position, the newest first, and reads only as far back as the caller does.
	Before(end Position) iter.Seq2[Record, error]

	// Append adds one transaction, as [Split] gives it from after.Seq+1 on, and returns the position after it. It
	// takes each record once, and adds none if records yields an error, which it returns. It fails with [ErrConflict]
	// unless the log still ends at after. Without an error the transaction will survive a power cut.
	Append(after Position, records iter.Seq2[Record, error]) (Position, error)

	// Watch signals whenever the log may have changed, until ctx ends and the channel is closed. Signals that nobody
	// has taken merge into one.
	Watch(ctx context.Context) (<-chan struct{}, error)
}

// Position is a place between two transactions. Only Seq means anything to a caller. The other fields let a [File]
// go straight to the place, and notice if what comes before it has changed.
type Position struct {
	// Seq is the number of the record before this place.
	Seq int64

	// Offset, Newlines and CRC are the length, line count and checksum of the file up to here.
	Offset   int64
	Newlines int64
	CRC      uint32
	// Modified is the file's modification time when it was read, in nanoseconds.
	Modified int64
}

var (
	// ErrConflict means that somebody else changed the log first. Nothing was written: read again, and retry.
	ErrConflict = errors.New("another process changed the log; nothing was written")
	// ErrRewritten means that whatever was derived from the log up to a position must be derived again.
	ErrRewritten = errors.New("the log no longer begins as it did")
	// ErrNewerFormat means that a record has a version or a table that this program does not know.
	ErrNewerFormat = errors.New("written by a newer td")
)

// Unfit marks an error as the fault of a record, such as one that changes an issue which does not exist.
func Unfit(err error) error { return unfitError{err} }

type unfitError struct{ error }

func (e unfitError) Unwrap() error { return e.error }

func isUnfit(err error) bool { return errors.As(err, new(unfitError)) }
