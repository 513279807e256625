package engine

import (
	"slices"

	"github.com/tandem/tandem/internal/git"
	"github.com/tandem/tandem/internal/rules/attempt"
	"github.com/tandem/tandem/internal/rules/conversation"
	"github.com/tandem/tandem/session"
)

// NotifyKey is the setting that holds the command which hears of a run's questions, its blocked issues and its end.
const NotifyKey = "run.notify"

// ActingAs is the project as another caller sees it: an actor under a TD_SESSION_ID, in a directory. td run
// claims, commits and submits this way, so that its agents are the implementers and whoever started it is not.
//
// It passes on no notices, which are for the agent itself to hear.
func (p *Project) ActingAs(actor session.Actor, name, dir string) (*Project, error) {
	other := *p
	other.Options.Env = append(slices.Clip(p.Options.Env), "TD_SESSION_ID="+name)
	other.Options.Notify = nil
	other.Identified = func() (conversation.Caller, error) {
		return conversation.Caller{Caller: session.Caller{Actor: actor, Forced: name}}, nil
	}
	other.Dir = dir
	other.forRun = true
	var err error
	other.Repo, err = git.Discover(dir, other.Options.Env)
	return &other, err
}

// Assignment is the attempt for which td run started the caller, if it did.
func (t *Txn) Assignment() (attempt.Attempt, bool) {
	if t.Me.Forced == "" {
		return attempt.Attempt{}, false
	}
	return t.Attempts().Named(t.Me.Forced)
}

// RunsOwn is the command under which a run keeps its books, also when it acts as one of its agents.
const RunsOwn = "run"

// keepToAssignment refuses a write by which a run's agent goes beyond its job. It looks at what the write has changed,
// so that it holds for every command that could make the change.
func (t *Txn) keepToAssignment() error {
	if t.Command == RunsOwn {
		return nil
	}
	assignment, startedByRun := t.Assignment()
	if !startedByRun {
		return t.leaveToWorker()
	}
	for before, after := range t.Issues().Changed() {
		if err := assignment.MayChange(before, after, t.Me.ID); err != nil {
			return err
		}
	}
	return nil
}

// leaveToWorker is keepToAssignment for a caller that no run knows by name, but that may be one's worker all the same.
func (t *Txn) leaveToWorker() error {
	// A worker is never in the main worktree, so the commands there are spared the look.
	if t.Caller.Worktree.IsMain() {
		return nil
	}
	for _, worker := range t.Attempts().In(t.Caller.Worktree) {
		if !worker.LooksLikeItsWorker(t.Caller.Caller) {
			continue
		}
		for before, after := range t.Issues().Changed() {
			if err := worker.MayChangeUnderAnotherName(before, after); err != nil {
				return err
			}
		}
	}
	return nil
}
