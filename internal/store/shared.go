package store

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/store/log"
	"github.com/tandem/tandem/internal/store/postgres"
	"github.com/tandem/tandem/internal/store/team"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/session"
)

// This file has View and Update for a clone that is in a team. An everyday transaction never waits for the network
// while it holds the clone's lock, so one that is suspended cannot hold up the others in its clone.

// sharing is what a transaction knows of its team.
type sharing struct {
	team *team.Team
	news postgres.News
	// heardTo is the last line that the database had when it gave the news.
	heardTo int64
	// offline says why the database was not heard, if it was not.
	offline error
	// writer is nil in a read.
	writer *team.Writer
	// renewals are the leases that the last attempt asked to have renewed.
	renewals map[session.ID]time.Duration
	// settleFor are the sessions whose unsettled writes the caller is to hear about.
	settleFor []session.ID
}

// errNeedsReplica ends a write that works on the log's file itself, so that it is run again with the clone's lock.
var errNeedsReplica = errors.New("this transaction needs the replica to itself")

// errNotAsked is why a read that chose to use no network has only the replica to go by.
var errNotAsked = errors.New("the team's database was not asked")

// errTeamChanged ends a write that began before the clone joined or left a team, so that it is run again.
var errTeamChanged = errors.New("the clone has joined or left a team")

// fallback is what a read does if the database cannot be heard.
type fallback int

const (
	// useReplica answers from the replica alone, and says so.
	useReplica fallback = iota
	failOffline
)

func (s *Store) viewShared(ctx context.Context, t *team.Team, ifAway fallback, fn func(*Tx) error) error {
	shared := &sharing{team: t}
	err := s.afterCatchingUp(ctx, t, func(end postgres.Mark) (err error) {
		shared.news, err = t.Hear(ctx, end)
		shared.heardTo = end.Seq + int64(len(shared.news.Lines))
		return refuseRedactions(shared.news, err)
	})
	isAway := fault.Is(err, fault.Unreachable) || team.IsLostHistory(err)
	if isAway && ifAway == useReplica {
		shared.news = postgres.News{}
		shared.offline = t.Explain(err)
		if !s.quietOffline {
			s.warnOffline(t, fault.From(shared.offline))
		}
	} else if err != nil {
		return explainUnheard(t, err)
	}
	s.keep(ctx, t, shared.news.Lines)
	err = s.viewFile(ctx, func(tx *Tx) error { return tx.runShared(shared, fn) })
	shared.finish(ctx)
	return err
}

// warnOffline speaks once for each outage and way to end it, since td run may read every few seconds for hours.
func (s *Store) warnOffline(t *team.Team, why *fault.Error) {
	heard := t.LastHeard()
	age := "whose age is not known"
	if !heard.IsZero() {
		age = "as it was " + text.Age(time.Since(heard)) + " ago"
	}
	outage := heard.String() + why.Hint
	s.home.WarnOnce(outage, fmt.Sprintf("answering from this clone's replica, %s: %s; %s", age, why.Message, why.Hint))
}

// withTurn runs fn during the clone's turn to write, and again in a new turn if that one is lost.
func (s *Store) withTurn(ctx context.Context, t *team.Team, fn func(*sharing) error) error {
	for range maxAttempts {
		shared, err := s.takeTurn(ctx, t)
		if err != nil {
			return err
		}
		err = fn(shared)
		shared.writer.Release()
		if !errors.Is(err, log.ErrConflict) {
			shared.finish(ctx)
			return t.Explain(err)
		}
		s.home.Trace("lost the turn to write")
	}
	return fault.New(fault.Unreachable, "nothing was changed: the connection to the team's database keeps breaking").
		WithHint("try again")
}

// updateShared is Update during the clone's turn.
func (s *Store) updateShared(ctx context.Context, shared *sharing, fn func(*Tx) error) error {
	var seen *team.Log
	var end log.Position
	var record Record
	err := s.viewSound(ctx, func(tx *Tx) (err error) {
		if err := tx.runShared(shared, fn); err != nil {
			return err
		}
		seen, end = tx.log.(*team.Log), tx.index.Position()
		record, err = tx.record()
		return err
	})
	if errors.Is(err, errNeedsReplica) {
		asMember := func(tx *Tx) error { return tx.runAsMember(shared, fn) }
		return s.writeThrough(ctx, shared, func(file *log.File) error { return s.updateFile(file, asMember) })
	}
	lines := shared.news.Lines
	if err == nil && len(record.Changes) > 0 {
		shared.writer.Renewals = shared.renewals
		_, err = seen.Append(end, log.Split(record, nil))
		lines = seen.News
	}
	shared.writer.Release()
	s.keep(ctx, shared.team, lines)
	return err
}

// takeTurn waits for the clone's turn to write, with all that it lacks either in the replica or in the news.
func (s *Store) takeTurn(ctx context.Context, t *team.Team) (*sharing, error) {
	shared := &sharing{team: t}
	err := s.afterCatchingUp(ctx, t, func(end postgres.Mark) (err error) {
		shared.writer, shared.news, err = t.Write(ctx, end)
		if err != nil {
			return err
		}
		// td team leave holds a turn, so a write that gets the next one must not reach a database that was left.
		err = refuseRedactions(shared.news, s.checkStillIn(t))
		if err != nil {
			shared.writer.Release()
		}
		return err
	})
	return shared, explainUnheard(t, err)
}

// explainUnheard words the failure of a transaction's first question. It passes nil through.
func explainUnheard(t *team.Team, err error) error {
	if !fault.Is(err, fault.Unreachable) {
		return t.Explain(err)
	}
	return fault.New(fault.Unreachable, "nothing was changed: %w", err).WithHint("%s", fault.From(err).Hint)
}

// writeThrough is for work that needs the log's file to itself: an import, a redaction, or joining a diverged copy.
// It holds both the turn and the clone's lock, and whatever fn writes to the file goes to the database first.
func (s *Store) writeThrough(ctx context.Context, shared *sharing, fn func(*log.File) error) error {
	unlock, err := s.home.Lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	file, err := s.home.OpenToWrite()
	if err != nil {
		return err
	}
	defer file.Close()
	if err := s.extendReplica(file, shared.news.Lines); err != nil {
		return err
	}
	file.WriteThrough(shared.writer)
	err = fn(file)
	failedHere := errors.Is(err, log.ErrConflict) || fault.Is(err, fault.Storage) || fault.Is(err, fault.ReadOnly)
	if shared.writer.Committed && failedHere {
		s.home.Warn("the team has this change, and the next command brings this clone up to date: " + err.Error())
		return nil
	}
	return err
}

// runShared adds the team's news to a transaction that has read the replica, and runs fn on it.
func (tx *Tx) runShared(shared *sharing, fn func(*Tx) error) error {
	if err := tx.checkAgreesWith(shared.news.Lines); err != nil {
		return err
	}
	tx.log = &team.Log{
		Team: shared.team, Replica: tx.file, ReplicaEnd: tx.index.Position(), News: shared.news.Lines,
		Writer: shared.writer,
	}
	if err := tx.catchUp(); err != nil {
		return err
	}
	if shared.writer == nil && shared.offline == nil {
		tx.addLeasesOfLaterWriters(shared)
	}
	return tx.runAsMember(shared, fn)
}

// runAsMember runs fn, and notes what is left to do for the team once the transaction is over.
func (tx *Tx) runAsMember(shared *sharing, fn func(*Tx) error) error {
	tx.shared = shared
	shared.renewals = nil
	shared.settleFor = nil
	err := fn(tx)
	for _, writer := range shared.team.Unsettled() {
		// A session that is not on record was to begin with the write, so nobody else can be told of it.
		if writer == tx.Session || !tx.Sessions().Has(writer) {
			shared.settleFor = append(shared.settleFor, writer)
		}
	}
	return err
}

// needReplica is called by a transaction that is about to work on the log's file itself.
func (tx *Tx) needReplica() error {
	_, besideReplica := tx.log.(*team.Log)
	if besideReplica && tx.shared.writer != nil {
		return errNeedsReplica
	}
	return nil
}

// finish renews the leases that no write has taken along, and says what became of the caller's unsettled writes.
func (shared *sharing) finish(ctx context.Context) {
	if shared.offline != nil {
		return
	}
	renewed := shared.writer != nil && shared.writer.Committed && shared.writer.Renewals != nil
	if !renewed {
		shared.team.RenewLeases(ctx, shared.renewals)
	}
	for _, writer := range shared.settleFor {
		shared.team.Settle(ctx, writer)
	}
}

// watchShared hears of this clone's writes at once, from its replica, and of the others' by asking the database.
func (s *Store) watchShared(ctx context.Context, t *team.Team) (<-chan struct{}, error) {
	here, err := s.home.Watch(ctx)
	if err != nil {
		return nil, err
	}
	elsewhere := t.Watch(ctx)
	changes := make(chan struct{}, 1)
	go func() {
		defer close(changes)
		for open := true; open; {
			select {
			case _, open = <-here:
			case _, open = <-elsewhere:
			}
			select {
			case changes <- struct{}{}:
			default:
			}
		}
	}()
	return changes, nil
}

// checkStillIn fails with errTeamChanged unless the clone is in a given team or, for nil, in none.
func (s *Store) checkStillIn(t *team.Team) error {
	now, err := s.teams.Membership()
	if err != nil {
		return err
	}
	stillAlone := t == nil && now.URL == ""
	stillMember := t != nil && now == t.Membership
	if !stillAlone && !stillMember {
		return errTeamChanged
	}
	return nil
}
