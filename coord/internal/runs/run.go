package runs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"sync/atomic"

	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/submissions"
	"github.com/tandem/tandem/internal/agent/caller"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/rules/attempt"
	"github.com/tandem/tandem/internal/sys/port"
	"github.com/tandem/tandem/review"
	"github.com/tandem/tandem/session"
)

// namePrefix starts the TD_SESSION_ID of a run, and those of its agents.
const namePrefix = "run-"

// Run is one td run. Its methods are safe for concurrent use. It stores nothing until it opens an attempt or lands.
type Run struct {
	// p acts as the run's own session, which checks and lands.
	p      *engine.Project
	record attempt.Run
	// base is where the project's base was when the run began.
	base engine.Base
	// notify is the run.notify command.
	notify string
	// hasCheck says that land.check was set when the run began.
	hasCheck bool
	// agents counts the workers and reviewers, to give each a name.
	agents atomic.Int64
}

// Begin starts a run. It refuses now what would otherwise fail for every issue, after its agent had been paid for.
func Begin(ctx context.Context, p *engine.Project) (*Run, error) {
	if err := p.RequireGit(); err != nil {
		return nil, err
	}
	if err := p.Repo.RequireIdentity(ctx); err != nil {
		return nil, err
	}
	r := &Run{record: attempt.Run{ID: fmt.Sprintf("%08x", rand.Uint32()), Process: caller.Self()}}
	r.record.Host, _ = os.Hostname() // It is only a label.
	_, err := engine.Read(ctx, p, func(t *engine.Txn) (none struct{}, err error) {
		if assignment, startedByRun := t.Assignment(); startedByRun {
			return none, fault.New(fault.Forbidden, "td run started you for %s, so you may not start another run",
				assignment.Issue).WithHint("file further work with td create, and that run takes it up")
		}
		r.record.StartedBy = review.PartyOf(t.Me)
		r.base, err = submissions.BaseOf(t, t.Me.Worktree)
		if err != nil {
			return none, err
		}
		for _, key := range []string{engine.SetupKey, engine.CheckKey} {
			if _, err := t.TrustedCommand(key); err != nil {
				return none, err
			}
		}
		r.hasCheck = t.Setting(engine.CheckKey) != ""
		r.notify, err = t.TrustedCommand(engine.NotifyKey)
		return none, err
	})
	if err != nil {
		return nil, err
	}
	self := session.Actor{Kind: session.Script, Conversation: r.name(), Process: r.record.Process}
	r.p, err = p.ActingAs(self, r.name(), p.Dir)
	if err != nil {
		return nil, err
	}
	_, workerErr := r.projectText(attempt.Work)
	_, reviewerErr := r.projectText(attempt.Review)
	return r, cmp.Or(workerErr, reviewerErr)
}

func (r *Run) name() string { return namePrefix + r.record.ID }

// NotifyCommand is the run.notify setting, which may be empty.
func (r *Run) NotifyCommand() string { return r.notify }

// HasCheck reports whether land.check was set when the run began.
func (r *Run) HasCheck() bool { return r.hasCheck }

// End clears up after this run and any that were killed, and ends their sessions.
func (r *Run) End(ctx context.Context) error {
	tidyErr := r.Tidy(ctx)
	port.Sweep(r.p.Repo.CommonDir)
	over, err := engine.Read(ctx, r.p, func(t *engine.Txn) (over []session.Session, _ error) {
		for _, s := range t.Sessions().Running() {
			if hasDied(t, s) || (s.ID == t.Me.ID && t.Known) {
				over = append(over, s)
			}
		}
		return over, nil
	})
	if err != nil || len(over) == 0 {
		return errors.Join(tidyErr, err)
	}
	_, err = engine.WriteAs(ctx, r.p, over[0].ID, engine.RunsOwn, func(t *engine.Txn) (struct{}, error) {
		for _, s := range over {
			t.EndSession(s)
		}
		return struct{}{}, nil
	})
	for _, s := range over {
		r.p.Store.Forget(s)
	}
	return errors.Join(tidyErr, err)
}

// as acts as the session of an attempt's agent, in a directory.
func (r *Run) as(ctx context.Context, a attempt.Attempt, dir string) (*engine.Project, error) {
	// A run has read or written the attempt before it acts for it, so a team's database need not be asked again.
	actor, err := engine.Read(ctx, r.p.Replica(), func(t *engine.Txn) (session.Actor, error) {
		// Once the agent has called td, its session has its real conversation and process, which must be kept.
		if known := t.Sessions().Named(a.Name); len(known) > 0 {
			return known[0].Actor, nil
		}
		return session.Actor{Kind: a.Agent.Kind, Conversation: a.Name}, nil
	})
	if err != nil {
		return nil, err
	}
	return r.p.ActingAs(actor, a.Name, dir)
}
