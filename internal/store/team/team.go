// Package team connects a clone to its team's log, which is in PostgreSQL.
//
// The database is the one authority. The clone's own log file is a replica: it only ever gains lines that the database
// has. A transaction asks the database for the lines that the replica lacks, sees both as one [Log], and appends to the
// database.
package team

import (
	"context"
	"errors"
	"os"
	"sync"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/store/postgres"
	"github.com/tandem/tandem/internal/store/storedir"
	"github.com/tandem/tandem/session"
)

// Team is one clone's connection to its team. It is safe for concurrent use.
type Team struct {
	Membership
	*postgres.Database
	dirs *storedir.Dirs

	mu sync.Mutex
	// slowFailure is the last error that took long to come, and retryAt is when the database is next worth trying.
	slowFailure error
	retryAt     time.Time
}

// New returns the team that a membership names. It does not connect.
func New(dirs *storedir.Dirs, membership Membership) (*Team, error) {
	db, err := postgres.Open(membership.URL, membership.Project)
	if err != nil {
		return nil, err
	}
	return &Team{Membership: membership, Database: db, dirs: dirs}, nil
}

// Hear returns what the database has after the replica's last line.
func (t *Team) Hear(ctx context.Context, after postgres.Mark) (news postgres.News, err error) {
	err = t.ask(ctx, func(ctx context.Context) error {
		news, err = t.News(ctx, after)
		return err
	})
	return news, err
}

// ask runs the first question of a transaction.
//
// A command makes several transactions, and each would wait as long as the first for a server that does not answer.
// So a failure that was slow in coming stands for a few seconds.
func (t *Team) ask(ctx context.Context, question func(context.Context) error) error {
	began := time.Now()
	if err := t.recentFailure(began); err != nil {
		return err
	}
	ctx, cancel := withHalfTheTime(ctx)
	defer cancel()
	err := question(ctx)
	if err == nil {
		t.noteHeard(began)
	}
	wasSlow := time.Since(began) > 500*time.Millisecond
	if wasSlow && fault.Is(err, fault.Unreachable) {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.slowFailure = err
		t.retryAt = time.Now().Add(3 * time.Second)
	}
	return err
}

func (t *Team) recentFailure(now time.Time) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if now.Before(t.retryAt) {
		return t.slowFailure
	}
	return nil
}

// withHalfTheTime leaves a caller that has a deadline, as a hook does, the time to answer without the database.
func withHalfTheTime(ctx context.Context) (context.Context, context.CancelFunc) {
	deadline, limited := ctx.Deadline()
	if !limited {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, time.Until(deadline)/2)
}

// IsLostHistory reports whether an error means that the database lacks some of what the replica has.
func IsLostHistory(err error) bool {
	return errors.Is(err, postgres.ErrLacksLine) || errors.Is(err, postgres.ErrNoProject)
}

// Explain words the errors that mean that the database has lost history, and leaves any other as it is.
func (t *Team) Explain(err error) error {
	alreadyWorded := fault.Is(err, fault.Conflict)
	if !IsLostHistory(err) || alreadyWorded {
		return err
	}
	const what = "%w, as if it had been restored to an earlier point; this clone has dropped nothing, and writes nothing"
	return fault.New(fault.Conflict, what, err).
		WithHint("send back what it lost with `td team init`, from the clone that has most")
}

// The times between two looks at the database, for a watcher. They are short while others are writing.
const (
	shortestPoll = 100 * time.Millisecond
	longestPoll  = 2 * time.Second
)

// Watch signals whenever the team's log may have changed, until ctx ends and the channel is closed. It polls, since
// LISTEN does not work through a pooler.
func (t *Team) Watch(ctx context.Context) <-chan struct{} {
	changes := make(chan struct{}, 1)
	go func() {
		defer close(changes)
		var known postgres.Mark
		for pause := shortestPoll; ; pause = min(2*pause, longestPoll) {
			select {
			case <-ctx.Done():
				return
			case <-time.After(pause):
			}
			end, err := t.End(ctx)
			if err != nil || end == known {
				continue
			}
			known = end
			pause = shortestPoll / 2
			select {
			case changes <- struct{}{}:
			default:
			}
		}
	}()
	return changes
}

// RenewLeases renews some leases, if there are any. A failure is not the command's, and its next one tries again.
func (t *Team) RenewLeases(ctx context.Context, lengths map[session.ID]time.Duration) {
	if len(lengths) == 0 {
		return
	}
	ctx, cancel := withHalfTheTime(ctx)
	defer cancel()
	if err := t.Renew(ctx, t.renewal(lengths)); err != nil {
		t.dirs.Trace("could not renew leases", "err", err)
	}
}

// Announce adds the clone to the team's list.
func (t *Team) Announce(ctx context.Context) error { return t.Enrol(ctx, t.Clone, hostName()) }

func (t *Team) renewal(lengths map[session.ID]time.Duration) postgres.Renewal {
	return postgres.Renewal{Clone: t.Clone, Host: hostName(), Lengths: lengths}
}

func hostName() string {
	name, _ := os.Hostname() // it is only shown
	return name
}
