package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/internal/store"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// Txn is one attempt at a use case: the store's transaction, the time, and who is
// calling. A use case may be attempted several times, so it must have no effect
// but on the transaction and its own result.
type Txn struct {
	*store.Tx
	Project *Project
	Now     time.Time
	Me      session.Session
	// Known says that me was on record before this transaction.
	Known bool

	Caller   session.Caller
	facts    *facts
	stale    map[session.ID]bool
	warnings []string
	// Refused is the first entry that broke a limit. It fails the transaction.
	Refused error
	// settings caches the configuration.
	settings map[string]string
}

// Read runs a use case that stores nothing. It sees the caller's session as a
// write would make it.
func Read[R any](ctx context.Context, p *Project, use func(*Txn) (R, error)) (R, error) {
	return Transact(ctx, p, "", use)
}

// Write runs a use case and stores all of its changes, or none, as one line of
// the log under the command's name.
func Write[R any](ctx context.Context, p *Project, command string, use func(*Txn) (R, error)) (R, error) {
	return Transact(ctx, p, command, use)
}

func Transact[R any](ctx context.Context, p *Project, command string, use func(*Txn) (R, error)) (R, error) {
	var result, none R
	who, err := p.caller(ctx)
	if err != nil {
		return none, err
	}
	run, writing := p.Store.View, command != ""
	if writing {
		run = p.Store.Update
	}
	known := &facts{values: map[string]any{}}
	var t *Txn
	for {
		err = run(ctx, func(tx *store.Tx) (err error) {
			t = &Txn{Tx: tx, Project: p, Now: p.Options.Now().UTC(), Caller: who, facts: known, stale: map[session.ID]bool{}}
			if err := t.resolveSession(); err != nil {
				return err
			}
			tx.At, tx.Session, tx.Command, tx.Source = t.Now, t.Me.ID, command, p.Options.Source
			if result, err = use(t); err == nil && writing {
				t.followIssues()
			}
			return cmp.Or(err, t.Refused)
		})
		if !errors.Is(err, ErrFactMissing) {
			break
		}
		if err = known.gather(ctx); err != nil {
			break
		}
	}
	if t != nil && p.Options.Trace != nil {
		p.Options.Trace("ran", "store", p.Store.Dir, "session", t.Me.ID, "actor", who.Actor, "worktree", who.Worktree, "err", err)
	}
	if t != nil && (t.Known || writing && err == nil) {
		t.checkIn()
	}
	if err != nil {
		return none, err
	}
	for _, warning := range t.warnings {
		p.Notify(warning)
	}
	return result, nil
}

// facts are what git said, kept from one attempt at a use case to the next.
type facts struct {
	values map[string]any
	gather func(context.Context) error
}

var ErrFactMissing = errors.New("a fact must be gathered outside the lock")

// Fact returns something that takes git, or any other slow work, to find out.
// None of that may run under the lock, so the first time a key is asked for, the
// attempt ends with an error that the use case must return; the fact is gathered
// with no lock held; and the use case is attempted again. The key must name all
// that gather depends on, and gather must not use the transaction.
func Fact[V any](t *Txn, key string, gather func(context.Context) (V, error)) (V, error) {
	known := t.facts
	value, ok := known.values[key].(V)
	if ok {
		return value, nil
	}
	known.gather = func(ctx context.Context) (err error) {
		known.values[key], err = gather(ctx)
		return err
	}
	return value, ErrFactMissing
}

// Warn tells the caller something, if the use case succeeds.
func (t *Txn) Warn(format string, args ...any) {
	t.warnings = append(t.warnings, fmt.Sprintf(format, args...))
}

// Today is the day where the caller is.
func (t *Txn) Today() todo.Date { return todo.DateOf(t.Now.Local()) }

// Each applies a use case to several issues, so that all change or none does.
func Each(ctx context.Context, p *Project, command string, refs []string, use func(*Txn, *todo.Issue) (api.Result, error)) ([]api.Result, error) {
	return Write(ctx, p, command, func(t *Txn) ([]api.Result, error) { return t.Each(refs, use) })
}

// Each takes no refs to mean the caller's focus.
func (t *Txn) Each(refs []string, use func(*Txn, *todo.Issue) (api.Result, error)) ([]api.Result, error) {
	if len(refs) == 0 {
		return t.EachFound([]string{""}, t.FindIssueOrFocus, use)
	}
	return t.EachFound(refs, t.FindIssue, use)
}

func (t *Txn) EachFound(refs []string, find func(string) (todo.Issue, error), use func(*Txn, *todo.Issue) (api.Result, error)) ([]api.Result, error) {
	results := make([]api.Result, 0, len(refs))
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
