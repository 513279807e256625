package locking

import (
	"context"
	"fmt"
	"slices"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/lists"
	"github.com/tandem/tandem/internal/store"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/workspace"
)

// showWait lets others see that the caller waits for some patterns, until end is called.
func showWait(ctx context.Context, p *engine.Project, patterns []workspace.Pattern) (end func()) {
	wait, err := engine.ReadAndRegister(ctx, p, func(t *engine.Txn) (store.LockWait, error) {
		return store.LockWait{Session: t.Me.ID, Patterns: patterns, Since: t.Now}, nil
	})
	if err == nil {
		end, err = p.Store.BeginLockWait(ctx, wait)
	}
	if err != nil {
		p.Notify("others cannot see that you wait: " + err.Error())
		return func() {}
	}
	return end
}

// addWaiters notes on each lock who waits for it, the longest first.
func addWaiters(t *engine.Txn, infos []api.LockInfo) {
	waits := t.Project.Store.LockWaits()
	slices.SortFunc(waits, func(a, b store.LockWait) int { return a.Since.Compare(b.Since) })
	for _, wait := range waits {
		waiter := api.LockWaiter{Session: wait.Session, Name: t.NameOf(wait.Session), Since: wait.Since}
		for n := range infos {
			lock := &infos[n]
			inTheWay := func(pattern workspace.Pattern) bool {
				return t.NewLock(pattern, wait.Session, "").Overlaps(lock.Lock, t.Project.LetterCase())
			}
			if lock.Session == wait.Session || !slices.ContainsFunc(wait.Patterns, inTheWay) {
				continue
			}
			if lock.Queue == nil {
				lock.Queue = &api.LockQueue{}
			}
			*lock.Queue = append(*lock.Queue, waiter)
		}
	}
}

// forgetRefusal forgets what a line of sessions was refused, if it has just been granted some of that.
func forgetRefusal(p *engine.Project, line session.ID, granted []workspace.Pattern) {
	for _, refused := range p.Store.Refusal(line).Patterns {
		overlaps := func(pattern workspace.Pattern) bool { return pattern.Overlaps(refused, p.LetterCase()) }
		if slices.ContainsFunc(granted, overlaps) {
			p.Store.ForgetRefusal(line)
		}
	}
}

// warnIfOutdated tells a caller that waited for some files that its copies lack what has landed meanwhile.
// To edit those would make the very conflict that the lock was to prevent.
func warnIfOutdated(ctx context.Context, p *engine.Project, patterns []workspace.Pattern) {
	if p.Repo == nil {
		return
	}
	base, changed, err := changedOnBase(ctx, p)
	if err != nil {
		p.Notify("cannot tell whether your copies of the locked files are up to date: " + err.Error())
		return
	}
	outdated := slices.DeleteFunc(changed, func(file string) bool {
		covers := func(pattern workspace.Pattern) bool { return pattern.Covers(file, p.LetterCase()) }
		return !slices.ContainsFunc(patterns, covers)
	})
	if len(outdated) > 0 {
		p.Notify(fmt.Sprintf("%s changed on %s, so your copy is out of date; merge first: git merge %s",
			lists.JoinFirst(5, outdated, ", "), base, text.ShellPath(base)))
	}
}

// changedOnBase lists the files that the caller's base has changed since the caller's branch left it.
func changedOnBase(ctx context.Context, p *engine.Project) (branch string, files []string, err error) {
	layout, err := p.Layout(ctx)
	if err != nil {
		return "", nil, err
	}
	base, err := layout.Base(ctx, p.CurrentWorktree())
	if err != nil || base.Tip == "" {
		return "", nil, err
	}
	head, err := p.Repo.Resolve(ctx, p.Repo.Here, "HEAD")
	if err != nil {
		return "", nil, err
	}
	fork, err := p.Repo.ForkPoint(ctx, head, base.Tip, base.Squashed)
	if err != nil {
		return "", nil, err
	}
	files, err = p.Repo.ChangedFiles(ctx, fork, base.Tip)
	return base.Branch, files, err
}
