package store

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"slices"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/store/log"
	"github.com/tandem/tandem/internal/store/postgres"
	"github.com/tandem/tandem/internal/store/team"
)

// This file keeps a clone's log, which is its replica of the team's, up with the database.

// errRedacted means that the database has changed lines that the replica has.
var errRedacted = errors.New("the team's log was redacted")

// afterCatchingUp runs a question about what follows the replica's last line. Where the answer cannot simply be added
// to the replica, or the replica is damaged, it first fetches what is needed and then asks again.
func (s *Store) afterCatchingUp(ctx context.Context, t *team.Team, ask func(end postgres.Mark) error) error {
	for range maxAttempts {
		end, err := s.replicaEnd(ctx)
		damaged := fault.Is(err, fault.DamagedLog)
		if err == nil {
			err = ask(end)
		}
		switch {
		case damaged:
			err = s.withLogIn(ctx, t, func(file *log.File) error { return s.mendReplica(ctx, t, file) })
		case errors.Is(err, postgres.ErrFarBehind), errors.Is(err, errRedacted):
			err = s.withLogIn(ctx, t, func(file *log.File) error { return s.fetchRest(ctx, t, file) })
		default:
			return err
		}
		if err != nil {
			return err
		}
	}
	return fault.New(fault.Timeout, "this clone cannot keep up with the team's log").WithHint("try again")
}

// refuseRedactions turns news that has a redaction into errRedacted.
func refuseRedactions(news postgres.News, err error) error {
	isRedaction := func(line postgres.Line) bool { return log.IsRedaction(line.Text) }
	if err == nil && slices.ContainsFunc(news.Lines, isRedaction) {
		return errRedacted
	}
	return err
}

// replicaEnd names the replica's last line. Unlike any other read, it fails if the replica is damaged.
func (s *Store) replicaEnd(ctx context.Context) (end postgres.Mark, err error) {
	err = s.viewSound(ctx, func(tx *Tx) error {
		end = tx.lastLine()
		return nil
	})
	return end, err
}

func (tx *Tx) lastLine() postgres.Mark {
	for record := range tx.History() {
		return team.MarkOf(record)
	}
	return postgres.Mark{}
}

// keepWaitLimit is how long a command waits for the clone's lock only to save the next one from fetching some lines.
const keepWaitLimit = time.Second

// keep adds the database's lines to the replica, if it can. If not, the next command fetches them again.
func (s *Store) keep(ctx context.Context, t *team.Team, lines []postgres.Line) {
	if len(lines) == 0 {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, keepWaitLimit)
	defer cancel()
	err := s.withLogIn(ctx, t, func(file *log.File) error { return s.extendReplica(file, lines) })
	if err != nil {
		s.home.Trace("left the replica behind", "err", err)
	}
}

// extendReplica adds those of the database's lines that the replica lacks. The lock must be held.
func (s *Store) extendReplica(file *log.File, lines []postgres.Line) error {
	return s.runCaughtUp(file, true, func(tx *Tx) error {
		if err := tx.checkAgreesWith(lines); err != nil {
			return err
		}
		var missing [][]byte
		for _, line := range lines {
			if line.Seq <= tx.Seq() {
				continue
			}
			// A line that cannot be replayed stays out of the replica, which can then still be read offline.
			if err := log.ApplyLine("the team's log", line.Seq, line.Text, tx.replay); err != nil {
				return err
			}
			missing = append(missing, line.Text)
		}
		if len(missing) == 0 {
			return nil
		}
		end, err := file.Extend(tx.index.Position(), withoutErrors(missing))
		if err != nil {
			return err
		}
		tx.index.SetPosition(end)
		tx.saveIndex()
		return nil
	})
}

func withoutErrors(lines [][]byte) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		for _, line := range lines {
			if !yield(line, nil) {
				return
			}
		}
	}
}

// checkAgreesWith is for lines of which another process has added some to the replica since they were asked for. If the
// database was restored in between, the two may have heard different histories.
func (tx *Tx) checkAgreesWith(lines []postgres.Line) error {
	for _, line := range lines {
		if line.Seq == tx.Seq() && line.Mark != tx.lastLine() {
			return postgres.ErrLacksLine
		}
	}
	return nil
}

// fetchRest streams all that the replica lacks into it. If there is a redaction among that, the lines that it has are
// out of date too, so all are fetched again. The lock must be held.
func (s *Store) fetchRest(ctx context.Context, t *team.Team, file *log.File) error {
	err := s.runCaughtUp(file, true, func(tx *Tx) error {
		end := tx.lastLine()
		if err := tx.index.Err(); err != nil {
			return err
		}
		_, err := file.Extend(tx.index.Position(), fetch(ctx, t, end))
		return err
	})
	if errors.Is(err, errRedacted) {
		_, err = s.refetch(ctx, t, file)
		return err
	} else if err != nil {
		return err
	}
	return s.updateIndex(file)
}

// fetch yields the database's lines after one, and errRedacted at a redaction that may have changed any before them.
func fetch(ctx context.Context, t *team.Team, after postgres.Mark) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		for line, err := range t.Lines(ctx, after) {
			if err == nil && after.Seq > 0 && log.IsRedaction(line.Text) {
				err = errRedacted
			}
			if !yield(line.Text, err) {
				return
			}
		}
	}
}

// refetch replaces the replica by the database's whole log. It returns where the old one is, if that had to be kept.
// The lock must be held.
func (s *Store) refetch(ctx context.Context, t *team.Team, file *log.File) (aside string, err error) {
	aside, err = file.Refetch(t.Address(), fetch(ctx, t, postgres.Mark{}))
	if err != nil {
		return "", err
	}
	return aside, s.indexReplacedLog()
}

// Refetch replaces a team's replica by the database's log, and returns where the old one is if that had to be kept.
func (s *Store) Refetch(ctx context.Context) (aside string, err error) {
	t, err := s.teams.Team()
	if t == nil {
		return "", cmp.Or(err, errTeamChanged)
	}
	err = s.withLogIn(ctx, t, func(file *log.File) error {
		aside, err = s.refetch(ctx, t, file)
		return err
	})
	return aside, t.Explain(err)
}

// mendReplica fetches a damaged replica again, unless another process has just done so. The lock must be held.
func (s *Store) mendReplica(ctx context.Context, t *team.Team, file *log.File) error {
	if err := s.updateIndex(file); !fault.Is(err, fault.DamagedLog) {
		return err
	}
	aside, err := s.refetch(ctx, t, file)
	if err == nil {
		s.home.Warn("this clone's replica was damaged, so it was fetched again; the old one is " + aside)
	}
	return err
}
