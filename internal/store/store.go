// Package store keeps a project's state in typed tables, and changes it in transactions.
//
// [Store.Update] is the only way to write. A transaction changes values in the tables; the changes become one record of
// the log; and the index is only ever made by replaying records, so it cannot say what the log does not.
//
// The parts underneath have packages of their own: log is the truth, index is derived from it, and run holds what may
// be lost. In a team the truth is in a database, and the log here is a replica of it: see shared.go.
package store

import (
	"context"
	"errors"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/store/index"
	"github.com/tandem/tandem/internal/store/log"
	"github.com/tandem/tandem/internal/store/run"
	"github.com/tandem/tandem/internal/store/storedir"
	"github.com/tandem/tandem/internal/store/team"
)

// DirName is what the store's directory is called.
const DirName = ".todos"

// Options say where a store is, and who hears from it.
type Options struct {
	// Dir is the .todos directory.
	Dir string
	// Backup is a directory that git clean leaves alone, for links to the log and the lock. It is empty without git.
	Backup string
	// Warn hears of trouble that did not stop the command. It may be nil.
	Warn func(message string)
	// Trace hears how the command went, for --verbose. It may be nil.
	Trace func(message string, keyvals ...any)
	// QuietOffline is for a caller that has its own way to say that the team's database is away.
	QuietOffline bool
}

// Store is one project's directory. It is safe for concurrent use, and holds nothing open between calls but, for a few
// seconds, a connection to its team's database.
type Store struct {
	// Dir and Backup are as in [Options].
	Dir, Backup string
	// Files are the run files, which are read and written outside any transaction.
	*run.Files

	home         *log.Home
	teams        *team.Finder
	quietOffline bool
}

// New returns the store in a directory. It touches no file, and the store need not exist yet.
func New(opts Options) *Store {
	dirs := &storedir.Dirs{Dir: opts.Dir, Backup: opts.Backup, OnWarning: opts.Warn, OnTrace: opts.Trace}
	return &Store{
		Dir: opts.Dir, Backup: opts.Backup, Files: run.In(dirs),
		home: &log.Home{Dirs: dirs}, teams: &team.Finder{Dirs: dirs}, quietOffline: opts.QuietOffline,
	}
}

// Watch signals after any process, here or in another clone of the team, has written to the store, until ctx ends and
// the channel is closed.
func (s *Store) Watch(ctx context.Context) (<-chan struct{}, error) {
	t, err := s.teams.Team()
	if err != nil {
		return nil, err
	}
	if t == nil {
		return s.home.Watch(ctx)
	}
	return s.watchShared(ctx, t)
}

// View runs fn on the present state. Changes that fn makes are seen by fn alone. It may run more than once, so it must
// have no effect outside its results.
func (s *Store) View(ctx context.Context, fn func(*Tx) error) error {
	return s.viewLatest(ctx, useReplica, fn)
}

// ViewOnline is View for a caller that acts on what it reads. If a team's database is away, it fails as a write does.
func (s *Store) ViewOnline(ctx context.Context, fn func(*Tx) error) error {
	return s.viewLatest(ctx, failOffline, fn)
}

func (s *Store) viewLatest(ctx context.Context, ifAway fallback, fn func(*Tx) error) error {
	for {
		t, err := s.teams.Team()
		if err != nil {
			return err
		}
		if t == nil {
			return s.viewFile(ctx, fn)
		}
		if err := s.viewShared(ctx, t, ifAway, fn); !errors.Is(err, errTeamChanged) {
			return t.Explain(err)
		}
	}
}

// ViewReplica is View with no network. In a team, it may miss what other clones wrote lately.
func (s *Store) ViewReplica(ctx context.Context, fn func(*Tx) error) error {
	membership, err := s.Membership()
	if err != nil {
		return err
	}
	return s.viewFile(ctx, func(tx *Tx) error {
		if membership.URL != "" {
			tx.shared = &sharing{offline: errNotAsked}
		}
		return fn(tx)
	})
}

// viewFile reads the clone's own log and index.
func (s *Store) viewFile(ctx context.Context, fn func(*Tx) error) error {
	return s.view(ctx, fn, s.viewDespiteDamage)
}

// viewSound is viewFile for a caller that must hear of a damaged log.
func (s *Store) viewSound(ctx context.Context, fn func(*Tx) error) error {
	return s.view(ctx, fn, func(_ *log.File, damage error, _ func(*Tx) error) error { return damage })
}

// damageHandler is what a read does when the log is damaged.
type damageHandler func(file *log.File, damage error, fn func(*Tx) error) error

func (s *Store) view(ctx context.Context, fn func(*Tx) error, onDamage damageHandler) error {
	err := s.viewUnlocked(fn)
	if !errors.Is(err, index.ErrUnusable) && !errors.Is(err, log.ErrNeedsLock) {
		return err
	}
	// Either a writer has just moved a file, or the index or the log's copies need mending.
	return s.withLogToRead(ctx, func(file *log.File, locked bool) error {
		err := s.runCaughtUp(file, locked, func(tx *Tx) error { return tx.run(fn) })
		if fault.Is(err, fault.DamagedLog) {
			return onDamage(file, err, fn)
		}
		return err
	})
}

// viewUnlocked is the everyday read: no lock, and none of the log but its new lines.
func (s *Store) viewUnlocked(fn func(*Tx) error) error {
	file, err := s.home.OpenUnlocked()
	if err != nil {
		return err
	}
	defer file.Close()
	tx := s.beginIndexed(file)
	defer tx.close()
	if err := tx.catchUp(); err != nil {
		return log.ErrNeedsLock // what looks like damage may be a write in progress
	}
	return tx.run(fn)
}

// viewDespiteDamage answers from the index, which still knows what the log said before it was damaged.
func (s *Store) viewDespiteDamage(file *log.File, damage error, fn func(*Tx) error) error {
	tx := s.beginIndexed(file)
	defer tx.close()
	err := tx.run(fn)
	if errors.Is(err, index.ErrUnusable) {
		return damage
	}
	s.home.Warn(damage.Error() + "; nothing can be written until `td doctor --fix` has mended it")
	return err
}

// Update runs fn under the lock and, unless it fails, appends its changes to the log as one record. If somebody else
// has appended first, fn runs again on the new state. So, as in View, it must have no effect outside its results.
func (s *Store) Update(ctx context.Context, fn func(*Tx) error) error {
	alone := func(file *log.File) error { return s.updateFile(file, fn) }
	return s.write(ctx, alone, func(shared *sharing) error { return s.updateShared(ctx, shared, fn) })
}

// updateFile is Update for the holder of the lock.
func (s *Store) updateFile(file *log.File, fn func(*Tx) error) error {
	return s.runCaughtUp(file, true, func(tx *Tx) error {
		if err := tx.run(fn); err != nil {
			return err
		}
		return tx.commit()
	})
}

// write runs one of two functions: the first under the lock if the clone is alone, and the second during the clone's
// turn if it is in a team.
func (s *Store) write(ctx context.Context, alone func(*log.File) error, inTeam func(*sharing) error) error {
	for {
		t, err := s.teams.Team()
		if err != nil {
			return err
		}
		if t == nil {
			err = s.withLogIn(ctx, nil, alone)
		} else {
			err = s.withTurn(ctx, t, inTeam)
		}
		if !errors.Is(err, errTeamChanged) {
			return err
		}
	}
}

// withLogIn is withLogToWrite for a clone that is in a given team or, for nil, in none. It fails with errTeamChanged
// if td team has changed that while the caller waited for the lock.
func (s *Store) withLogIn(ctx context.Context, t *team.Team, fn func(*log.File) error) error {
	return s.withLogToWrite(ctx, func(file *log.File) error {
		if err := s.checkStillIn(t); err != nil {
			return err
		}
		return fn(file)
	})
}

// withLogToWrite takes the lock and hands fn the log.
func (s *Store) withLogToWrite(ctx context.Context, fn func(*log.File) error) error {
	began := time.Now()
	unlock, err := s.home.Lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	s.home.Trace("took the lock", "waited", time.Since(began))
	return s.retryConflicts(s.home.OpenToWrite, fn)
}

// withLogToRead hands fn the log, under the lock if that can be had. In a read-only store it cannot.
func (s *Store) withLogToRead(ctx context.Context, fn func(file *log.File, locked bool) error) error {
	unlock, err := s.home.Lock(ctx)
	locked := err == nil
	if locked {
		defer unlock()
	} else if ctx.Err() != nil || fault.Is(err, fault.Timeout) {
		return err
	}
	open := func() (*log.File, error) { return s.home.OpenToRead(locked) }
	return s.retryConflicts(open, func(file *log.File) error { return fn(file, locked) })
}

// maxAttempts bounds how often a command starts again because somebody else changed the log first.
const maxAttempts = 10

// retryConflicts opens the log and runs fn on it, and does both again while fn fails with [log.ErrConflict].
func (s *Store) retryConflicts(open func() (*log.File, error), fn func(*log.File) error) error {
	for attempt := 1; ; attempt++ {
		file, err := open()
		if err != nil {
			return err
		}
		err = fn(file)
		file.Close()
		if !errors.Is(err, log.ErrConflict) {
			return err
		}
		if attempt == maxAttempts {
			return s.home.Explain(errors.New("the log keeps being changed without the lock; nothing was written"))
		}
		s.home.Trace("the log was changed under the lock", "attempt", attempt)
	}
}

// runCaughtUp runs fn on a transaction that has seen the whole log. If the index on disk turns out to be unusable, it
// derives a new one and runs fn again. Only the holder of the lock saves the index.
func (s *Store) runCaughtUp(file *log.File, locked bool, fn func(*Tx) error) error {
	attempt := func(tx *Tx, maySave bool) error {
		defer tx.close()
		if maySave {
			tx.index.AllowSpill()
		}
		saved := tx.index.Position()
		if err := tx.catchUp(); err != nil {
			return err
		}
		tx.indexBehind = tx.index.Position() != saved
		if tx.indexBehind && maySave {
			tx.saveIndex()
		}
		return fn(tx)
	}
	err := attempt(s.beginIndexed(file), locked)
	if !errors.Is(err, index.ErrUnusable) {
		return err
	}
	s.home.Trace("deriving the index again", "err", err)
	if locked {
		_ = s.home.MakeDir() // a git clean that took the index may have taken the .gitignore, and left the log
		err := s.rescueIndex(file)
		if err != nil && !fault.Is(err, fault.ReadOnly) {
			return err
		}
	}
	err = attempt(s.beginEmpty(file), locked)
	if !errors.Is(err, index.ErrUnusable) {
		return err
	}
	// git clean has removed the index that we just saved. One that stays in memory cannot be taken away.
	return attempt(s.beginEmpty(file), false)
}
