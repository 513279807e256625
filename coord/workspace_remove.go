package coord

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/tandem/tandem/internal/caller"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/git"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// Removal is what became of one workspace.
type Removal struct {
	Name    string `json:"name"`
	Path    string `json:"path"`
	Branch  string `json:"branch"`
	Removed bool   `json:"removed"`
	// BranchDeleted is true only for a merged branch that Tandem made.
	BranchDeleted bool `json:"branch_deleted"`
	// Kept says why it was not removed.
	Kept *Error `json:"kept,omitempty"`
}

// Remove deletes a workspace's directory. Without force it refuses uncommitted or
// unmerged work, and a live agent's worktree. A branch with unmerged work is
// never deleted.
func (w Workspaces) Remove(ctx context.Context, ref string, force bool) (Removal, error) {
	s, err := w.find(ctx, ref)
	if err != nil {
		return Removal{}, err
	}
	if _, err := w.p.Landings().recognise(ctx); err != nil {
		return Removal{}, err
	}
	return w.remove(ctx, s, force)
}

// Prune removes the workspaces that are finished with, and forgets the worktrees
// that were deleted by hand. It leaves alone those that Tandem has no part in.
// With dryRun it only says what it would do.
func (w Workspaces) Prune(ctx context.Context, dryRun bool) ([]Removal, error) {
	l, err := w.p.layout(ctx)
	if err == nil && !dryRun {
		_, err = w.p.Landings().recognise(ctx)
	}
	if err != nil {
		return nil, err
	}
	sites, err := l.sites(ctx)
	if err != nil {
		return nil, err
	}
	removals := []Removal{}
	for _, s := range sites {
		if ours := l.records[s.id].Name != ""; s.id != session.MainWorktree && (s.Missing || ours && s.apart()) {
			removals = append(removals, w.retire(ctx, s, dryRun))
		}
	}
	if dryRun {
		return removals, nil
	}
	return write(ctx, w.p, "workspace prune", func(t *txn) ([]Removal, error) {
		for _, record := range t.Workspaces().All() {
			if _, ok := w.p.repo.Worktree(string(record.Worktree)); !ok {
				t.forgetWorkspace(record.Worktree)
			}
		}
		return removals, nil
	})
}

// retire removes a workspace only if no issue has any more use for it.
func (w Workspaces) retire(ctx context.Context, s site, dryRun bool) Removal {
	removal := Removal{Name: s.name, Path: s.Root, Branch: s.branch}
	err := w.mayRemove(ctx, s, false)
	if err == nil && !s.Missing {
		_, err = read(ctx, w.p, func(t *txn) (struct{}, error) {
			for _, issue := range issuesIn(s.id, t.Issues().Unsettled()) {
				if issue.Status != todo.Closed { // its commits were just found to be merged
					return struct{}{}, fault.New(fault.Conflict, "workspace %s is kept for %s, which is %s", s.name, issue.ID, issue.Status)
				}
			}
			return struct{}{}, nil
		})
	}
	if err == nil && !dryRun {
		removal, err = w.remove(ctx, s, false)
	}
	if err != nil {
		removal.Kept = fault.From(err)
	}
	return removal
}

func (w Workspaces) remove(ctx context.Context, s site, force bool) (Removal, error) {
	removal := Removal{Name: s.name, Path: s.Root, Branch: s.branch}
	if err := w.mayRemove(ctx, s, force); err != nil {
		return removal, err
	}
	unmerged, err := w.unmerged(ctx, s)
	if err != nil {
		return removal, err
	}
	if err := w.p.repo.RemoveWorktree(ctx, s.Worktree, force); err != nil {
		return removal, err
	}
	removal.Removed = true
	ours, err := write(ctx, w.p, "workspace rm", func(t *txn) (bool, error) {
		record, _ := t.Workspaces().Get(s.id)
		ours := s.apart() && record.Branch == s.branch && s.branch != "" && len(unmerged) == 0
		for _, stacked := range t.Workspaces().All() {
			if ours && stacked.Base == s.branch {
				stacked.Base = s.base.branch
				t.Workspaces().Put(stacked.Worktree, stacked)
			}
		}
		t.forgetWorkspace(s.id)
		return ours, nil
	})
	if err == nil && ours {
		err = w.p.repo.DeleteBranch(ctx, s.branch, s.head)
		removal.BranchDeleted = err == nil
	}
	return removal, err
}

func (w Workspaces) mayRemove(ctx context.Context, s site, force bool) error {
	if err := w.removable(s); err != nil || force {
		return err
	}
	anyway := "td workspace rm --force " + s.name
	if !s.Missing {
		if dirty, err := w.p.repo.DirtyFiles(ctx, s.Worktree); err != nil {
			return err
		} else if len(dirty) > 0 {
			return fault.New(fault.UncommittedWork, "workspace %s has uncommitted work that would be lost: %s", s.name, joinFirst(5, dirty, ", ")).
				WithHint("commit it, or throw it away with: %s", anyway)
		}
	}
	if unmerged, err := w.unmerged(ctx, s); err != nil {
		return err
	} else if len(unmerged) > 0 {
		return unmergedWork(s, unmerged, anyway)
	}
	_, err := read(ctx, w.p, func(t *txn) (struct{}, error) {
		for _, other := range t.Sessions().Running() {
			if other.Worktree == s.id && t.atWork(other) {
				return struct{}{}, fault.New(fault.Conflict, "workspace %s is in use by %s", s.name, t.describe(other.ID)).
					WithHint("wait until that agent has ended")
			}
		}
		return struct{}{}, nil
	})
	return err
}

// removable holds the refusals that no force overrides.
func (w Workspaces) removable(s site) error {
	switch s.ID {
	case git.MainID:
		return fault.New(fault.Forbidden, "%s is the main worktree, which cannot be removed", s.Root)
	case w.p.repo.Here.ID:
		return fault.New(fault.Conflict, "you are in workspace %s", s.name).WithHint("remove it from another worktree")
	}
	others, err := w.p.repo.Worktrees()
	for _, other := range others {
		if !other.Missing && strings.HasPrefix(other.Root, s.Root+string(filepath.Separator)) {
			return fault.New(fault.Conflict, "workspace %s holds another worktree, %s", s.name, other.Root).WithHint("remove that one first")
		}
	}
	return err
}

// unmerged lists the commits whose changes the site's base lacks.
func (w Workspaces) unmerged(ctx context.Context, s site) ([]git.Commit, error) {
	if s.head == "" {
		return nil, nil
	}
	if s.base.Tip != "" {
		if held, err := w.p.repo.Holds(ctx, s.base.Base, s.head); held || err != nil {
			return nil, err
		}
	}
	return w.p.repo.Commits(ctx, s.head, s.base.Tip, s.base.Squashed)
}

func unmergedWork(s site, commits []git.Commit, anyway string) error {
	subjects := make([]string, len(commits))
	for i, c := range commits {
		subjects[i] = fmt.Sprintf("%.7s %s", c.Hash, text.Clip(c.Subject, 60))
	}
	fate := "keep only its branch"
	if s.branch == "" {
		fate = "lose the commits, which are on no branch,"
	}
	return fault.New(fault.UnmergedWork, "workspace %s has %s that %s lacks: %s", s.name, text.Count(len(commits), "commit"), s.base.branch, joinFirst(5, subjects, ", ")).
		WithHint("land the work first, or %s with: %s", fate, anyway)
}

// atWork reports whether a session would miss its worktree: it is live and holds
// an issue, or it is another agent whose process is seen to run. A script's lease
// alone says too little.
func (t *txn) atWork(s session.Session) bool {
	switch {
	case t.isStale(s):
		return false
	case len(t.Issues().HeldBy(s.ID)) > 0:
		return true
	default:
		return s.Actor.Kind.IsAgent() && !s.Actor.Is(t.me.Actor) && caller.PulseOf(s.Actor.Process) == caller.Running
	}
}

// forgetWorkspace drops what is known of a worktree that is gone.
func (t *txn) forgetWorkspace(id session.Worktree) {
	record, known := t.Workspaces().Get(id)
	if !known {
		return
	}
	why := "its workspace was removed"
	if record.Branch != "" {
		why += "; any commits are on branch " + record.Branch
	}
	t.Workspaces().Delete(id)
	for _, issue := range t.Issues().Unsettled() {
		// Submitted work is on a branch, and is reviewed and landed from there.
		if issue.Workspace == id && issue.Status != todo.InReview && issue.Status != todo.Closed {
			t.unkeep(&issue, why)
			t.save(&issue)
		}
	}
}
