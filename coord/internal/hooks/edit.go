package hooks

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/finding"
	"github.com/tandem/tandem/coord/internal/journaling"
	"github.com/tandem/tandem/coord/internal/linking"
	"github.com/tandem/tandem/coord/internal/locking"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/lists"
	"github.com/tandem/tandem/internal/store"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// editPatience is how long an edit that nothing forbids waits for the store's lock. The agent stands still meanwhile,
// and a file that could not be linked is linked at its next edit.
const editPatience = 3 * time.Second

// editing is one attempt at an edit.
type editing struct {
	*engine.Txn
	advise bool
	// issue is the zero Issue if the caller works on none.
	issue  todo.Issue
	hinted map[string]bool
	editOutcome
}

type editOutcome struct {
	to       session.ID
	advice   []string
	newHints []string
	changed  bool
}

// Edit refuses, with the code locked, an edit that would collide with another
// session's work. Otherwise it links the files to the caller's issue, and says who
// else is on them and what was learnt about them before. An error of any other
// code is no reason to stop the edit.
func Edit(ctx context.Context, p *engine.Project, edit api.Edit) (advice []string, err error) {
	var files []string
	for _, pl := range p.Places(edit.Files) {
		if top, _, _ := strings.Cut(pl.File(), "/"); pl.Root != "" && top != ".git" && top != store.DirName {
			files = append(files, pl.File())
		}
	}
	if len(files) == 0 {
		return nil, nil
	}
	attempt := func(t *engine.Txn) (editOutcome, error) {
		e := &editing{Txn: t, advise: edit.Advise, hinted: t.Project.Store.Hinted(t.Me.ID), editOutcome: editOutcome{to: t.Me.ID}}
		e.issue, _ = currentWork(t)
		err := e.edit(files)
		e.changed = t.Changed()
		return e.editOutcome, err
	}
	// Most edits are of a file that is linked already, and need neither the lock nor a sync.
	result, err := engine.Read(ctx, p, attempt)
	if err == nil && result.changed {
		ctx, cancel := context.WithTimeout(ctx, editPatience)
		defer cancel()
		result, err = engine.Write(ctx, p, "edit", attempt)
	}
	if err == nil && edit.Advise {
		p.Store.MarkHinted(result.to, result.newHints)
	}
	return result.advice, err
}

func (e *editing) edit(files []string) error {
	if err := api.Refusal(locking.ObstaclesTo(e.Txn, files...)); err != nil {
		return err
	}
	auto := engine.AutoLocks(e.Setting(engine.AutoLocksKey))
	var links []todo.Link
	for _, file := range files {
		_, linked := e.Links().Get(e.issue.ID, file)
		if auto != engine.AutoOff && !e.EverybodyTouches(file) {
			if err := e.meetOthers(file, auto); err != nil {
				return err
			}
		}
		if e.advise && e.firstTime(file) {
			e.recall(file)
		}
		if !linked && e.issue.ID != "" {
			links = append(links, todo.Link{Path: file, SHA: linking.ContentHash(e.Project.RootOf(e.Me.Worktree), file)})
		}
	}
	if e.issue.ID == "" {
		return nil
	}
	return linking.Store(e.Txn, &e.issue, links...)
}

func (e *editing) firstTime(about ...string) bool {
	key := strings.Join(about, "\t")
	if e.hinted[key] {
		return false
	}
	e.hinted[key], e.newHints = true, append(e.newHints, key)
	return true
}

// meetOthers refuses the file, or advises of the other work that it is linked to.
// Of two who both have a link, only the later is refused, so one can always go on.
func (e *editing) meetOthers(file string, auto engine.AutoLocks) error {
	globs := finding.GlobsOver(e.Txn, journal.Subject{Path: file, Exists: true})
	ids := e.Links().IssuesAt(file)
	for _, glob := range globs {
		ids = append(ids, glob.Issue)
	}
	// An issue's link to the very file says more than a glob of its own.
	linkOf := func(id todo.ID) todo.Link {
		link, exact := e.Links().Get(id, file)
		if i := slices.IndexFunc(globs, func(l todo.Link) bool { return l.Issue == id }); !exact && i >= 0 {
			return globs[i]
		}
		return link
	}
	own := linkOf(e.issue.ID)
	for _, id := range lists.Distinct(ids) {
		if e.hinted[file+"\t"+string(id)+"\tsettled"] {
			continue
		}
		issue, _ := e.Issues().Get(id)
		if issue.Settled() {
			// Noted, so that a file with a long past is slow to edit only once.
			e.firstTime(file, string(id), "settled")
			continue
		}
		link := linkOf(id)
		worker, present := workerOn(e.Txn, &issue, link)
		if !present {
			continue
		}
		fact := fmt.Sprintf("%s is being changed by %s for %s %q", file, e.DescribeSession(worker.ID), id, text.Clip(issue.Title, 80))
		fact += engine.PendingSuffix(&issue)
		together := issue.Status != todo.Closed && !e.IsStale(worker) && cmp.Or(issue.Claim.Worktree, worker.Worktree) == e.Me.Worktree
		switch first := own.Path == "" || !own.At.Before(link.At); {
		case first && together:
			return fault.New(fault.Locked, "%s, in the same worktree as you", fact).
				WithHint("work on other files, or in a worktree of your own: td workspace new NAME")
		case first && auto == engine.AutoExclusive:
			return fault.New(fault.Locked, "%s", fact).WithHint("work on other files, or wait for it with: td wait %s --for landed", id)
		case e.firstTime(file, string(id)):
			e.advice = append(e.advice, fact+". `td conflicts` shows whether your changes merge with those.")
		}
	}
	return nil
}

// workerOn is the session, other than the caller, whose work a link still stands for.
func workerOn(t *engine.Txn, issue *todo.Issue, link todo.Link) (worker session.Session, present bool) {
	worker, known := t.Sessions().Get(cmp.Or(issue.Claim.Session, link.Session))
	switch {
	case !known, link.Role == todo.RoleReference, worker.Line == t.Me.Line, t.PassesToMe(issue):
		return worker, false
	case engine.PendingSuffix(issue) != "":
		return worker, true
	case issue.Claim.Held():
		return worker, !t.IsStale(worker)
	}
	// Nobody holds the issue, so the link lasts as long as its maker's focus does.
	for _, id := range t.Focuses().On(issue.ID) {
		if focused, _ := t.Sessions().Get(id); focused.Line == worker.Line {
			return focused, !t.IsStale(focused)
		}
	}
	return worker, false
}

// recall advises of the rejections and constraints that concern a file.
func (e *editing) recall(file string) {
	const issuesRead, reasonsShown, reasonBytes = 30, 3, 240
	subject := journal.Subject{Path: file, Exists: true}
	issues := slices.DeleteFunc(e.LoadIssues(journaling.Concerning(e.Txn, subject)), func(i todo.Issue) bool { return i.Deleted() })
	slices.SortFunc(issues, func(a, b todo.Issue) int { return b.ActiveAt().Compare(a.ActiveAt()) })
	var reasons []journal.Reason
	for _, issue := range issues[:min(len(issues), issuesRead)] {
		for _, reason := range e.PackOf(issue).Why(subject) {
			// The caller's own issue is in its briefing, and names the file only by this hook's link.
			// Nor does it say much of an issue that it changed go.sum.
			if reason.Type != journal.Decision && (!reason.Indirect || issue.ID != e.issue.ID && !e.EverybodyTouches(file)) {
				reasons = append(reasons, reason)
			}
		}
	}
	if len(reasons) == 0 {
		return
	}
	slices.SortStableFunc(reasons, journaling.DirectFirst)
	e.advice = append(e.advice, fmt.Sprintf("Recorded earlier about %s (all of it: td why %s):", file, text.ShellPath(file)))
	for _, reason := range reasons[:min(len(reasons), reasonsShown)] {
		kind := string(reason.Type)
		if reason.Suggested {
			kind = "suggested " + kind
		}
		e.advice = append(e.advice, fmt.Sprintf("- %s in %s: %s", kind, reason.Issue, text.Clip(text.Line(reason.Text), reasonBytes)))
	}
}
