package hooks

import (
	"context"
	"strings"
	"time"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/linking"
	"github.com/tandem/tandem/coord/internal/locking"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/store"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// editWaitLimit is how long an allowed edit waits for the store's lock. The agent stands still meanwhile, and giving
// up costs little: a file that could not be linked now is linked at its next edit.
const editWaitLimit = 3 * time.Second

// Edit refuses, with the code locked, an edit that would collide with another session's work. Otherwise it links the
// files to the caller's issue, and returns advice: who else is changing them, and what was learnt about them before.
// An error with any other code is no reason to stop the edit.
func Edit(ctx context.Context, p *engine.Project, paths []string, advise bool) (advice []string, err error) {
	files := projectFiles(p, paths)
	if len(files) == 0 {
		return nil, nil
	}
	attempt := func(t *engine.Txn) (editOutcome, error) { return newEditing(t, advise).run(files) }

	// Most edits are of a file that is linked already, so a read settles them with no lock and no write to disk.
	outcome, err := engine.Read(ctx, p, attempt)
	if err == nil && outcome.unchecked != nil {
		return outcome.advice, outcome.unchecked
	}
	if err == nil && outcome.needsWrite {
		ctx, cancel := context.WithTimeout(ctx, editWaitLimit)
		defer cancel()
		outcome, err = engine.Write(ctx, p, "edit", attempt)
	}
	if err == nil && advise {
		p.Store.MarkHinted(outcome.session, outcome.newHints)
	}
	return outcome.advice, err
}

// projectFiles turns paths into paths from the top of their worktree. It leaves out those that are in no worktree,
// and git's and Tandem's own files.
func projectFiles(p *engine.Project, paths []string) []string {
	var files []string
	for _, place := range p.Places(paths) {
		top, _, _ := strings.Cut(place.File(), "/")
		if place.Root != "" && top != ".git" && top != store.DirName {
			files = append(files, place.File())
		}
	}
	return files
}

// editOutcome is the result of an edit that was allowed.
type editOutcome struct {
	session session.ID
	advice  []string
	// newHints are the keys of the hints that the session has now been given, and is not to be given again.
	newHints []string
	// needsWrite says that there is something to store, such as a new link.
	needsWrite bool
	// unchecked says why a lock that another clone has just taken would have been missed, if it would.
	unchecked error
}

// editing is the state of one attempt at an edit.
type editing struct {
	t *engine.Txn
	// issue is the one that the caller works on, or else the zero Issue.
	issue todo.Issue
	// advise says that the agent can show advice, so that it is worth looking up what was learnt before.
	advise bool
	// hinted has the key of each hint that the session has been given, in this edit or an earlier one.
	hinted  map[string]bool
	outcome editOutcome
}

func newEditing(t *engine.Txn, advise bool) *editing {
	issue, _ := currentWork(t)
	return &editing{
		t:       t,
		issue:   issue,
		advise:  advise,
		hinted:  t.Project.Store.Hinted(t.Me.ID),
		outcome: editOutcome{session: t.Me.ID},
	}
}

// run checks the files against the locks and against other sessions' work, and then links them.
func (e *editing) run(files []string) (editOutcome, error) {
	if err := api.Refusal(locking.ObstaclesTo(e.t, files...)); err != nil {
		return editOutcome{}, err
	}
	autoLocks := engine.AutoLocks(e.t.Setting(engine.AutoLocksKey))
	for _, file := range files {
		if autoLocks != engine.AutoOff && !e.t.EverybodyTouches(file) {
			if err := e.checkOtherWork(file, autoLocks == engine.AutoExclusive); err != nil {
				return editOutcome{}, err
			}
		}
		if e.advise && e.markHinted(file) {
			e.outcome.advice = append(e.outcome.advice, earlierLessons(e.t, file, e.issue.ID)...)
		}
	}
	if err := e.link(files); err != nil {
		return editOutcome{}, err
	}
	e.outcome.needsWrite = e.t.Changed()
	if offline := e.t.Offline(); offline != nil {
		why := fault.From(offline)
		e.outcome.unchecked = fault.New(why.Code, "a lock on %s could not be checked: %w", files[0], offline).
			WithHint("%s", why.Hint)
	}
	return e.outcome, nil
}

// link ties the files to the caller's issue, if it has one and they are not tied to it already.
func (e *editing) link(files []string) error {
	if e.issue.ID == "" {
		return nil
	}
	root := e.t.Project.RootOf(e.t.Me.Worktree)
	var links []todo.Link
	for _, file := range files {
		if _, linked := e.t.Links().Get(e.issue.ID, file); !linked {
			links = append(links, todo.Link{Path: file, SHA: linking.ContentHash(root, file)})
		}
	}
	return linking.Store(e.t, &e.issue, links...)
}

// markHinted notes that the session has been given a hint, and reports whether that is the first time.
func (e *editing) markHinted(key string) (first bool) {
	if e.hinted[key] {
		return false
	}
	e.hinted[key] = true
	e.outcome.newHints = append(e.outcome.newHints, key)
	return true
}
