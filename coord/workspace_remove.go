package coord

import (
	"context"
	"fmt"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/removal"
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

// Remove deletes a workspace's directory. Without force it refuses one that might hold work, or
// that a live agent is in. A branch with unmerged work is never deleted.
func (w Workspaces) Remove(ctx context.Context, ref string, force bool) (Removal, error) {
	s, err := w.find(ctx, ref)
	if err != nil {
		return Removal{}, err
	}
	request := removal.Named
	if force {
		request = removal.Forced
	}
	if _, err := w.p.Landings().recognise(ctx); err != nil {
		return Removal{}, err
	}
	return w.remove(ctx, s, request, false)
}

// Prune removes the workspaces that are finished with, and forgets those that are known to have been
// deleted by hand. It leaves alone the worktrees that Tandem has no part in. With dryRun it only
// says what it would do.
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
		managed := l.records[s.id].Name != "" && s.apart()
		if s.id != session.MainWorktree && (s.Missing || managed) {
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

// retire removes a workspace if it is finished with, and otherwise says why it was kept.
func (w Workspaces) retire(ctx context.Context, s site, dryRun bool) Removal {
	outcome, err := w.remove(ctx, s, removal.Tidy, dryRun)
	if err != nil {
		outcome.Kept = fault.From(err)
	}
	return outcome
}

func (w Workspaces) remove(ctx context.Context, s site, request removal.Request, dryRun bool) (Removal, error) {
	outcome := Removal{Name: s.name, Path: s.Root, Branch: s.branch}
	facts, err := w.removalFacts(ctx, s)
	if err != nil {
		return outcome, err
	}
	decision := removal.Decide(facts, request)
	if decision.Keep != nil {
		return outcome, decision.Keep
	}
	if dryRun {
		return outcome, nil
	}

	if err := w.rescueSubmodules(ctx, s, decision.Rescue); err != nil {
		return outcome, err
	}
	// Unforced, git checks once more for files that were written just now. But it refuses every
	// worktree that has a submodule, however clean.
	force := request == removal.Forced || len(facts.Contents.Nested) > 0
	if err := w.p.repo.RemoveWorktree(ctx, s.Worktree, force); err != nil {
		return outcome, err
	}
	outcome.Removed = true
	for _, objection := range decision.Overridden {
		w.p.notify("removed by force, although " + objection)
	}

	deleteBranch, err := write(ctx, w.p, "workspace rm", func(t *txn) (bool, error) {
		record, _ := t.Workspaces().Get(s.id)
		madeByTandem := s.branch != "" && record.Branch == s.branch
		spent := madeByTandem && s.apart() && decision.Merged
		if spent {
			t.rebaseWorkspaces(s.branch, s.base.branch)
		}
		t.forgetWorkspace(s.id)
		return spent, nil
	})
	if err != nil || !deleteBranch {
		return outcome, err
	}
	err = w.p.repo.DeleteBranch(ctx, s.branch, s.head)
	outcome.BranchDeleted = err == nil
	return outcome, err
}

func (w Workspaces) rescueSubmodules(ctx context.Context, s site, submodules []removal.Nested) error {
	for _, submodule := range submodules {
		saved, err := w.p.repo.Rescue(ctx, s.Worktree, submodule.GitDir)
		if err != nil {
			return fault.New(fault.Failed, "cannot save the commits of the submodule %s: %w", submodule.Path, err).
				WithHint("push them, or delete %s, and try again", submodule.GitDir)
		}
		w.p.notify(fmt.Sprintf("saved the unpushed commits of the submodule %s; get them with: git -C %s fetch %s %s",
			submodule.Path, text.ShellWord(submodule.Path), text.ShellWord(saved), submodule.Unpushed[0].Hash))
	}
	return nil
}

// rebaseWorkspaces gives a new base to the workspaces that were to land on a branch which is going.
func (t *txn) rebaseWorkspaces(oldBase, newBase string) {
	for _, record := range t.Workspaces().All() {
		if record.Base == oldBase {
			record.Base = newBase
			t.Workspaces().Put(record.Worktree, record)
		}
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
