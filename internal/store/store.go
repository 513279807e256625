// Package store keeps a project's state: an append-only log that is the truth,
// an index derived from it, and the lock that lets one process write at a time.
//
// [Store.Update] is the only way to write. A transaction changes records in
// typed tables; the changes become one line of the log; and the index is only
// ever made by replaying lines, so it cannot say what the log does not.
package store

import (
	"context"
	"errors"
	"path/filepath"
	"sync"
	"time"

	"github.com/tandem/tandem/internal/fault"
)

// Store is one project's directory. It holds nothing open between calls, and is
// safe for concurrent use.
type Store struct {
	// Dir is the .todos directory.
	Dir string
	// Backup is a directory that git clean spares, for hard links to the log and
	// the lock. It is empty where there is no git.
	Backup string
	// Warn hears of trouble that did not stop the command.
	Warn func(message string)
	// Trace hears how the command went, for --verbose.
	Trace func(message string, keyvals ...any)

	// warned holds the warnings that are given once, however many transactions a command makes.
	warned sync.Map
}

// DirName is what the store's directory is called.
const DirName = ".todos"

const (
	logName  = "log.jsonl"
	lockName = "lock"
	// A reader that finds more than this unindexed waits for the index instead.
	maxUnlockedReplay = 1 << 20
)

// LogPath is the log's file, which changes with every write.
func (s *Store) LogPath() string { return filepath.Join(s.Dir, logName) }

// RunPath names a file under run/, which holds only what may be lost.
func (s *Store) RunPath(names ...string) string {
	return filepath.Join(append([]string{s.Dir, "run"}, names...)...)
}

// View runs fn on the present state. Changes that fn makes are seen by fn alone.
// It may run more than once, so it must have no effect outside its results.
func (s *Store) View(ctx context.Context, fn func(*Tx) error) error {
	log, err := s.openForReading()
	if err == nil {
		err = s.viewIndex(log, fn)
		log.close()
	}
	if !errors.Is(err, errStaleIndex) && !errors.Is(err, errUnsettled) {
		return err
	}
	// Either a writer has just moved a file, or the index or the log's copies need mending.
	unlock, err := s.lock(ctx)
	if err == nil {
		defer unlock()
	} else if ctx.Err() != nil || fault.Is(err, fault.Timeout) {
		return err
	}
	return s.viewLog(err == nil, fn)
}

// viewIndex is the everyday read: no lock, and none of the log but its new lines.
func (s *Store) viewIndex(log *logFile, fn func(*Tx) error) error {
	tx := s.begin(log)
	defer tx.index.close()
	tx.index.readHead()
	info, err := log.Stat()
	if err != nil {
		return s.ioError(err)
	}
	if !tx.index.head.covers(info) {
		behind := info.Size() - tx.index.head.Offset
		if tx.index.err != nil || behind <= 0 || behind > maxUnlockedReplay || tx.replayLog() != nil {
			return errStaleIndex
		}
	}
	return tx.run(fn)
}

func (s *Store) viewLog(locked bool, fn func(*Tx) error) error {
	log, err := s.openToView(locked)
	if err != nil {
		return err
	}
	defer log.close()
	err = s.current(log, locked, func(tx *Tx) error { return tx.run(fn) })
	if !fault.Is(err, fault.DamagedLog) {
		return err
	}
	// The index still knows what the log said before it was damaged.
	tx := s.begin(log)
	defer tx.index.close()
	tx.index.readHead()
	if result := tx.run(fn); !errors.Is(result, errStaleIndex) {
		s.warn(err.Error() + "; nothing can be written until `td doctor --fix` has mended it")
		return result
	}
	return err
}

// Update runs fn under the lock and, unless it fails, appends its changes to the
// log as one synced line. Like View's, fn may run more than once.
func (s *Store) Update(ctx context.Context, fn func(*Tx) error) error {
	return s.exclusive(ctx, func(log *logFile) error {
		return s.current(log, true, func(tx *Tx) error {
			if err := tx.run(fn); err != nil {
				return err
			}
			return s.commit(tx)
		})
	})
}

func (s *Store) exclusive(ctx context.Context, fn func(*logFile) error) error {
	waited := time.Now()
	unlock, err := s.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	s.trace("took the lock", "waited", time.Since(waited))
	log, err := s.openToWrite()
	if err != nil {
		return err
	}
	defer log.close()
	return fn(log)
}

func (s *Store) commit(tx *Tx) error {
	record, err := tx.record()
	if err != nil || len(record.Changes) == 0 {
		return err
	}
	if err := s.setAsideTornLine(tx.log, tx.index.head.Position); err != nil {
		return err
	}
	if tx.redaction != nil {
		return s.rewrite(tx, record)
	}
	end, err := tx.log.append(tx.index.head.Position, record)
	if err != nil {
		return s.ioError(err)
	}
	s.trace("appended", "seq", record.Seq, "changes", len(record.Changes))

	// The command has now succeeded. What follows, the next command can do again.
	if tx.unsaved {
		return nil
	}
	tx.index.discard()
	if err := tx.replay(record); err != nil {
		s.trace("left the index behind", "err", err)
		return nil
	}
	tx.index.head.Position = end
	s.save(tx)
	return nil
}

// current runs fn on a transaction that has seen the whole log, deriving the
// index afresh if the one on disk lets it down.
func (s *Store) current(log *logFile, locked bool, fn func(*Tx) error) error {
	attempt := func(trustIndex, saveIndex bool) error {
		tx := s.begin(log)
		defer tx.index.close()
		if trustIndex {
			tx.index.readHead()
		}
		if err := s.catchUp(tx, saveIndex); err != nil {
			return err
		}
		return fn(tx)
	}
	err := attempt(true, locked)
	if !errors.Is(err, errStaleIndex) {
		return err
	}
	s.trace("deriving the index again", "err", err)
	if locked {
		_ = s.makeDir() // a git clean that took the index may have taken the .gitignore, and spared the log
		if err := s.rescueIndex(log); err != nil && !fault.Is(err, fault.ReadOnly) {
			return err
		}
	}
	err = attempt(false, locked)
	if !errors.Is(err, errStaleIndex) {
		return err
	}
	// git clean has removed the index that we just saved. One that stays in memory cannot be taken away.
	return attempt(false, false)
}

func (s *Store) catchUp(tx *Tx, saveIndex bool) error {
	info, err := tx.log.Stat()
	switch head := tx.index.head; {
	case err != nil:
		return s.ioError(err)
	case tx.index.err != nil:
		return tx.index.err
	case head.covers(info):
		return nil
	case !tx.log.startsWith(head.Position):
		// Something other than td has changed the file.
		return errStaleIndex
	}
	if err := tx.replayLog(); err != nil {
		return err
	}
	tx.unsaved = !saveIndex || !s.save(tx)
	return nil
}

// save writes the index. Failing to costs time and nothing else.
func (s *Store) save(tx *Tx) bool {
	info, err := tx.log.Stat()
	if err == nil {
		err = tx.index.save(info.ModTime())
	}
	if err != nil {
		s.trace("could not save the index", "err", err)
	}
	return err == nil
}

// Rebuild derives the index again from the log, and returns how many
// transactions that has.
func (s *Store) Rebuild(ctx context.Context) (transactions int64, err error) {
	err = s.exclusive(ctx, func(log *logFile) error {
		if err := s.rescueIndex(log); err != nil {
			return err
		}
		tx := s.begin(log)
		defer tx.index.close()
		if err := tx.replayLog(); err != nil {
			return err
		}
		if err := s.setAsideTornLine(log, tx.index.head.Position); err != nil {
			return err
		}
		info, err := log.Stat()
		if err == nil {
			err = tx.index.save(info.ModTime())
		}
		transactions = tx.index.head.Seq
		return s.ioError(err)
	})
	return transactions, err
}

func (s *Store) warn(message string) {
	if s.Warn != nil {
		s.Warn(message)
	}
}

func (s *Store) warnOnce(message string) {
	if _, given := s.warned.LoadOrStore(message, true); !given {
		s.warn(message)
	}
}

func (s *Store) trace(message string, keyvals ...any) {
	if s.Trace != nil {
		s.Trace(message, keyvals...)
	}
}
