package engine

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/tandem/tandem/internal/rules/conversation"
	"github.com/tandem/tandem/internal/store"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// Txn is one attempt at a use case: the store's transaction, the time, and who is
// calling. A use case may be attempted several times, so it must change nothing
// but the transaction and its own result.
type Txn struct {
	*store.Tx
	Project *Project
	Now     time.Time
	// Caller is who runs the command, and Me is the session that it acts in.
	Caller conversation.Caller
	Me     session.Session
	// Known says that Me was on record before this transaction.
	Known bool
	// Refused is the error of the first entry that broke a limit. It fails the transaction.
	Refused error

	facts    *facts
	warnings []string
	// rehearsal marks an attempt at a team's write that only gathers facts.
	rehearsal bool
	tidings
	// stale and settings remember answers for the length of the attempt.
	stale    map[session.ID]bool
	settings map[string]string
	// assumedTips are the commits that base branches are taken to be at. See [Txn.AssumeBase].
	assumedTips map[string]string
}

// access says whether a transaction's changes are stored or dropped.
type access int

const (
	reading access = iota
	writing
)

// Read runs a use case and stores nothing. The use case sees the caller's session as a write would make it.
func Read[R any](ctx context.Context, p *Project, use func(*Txn) (R, error)) (R, error) {
	return transact(ctx, p, reading, "", use)
}

// Write runs a use case and stores all of its changes, or none, as one transaction of
// the log under the command's name.
func Write[R any](ctx context.Context, p *Project, command string, use func(*Txn) (R, error)) (R, error) {
	return transact(ctx, p, writing, command, use)
}

// WriteUnless is Write for a command that has a dry run, which is a Read of the same use case.
func WriteUnless[R any](
	ctx context.Context, p *Project, dryRun bool, command string, use func(*Txn) (R, error),
) (R, error) {
	if dryRun {
		return Read(ctx, p, use)
	}
	return Write(ctx, p, command, use)
}

// WriteAs is Write on behalf of a given session, for a background process such as the capture worker. The
// process gets no session of its own, and the given session is neither renewed nor handed its notices.
func WriteAs[R any](
	ctx context.Context, p *Project, as session.ID, command string, use func(*Txn) (R, error),
) (R, error) {
	var result, none R
	last, err := p.run(ctx, writing, func(t *Txn) (err error) {
		t.Me, t.Known = t.Sessions().Get(as)
		t.Me.ID = as
		t.At, t.Session, t.Command = t.Now, as, command
		result, err = use(t)
		return err
	})
	if err != nil {
		return none, err
	}
	last.sendWarnings()
	return result, nil
}

// transact runs a use case in the caller's session.
func transact[R any](
	ctx context.Context, p *Project, mode access, command string, use func(*Txn) (R, error),
) (R, error) {
	var result, none R
	if mode == writing || !p.ReplicaOnly {
		p.Store.ConnectAhead()
	}
	who, err := p.caller(ctx)
	if err != nil {
		return none, err
	}
	last, err := p.run(ctx, mode, func(t *Txn) (err error) {
		t.Caller = who
		if err := t.resolveSession(); err != nil {
			return err
		}
		t.At, t.Session, t.Command, t.Source = t.Now, t.Me.ID, command, p.Options.Source
		// The use case may give an issue up or take one, and the caller is told the news of both.
		t.gatherNews()
		t.lookAtRefusal()
		result, err = use(t)
		if err == nil && mode == writing {
			err = t.keepToAssignment()
		}
		beingStored := mode == writing && err == nil
		if t.Known || beingStored {
			t.renewOwnLease()
		}
		if err == nil && mode == writing {
			t.gatherNews()
		}
		return err
	})
	if last == nil {
		return none, err
	}
	last.trace(err)
	stored := mode == writing && err == nil
	if last.Known || stored {
		last.checkIn()
	}
	last.tellNews()
	last.updateRefusal(err)
	if err != nil {
		return none, err
	}
	last.sendWarnings()
	return result, nil
}

// run attempts a use case until it has all the facts that it asks for. It returns
// the last attempt, which is nil if the store could not be opened.
func (p *Project) run(ctx context.Context, mode access, use func(*Txn) error) (last *Txn, err error) {
	known := newFacts()
	rehearsal := false
	attemptIn := func(inStore func(context.Context, func(*store.Tx) error) error) error {
		return known.gatherFor(ctx, func() error {
			return inStore(ctx, func(tx *store.Tx) error {
				last = &Txn{Tx: tx, Project: p, Now: p.Options.Now().UTC(), facts: known, stale: map[session.ID]bool{}}
				last.rehearsal = rehearsal
				err := use(last)
				if err == nil && mode == writing {
					last.updateLocksOfChangedIssues()
				}
				return cmp.Or(err, last.Refused)
			})
		})
	}
	switch {
	case mode == reading && p.ReplicaOnly:
		err = attemptIn(p.Store.ViewReplica)
	case mode == reading && p.online:
		err = attemptIn(p.Store.ViewOnline)
	case mode == reading:
		err = attemptIn(p.Store.View)
	case p.InTeam():
		// Each attempt at a write queues for a turn. A rehearsal on the replica gathers the facts first, so that
		// one is nearly always enough. Whatever it concludes may be out of date, and is dropped.
		rehearsal = true
		_ = attemptIn(p.Store.ViewReplica)
		rehearsal = false
		last = nil
		err = attemptIn(p.Store.Update)
	default:
		err = attemptIn(p.Store.Update)
	}
	return last, err
}

func (t *Txn) trace(err error) {
	trace := t.Project.Options.Trace
	if trace == nil {
		return
	}
	trace("ran", "store", t.Project.Store.Dir, "session", t.Me.ID,
		"actor", t.Caller.Actor, "worktree", t.Caller.Worktree, "err", err)
}

// Warn tells the caller something, if the use case succeeds.
func (t *Txn) Warn(format string, args ...any) {
	t.warnings = append(t.warnings, fmt.Sprintf(format, args...))
}

func (t *Txn) sendWarnings() {
	for _, warning := range t.warnings {
		t.Project.Notify(warning)
	}
}

// Today is the day where the caller is.
func (t *Txn) Today() todo.Date { return todo.DateOf(t.Now.Local()) }
