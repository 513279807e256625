package store

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/tandem/tandem/internal/store/log"
	"github.com/tandem/tandem/internal/sys/disk"
)

// LogPath is the log's file.
func (s *Store) LogPath() string { return s.home.Path() }

// Exists reports whether the project has a history, even one that git clean has removed from its place.
func (s *Store) Exists() bool { return s.home.Exists() }

// Writable reports why a command could not write, if it could not. It changes nothing.
func (s *Store) Writable() error { return s.home.Writable() }

// Diverged lists the copies of the log that wait for Join.
func (s *Store) Diverged() []string { return s.home.Diverged() }

// BackupCurrent reports whether the log would outlive git clean.
func (s *Store) BackupCurrent() bool { return s.home.Linked() }

// MendBackup links the log into the git directory again, as opening it to write does, and says why if that failed.
func (s *Store) MendBackup(ctx context.Context) error {
	return s.withLogToWrite(ctx, func(*log.File) error { return s.home.WhyUnlinked() })
}

// Init makes whatever part of the store is missing. It starts an empty log only where there is no history.
func (s *Store) Init(ctx context.Context) error {
	if err := s.home.Create(); err != nil {
		return err
	}
	return s.withLogToWrite(ctx, func(file *log.File) error {
		if err := s.home.MakeDir(); err != nil {
			return s.home.Explain(err)
		}
		if err := s.home.WhyUnlinked(); err != nil {
			s.home.Warn(fmt.Sprintf("`git clean -fdx` would delete the log, since no link to it can be kept: %v", err))
		}
		return s.updateIndex(file)
	})
}

// updateIndex brings the index on disk up to the end of the log. The lock must be held.
func (s *Store) updateIndex(file *log.File) error {
	return s.runCaughtUp(file, true, func(*Tx) error { return nil })
}

// Rebuild derives the index again from the log, and returns how many transactions that has.
func (s *Store) Rebuild(ctx context.Context) (transactions int64, err error) {
	err = s.withLogToWrite(ctx, func(file *log.File) error {
		if err := s.rescueIndex(file); err != nil {
			return err
		}
		tx := s.beginEmpty(file)
		defer tx.close()
		tx.index.AllowSpill()
		replayAndCount := func(record Record) error {
			if record.Ends() {
				transactions++
			}
			return tx.replay(record)
		}
		transactions = 0
		if err := tx.index.CatchUp(file, replayAndCount); err != nil {
			return err
		}
		if err := file.SetAsideUnfinished(tx.index.Position()); err != nil {
			return err
		}
		// Cutting off a torn line changes the file's time, which is part of the position.
		if err := tx.catchUp(); err != nil {
			return err
		}
		return s.home.Explain(tx.index.Save())
	})
	return transactions, err
}

// ErrIndexDiffers is Verify's answer for an index that Rebuild would mend.
var ErrIndexDiffers = errors.New("the index differs from a replay of the log")

// Verify checks every line of the log, and that the index equals a replay of it. An index that is only behind the log
// is not at fault. Like any read, Verify reconciles the copies of the log. It changes nothing else.
func (s *Store) Verify(ctx context.Context) error {
	return s.withLogToRead(ctx, func(file *log.File, locked bool) error {
		replayed := s.beginEmpty(file)
		defer replayed.close()
		if locked {
			replayed.index.AllowSpill()
		}
		if err := replayed.catchUp(); err != nil {
			return err
		}
		indexed := s.beginIndexed(file)
		defer indexed.close()
		if err := indexed.catchUp(); err != nil {
			return fmt.Errorf("%w: its head is missing, damaged or from another log", ErrIndexDiffers)
		}
		if name := indexed.index.FirstDifference(replayed.index); name != "" {
			return fmt.Errorf("%w: in %s", ErrIndexDiffers, name)
		}
		return nil
	})
}

// Salvage replaces a damaged log by one with every intact transaction, less the changes to values that were made in a
// lost one. If it is killed, the log is as it was or wholly mended.
// A replica's lines must keep their numbers, so a clone that is in a team uses Refetch instead.
func (s *Store) Salvage(ctx context.Context) (salvaged Salvaged, err error) {
	err = s.withLogIn(ctx, nil, func(file *log.File) error {
		plan, err := s.planSalvage(file)
		if err != nil {
			return err
		}
		salvaged, err = file.Salvage(plan)
		if err != nil {
			return err
		}
		return s.indexReplacedLog()
	})
	return salvaged, err
}

// planSalvage tries the changes on an index of its own. That one's files are gone before the real one is derived again
// in the same directory.
func (s *Store) planSalvage(file *log.File) (*log.SalvagePlan, error) {
	trial := s.beginEmpty(file)
	defer trial.close()
	trial.index.AllowSpill()
	return file.PlanSalvage(func(change Change) error {
		trial.index.Spill()
		return trial.replayChange(change)
	})
}

// Join adds to the log the transactions of a diverged copy that it lacks. Where both changed the same thing, the log
// stays as it is and the change is listed as lost. If Join is killed, it can be repeated.
func (s *Store) Join(ctx context.Context, path string) (joined Joined, err error) {
	join := func(file *log.File) error {
		joiner := newJoiner(s.beginEmpty(file), s.beginEmpty(file))
		joined, err = file.Join(path, joiner.join)
		if err != nil {
			return err
		}
		return s.indexReplacedLog()
	}
	err = s.write(ctx, join, func(shared *sharing) error { return s.writeThrough(ctx, shared, join) })
	return joined, err
}

// indexReplacedLog derives the index from a log that has just been replaced. The lock must be held.
func (s *Store) indexReplacedLog() error {
	file, err := s.home.OpenToRead(true)
	if err != nil {
		return err
	}
	defer file.Close()
	if err := s.updateIndex(file); err != nil {
		return err
	}
	// After sudo td doctor --fix, the log's owner must still be able to update the index.
	owner, err := file.Stat()
	if err != nil {
		return s.home.Explain(err)
	}
	dir := s.home.IndexDir()
	entries, _ := os.ReadDir(dir) // an index that could not be saved has no files
	for _, entry := range entries {
		disk.GiveOwner(filepath.Join(dir, entry.Name()), owner)
	}
	disk.GiveOwner(dir, owner)
	return nil
}
