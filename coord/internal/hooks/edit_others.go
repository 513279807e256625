package hooks

import (
	"cmp"
	"fmt"

	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/finding"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/lists"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
	"github.com/tandem/tandem/workspace"
)

// checkOtherWork looks at the other issues that a file is linked to. If another session is changing the file for one
// of them, it either refuses the edit or, once for each such issue, advises of it.
func (e *editing) checkOtherWork(file string, exclusive bool) error {
	globs := finding.GlobsOver(e.t, journal.Subject{Path: file, Exists: true})
	ownLink := linkBetween(e.t, e.issue.ID, file, globs)
	for _, id := range issuesLinkedTo(e.t, file, globs) {
		// A file with a long past is linked to many settled issues. Each is noted among the session's hints, so that
		// only the first edit has to load it.
		hintKey := file + "\t" + string(id)
		settledKey := hintKey + "\tsettled"
		if e.hinted[settledKey] {
			continue
		}
		issue, _ := e.t.Issues().Get(id)
		if issue.Settled() {
			e.markHinted(settledKey)
			continue
		}
		otherLink := linkBetween(e.t, id, file, globs)
		other, atWork := otherWorker(e.t, &issue, otherLink)
		if !atWork {
			continue
		}

		edit := workspace.ContestedEdit{
			Worktree:   e.t.Me.Worktree,
			OwnLink:    ownLink,
			OtherLink:  otherLink,
			OtherIssue: &issue,
			Other:      other,
			OtherStale: e.t.IsStale(other),
		}
		situation := fmt.Sprintf("%s is being changed by %s for %s %q%s",
			file, e.t.DescribeSession(other.ID), id, text.Clip(issue.Title, 80), engine.PendingSuffix(&issue))
		if edit.Refused(exclusive) {
			return refuseEdit(edit, situation)
		}
		if e.markHinted(hintKey) {
			advice := situation + ". `td conflicts` shows whether your changes merge with those."
			e.outcome.advice = append(e.outcome.advice, advice)
		}
	}
	return nil
}

func refuseEdit(edit workspace.ContestedEdit, situation string) error {
	if edit.SameWorktree() {
		return fault.New(fault.Locked, "%s, in the same worktree as you", situation).
			WithHint("work on other files, or in a worktree of your own: td workspace new NAME")
	}
	return fault.New(fault.Locked, "%s", situation).
		WithHint("work on other files, or wait for it with: td wait %s --for landed", edit.OtherIssue.ID)
}

// issuesLinkedTo lists the issues that are linked to a file, by its name or by one of the globs.
func issuesLinkedTo(t *engine.Txn, file string, globs []todo.Link) []todo.ID {
	ids := t.Links().IssuesAt(file)
	for _, glob := range globs {
		ids = append(ids, glob.Issue)
	}
	return lists.Distinct(ids)
}

// linkBetween returns an issue's link to a file. Failing that it returns the issue's glob that covers the file, and
// failing that the zero Link.
func linkBetween(t *engine.Txn, id todo.ID, file string, globs []todo.Link) todo.Link {
	if link, ok := t.Links().Get(id, file); ok {
		return link
	}
	for _, glob := range globs {
		if glob.Issue == id {
			return glob
		}
	}
	return todo.Link{}
}

// otherWorker returns the session behind an issue's link to a file, and reports whether that is somebody other than
// the caller whose changes to the file are still under way.
func otherWorker(t *engine.Txn, issue *todo.Issue, link todo.Link) (worker session.Session, atWork bool) {
	worker, known := t.Sessions().Get(cmp.Or(issue.Claim.Session, link.Session))
	if !known || link.Role == todo.RoleReference {
		return worker, false
	}
	ownWork := worker.Line == t.Me.Line || t.PassesToMe(issue)
	if ownWork {
		return worker, false
	}
	// Finished work that has yet to be merged still matters, even if its session is gone.
	if engine.PendingSuffix(issue) != "" {
		return worker, true
	}
	if issue.Claim.Held() {
		return worker, !t.IsStale(worker)
	}
	// A session can edit for an issue without starting it. Its link then counts while it has the issue in focus.
	for _, id := range t.Focuses().On(issue.ID) {
		focused, _ := t.Sessions().Get(id)
		if focused.Line == worker.Line {
			return focused, !t.IsStale(focused)
		}
	}
	return worker, false
}
