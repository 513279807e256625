package removal

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/todo"
)

// Request is how firmly a removal was asked for.
type Request int

const (
	// Tidy is `workspace prune` and `land --rm`, where nobody picked this workspace.
	Tidy Request = iota
	// Named is `workspace rm`.
	Named
	// Forced is `workspace rm --force`.
	Forced
)

// Decision is what to do with a worktree.
type Decision struct {
	// Keep is why it stays. If it is nil, the worktree goes.
	Keep *fault.Error
	// Merged says that the base has all of the work, so the branch is of no more use.
	Merged bool
	// Overridden describes the work that a forced removal destroys.
	Overridden []string
	// Rescue lists the submodules to copy first. The project's own commits may name theirs, and
	// could never be checked out again without them.
	Rescue []Nested
}

// Decide keeps a worktree that holds, or might hold, anybody's work.
func Decide(f Facts, request Request) Decision {
	if refusal := f.unremovable(); refusal != nil {
		return Decision{Keep: refusal}
	}
	decision := Decision{Merged: f.Unreadable == nil && len(f.Unmerged) == 0 && len(f.Unlanded) == 0}
	losses := slices.Concat(f.misplaced(), f.uncommitted(), f.inNestedRepositories(), f.onNoBranch())

	if request == Forced {
		for _, loss := range losses {
			decision.Overridden = append(decision.Overridden, loss.Message)
		}
		for _, nested := range f.Contents.Nested {
			if nested.Submodule && len(nested.Unpushed) > 0 {
				decision.Rescue = append(decision.Rescue, nested)
			}
		}
		return decision
	}

	objections := slices.Concat(losses, f.notLanded(), f.inUse())
	if request == Tidy {
		objections = append(objections, f.notFinished()...)
	}
	if len(objections) > 0 {
		return Decision{Keep: objections[0]}
	}
	return decision
}

// unremovable gives the refusals that --force does not override.
func (f Facts) unremovable() *fault.Error {
	switch {
	case f.Main:
		return fault.New(fault.Forbidden, "%s is the main worktree, which cannot be removed", f.Path)
	case f.Current:
		return fault.New(fault.Conflict, "you are in workspace %s", f.Name).WithHint("remove it from another worktree")
	case len(f.Inner) > 0:
		return f.refuse(fault.Conflict, "holds another worktree, %s", f.Inner[0]).WithHint("remove that one first")
	case f.Locked:
		state := "is locked in git"
		if f.LockReason != "" {
			state += ": " + text.Clip(text.Line(f.LockReason), 100)
		}
		return f.refuse(fault.Conflict, "%s", state).
			WithHint("if the lock is not needed: git worktree unlock %s", text.ShellWord(f.Path))
	default:
		return nil
	}
}

// misplaced objects to cutting off files that still exist. Git cannot repair a worktree once its
// record is gone, and the staged changes go with that record.
func (f Facts) misplaced() []*fault.Error {
	var refusal *fault.Error
	switch {
	case f.Whereabouts == Disconnected:
		refusal = f.refuse(fault.Conflict, "is at %s, which does not lead back to this repository", f.Path).
			WithHint("if the repository was moved, run: git worktree repair; to forget the workspace: %s", f.force())
	case f.Whereabouts == Moved && f.MovedTo != "":
		refusal = f.refuse(fault.Conflict, "was moved to %s", f.MovedTo).
			WithHint("reconnect it with: git worktree repair %s", text.ShellWord(f.MovedTo))
	case f.Whereabouts == Moved:
		refusal = f.refuse(fault.Conflict, "was moved from %s, and still exists", f.Path).
			WithHint("reconnect it with: git worktree repair NEW-PATH; or forget it with: %s", f.force())
	default:
		return nil
	}
	return []*fault.Error{refusal}
}

func (f Facts) uncommitted() []*fault.Error {
	var refusals []*fault.Error
	c := f.Contents
	if c.Stopped != "" {
		state := "is in the middle of a git " + c.Stopped
		if c.Autostash != "" {
			state += fmt.Sprintf(", with uncommitted edits put aside in %.12s", c.Autostash)
		}
		refusals = append(refusals, f.refuse(fault.UncommittedWork, "%s", state).
			WithHint("finish or abort it there, or throw it away with: %s", f.force()))
	}
	if len(c.Dirty) > 0 {
		hint := "commit it"
		if f.Whereabouts != Present {
			hint = "if it was moved, run `git worktree repair NEW-PATH`"
		}
		refusals = append(refusals, f.refuse(fault.UncommittedWork, "has uncommitted work: %s", list(c.Dirty)).
			WithHint("%s, or throw it away with: %s", hint, f.force()))
	}
	if len(c.Hidden) > 0 {
		refusals = append(refusals, f.refuse(fault.UncommittedWork, "has edits that git status hides: %s", list(c.Hidden)).
			WithHint("save them (`git ls-files -v` shows the marks that hide them), or throw them away with: %s", f.force()))
	}
	if f.Unreadable != nil {
		refusals = append(refusals, f.refuse(fault.Git, "could not be checked for work: %w", f.Unreadable).
			WithHint("mend that, or remove it unchecked with: %s", f.force()))
	}
	return refusals
}

func (f Facts) inNestedRepositories() []*fault.Error {
	var refusals []*fault.Error
	for _, nested := range f.Contents.Nested {
		where := "the nested repository " + nested.Path
		if nested.Submodule {
			where = "the submodule " + nested.Path
		}
		var refusal *fault.Error
		switch {
		case nested.Stopped != "":
			refusal = f.refuse(fault.UncommittedWork, "is in the middle of a git %s in %s", nested.Stopped, where)
		case len(nested.Edited) > 0:
			refusal = f.refuse(fault.UncommittedWork, "has uncommitted work in %s: %s", where, list(nested.Edited))
		case len(nested.Unpushed) > 0:
			refusal = f.refuse(fault.UnmergedWork, "has %s in %s that no remote has: %s",
				count(nested.Unpushed), where, subjects(nested.Unpushed))
		default:
			continue
		}
		refusals = append(refusals, refusal.WithHint("push that work, or remove it anyway with: %s", f.force()))
	}
	return refusals
}

// onNoBranch objects to losing the only name of some commits.
func (f Facts) onNoBranch() []*fault.Error {
	var refusals []*fault.Error
	if f.Branch == "" && len(f.Unmerged) > 0 {
		refusal := f.refuse(fault.UnmergedWork, "has %s on a detached HEAD that %s lacks: %s",
			count(f.Unmerged), f.Base, subjects(f.Unmerged))
		refusals = append(refusals, f.adviseBranch(refusal, f.Unmerged[0]))
	}
	if len(f.Stranded) > 0 {
		refusal := f.refuse(fault.UnmergedWork, "has %s left behind on no branch: %s",
			count(f.Stranded), subjects(f.Stranded))
		refusals = append(refusals, f.adviseBranch(refusal, f.Stranded[0]))
	}
	return refusals
}

func (f Facts) adviseBranch(refusal *fault.Error, tip Commit) *fault.Error {
	return refusal.WithHint("keep the work with: git branch NAME %.12s; or lose it with: %s", tip.Hash, f.force())
}

// notLanded objects on behalf of work that would survive the removal, but is not on the base yet.
func (f Facts) notLanded() []*fault.Error {
	var refusals []*fault.Error
	if f.Branch != "" && len(f.Unmerged) > 0 {
		refusal := f.refuse(fault.UnmergedWork, "has %s that %s lacks: %s", count(f.Unmerged), f.Base, subjects(f.Unmerged))
		refusals = append(refusals, refusal.WithHint("land the work first, or keep only its branch with: %s", f.force()))
	}
	for _, issue := range f.Unlanded {
		state, next := "is approved and has yet to land", "td land "+string(issue.ID)
		if issue.Status == todo.InReview {
			state, next = "waits for review", "td reviewable"
		}
		refusals = append(refusals, f.refuse(fault.UnmergedWork, "is kept for %s, which %s", issue.ID, state).
			WithHint("see to that first (%s), or remove it anyway with: %s", next, f.force()))
	}
	return refusals
}

// inUse objects for the sessions that would miss the directory. An agent stays in its directory
// between issues. A script or a terminal that holds nothing has probably just run one command there.
func (f Facts) inUse() []*fault.Error {
	var refusals []*fault.Error
	for _, s := range f.Sessions {
		anotherAgent := s.Agent && !s.Caller
		if s.HoldsIssue || anotherAgent {
			refusals = append(refusals, f.refuse(fault.Conflict, "is in use by %s", s.Description).
				WithHint("wait until that session has ended, or remove it anyway with: %s", f.force()))
		}
	}
	return refusals
}

// notFinished gives the doubts that naming the workspace settles.
func (f Facts) notFinished() []*fault.Error {
	remove := "td workspace rm " + text.ShellWord(f.Name)
	switch {
	case f.Whereabouts == Vanished:
		return []*fault.Error{f.refuse(fault.Conflict, "is not at %s, and may only have been moved", f.Path).
			WithHint("if it was moved: git worktree repair NEW-PATH; if it was deleted: %s", remove)}
	case f.Whereabouts == Present && len(f.Unfinished) > 0:
		issue := f.Unfinished[0]
		return []*fault.Error{f.refuse(fault.Conflict, "is kept for %s, which is %s", issue.ID, issue.Status).
			WithHint("to free the issue and remove the workspace: %s", remove)}
	default:
		return nil
	}
}

// refuse starts a message with the workspace's name.
func (f Facts) refuse(code fault.Code, format string, args ...any) *fault.Error {
	return fault.New(code, "workspace %s %w", f.Name, fmt.Errorf(format, args...))
}

func (f Facts) force() string { return "td workspace rm --force " + text.ShellWord(f.Name) }

func count(commits []Commit) string { return text.Count(len(commits), "commit") }

func subjects(commits []Commit) string {
	lines := make([]string, len(commits))
	for i, c := range commits {
		lines[i] = fmt.Sprintf("%.7s %s", c.Hash, text.Clip(c.Subject, 60))
	}
	return list(lines)
}

func list(items []string) string {
	const shown = 5
	if len(items) <= shown {
		return strings.Join(items, ", ")
	}
	return fmt.Sprintf("%s, and %d more", strings.Join(items[:shown], ", "), len(items)-shown)
}
