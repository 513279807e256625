package coord

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/tandem/tandem/internal/store"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// txn is one attempt at a use case: the store's transaction, the time, and who is
// calling. A use case may be attempted several times, so it must have no effect
// but on the transaction and its own result.
type txn struct {
	*store.Tx
	p   *Project
	now time.Time
	me  session.Session
	// known says that me was on record before this transaction.
	known bool

	caller   session.Caller
	facts    *facts
	stale    map[session.ID]bool
	warnings []string
	// refused is the first entry that broke a limit. It fails the transaction.
	refused error
	// settings caches the configuration.
	settings map[string]string
}

// read runs a use case that stores nothing. It sees the caller's session as a
// write would make it.
func read[R any](ctx context.Context, p *Project, use func(*txn) (R, error)) (R, error) {
	return transact(ctx, p, "", use)
}

// write runs a use case and stores all of its changes, or none, as one line of
// the log under the command's name.
func write[R any](ctx context.Context, p *Project, command string, use func(*txn) (R, error)) (R, error) {
	return transact(ctx, p, command, use)
}

func transact[R any](ctx context.Context, p *Project, command string, use func(*txn) (R, error)) (R, error) {
	var result, none R
	who, err := p.caller(ctx)
	if err != nil {
		return none, err
	}
	run, writing := p.store.View, command != ""
	if writing {
		run = p.store.Update
	}
	known := &facts{values: map[string]any{}}
	var t *txn
	for {
		err = run(ctx, func(tx *store.Tx) (err error) {
			t = &txn{Tx: tx, p: p, now: p.opts.Now().UTC(), caller: who, facts: known, stale: map[session.ID]bool{}}
			if err := t.resolveSession(); err != nil {
				return err
			}
			tx.At, tx.Session, tx.Command, tx.Source = t.now, t.me.ID, command, p.opts.Source
			if result, err = use(t); err == nil && writing {
				t.followIssues()
			}
			return cmp.Or(err, t.refused)
		})
		if !errors.Is(err, errFactMissing) {
			break
		}
		if err = known.gather(ctx); err != nil {
			break
		}
	}
	if t != nil && p.opts.Trace != nil {
		p.opts.Trace("ran", "store", p.store.Dir, "session", t.me.ID, "actor", who.Actor, "worktree", who.Worktree, "err", err)
	}
	if t != nil && (t.known || writing && err == nil) {
		t.checkIn()
	}
	if err != nil {
		return none, err
	}
	for _, warning := range t.warnings {
		p.notify(warning)
	}
	return result, nil
}

// facts are what git said, kept from one attempt at a use case to the next.
type facts struct {
	values map[string]any
	gather func(context.Context) error
}

var errFactMissing = errors.New("a fact must be gathered outside the lock")

// fact returns something that takes git, or any other slow work, to find out.
// None of that may run under the lock, so the first time a key is asked for, the
// attempt ends with an error that the use case must return; the fact is gathered
// with no lock held; and the use case is attempted again. The key must name all
// that gather depends on, and gather must not use the transaction.
func fact[V any](t *txn, key string, gather func(context.Context) (V, error)) (V, error) {
	known := t.facts
	value, ok := known.values[key].(V)
	if ok {
		return value, nil
	}
	known.gather = func(ctx context.Context) (err error) {
		known.values[key], err = gather(ctx)
		return err
	}
	return value, errFactMissing
}

// warn tells the caller something, if the use case succeeds.
func (t *txn) warn(format string, args ...any) {
	t.warnings = append(t.warnings, fmt.Sprintf(format, args...))
}

// today is the day where the caller is.
func (t *txn) today() todo.Date { return todo.DateOf(t.now.Local()) }

// each applies a use case to several issues, so that all change or none does.
func each(ctx context.Context, p *Project, command string, refs []string, use func(*txn, *todo.Issue) (Result, error)) ([]Result, error) {
	return write(ctx, p, command, func(t *txn) ([]Result, error) { return t.each(refs, use) })
}

// each takes no refs to mean the caller's focus.
func (t *txn) each(refs []string, use func(*txn, *todo.Issue) (Result, error)) ([]Result, error) {
	if len(refs) == 0 {
		return t.eachFound([]string{""}, t.issueOrFocus, use)
	}
	return t.eachFound(refs, t.issue, use)
}

func (t *txn) eachFound(refs []string, find func(string) (todo.Issue, error), use func(*txn, *todo.Issue) (Result, error)) ([]Result, error) {
	results := make([]Result, 0, len(refs))
	for _, ref := range refs {
		issue, err := find(ref)
		if err != nil {
			return nil, err
		}
		result, err := use(t, &issue)
		if err != nil {
			return nil, err
		}
		results = append(results, result)
	}
	return results, nil
}
