package teardown

import (
	"context"
	"fmt"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/rules/removal"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// Unreserve frees an issue from its workspace. If its holder had sent the claim to
// that workspace and nobody took it up there, the claim returns to the holder's worktree.
func Unreserve(t *engine.Txn, issue *todo.Issue, why string) {
	issue.Workspace = ""
	if issue.Claim.Phase == todo.Moved {
		holder, _ := t.Sessions().Get(issue.Claim.Session)
		issue.Claim.Worktree = holder.Worktree
		issue.Claim.Phase = todo.Working
	}
	t.RecordText(issue, journal.Audit, why)
}

// Retire removes a workspace if it is finished with, and otherwise says why it was kept.
func Retire(ctx context.Context, p *engine.Project, s engine.Checkout, dryRun bool) api.Removal {
	outcome, err := Remove(ctx, p, s, removal.Tidy, dryRun)
	if err != nil {
		outcome.Kept = fault.From(err)
	}
	return outcome
}

// Remove gathers the facts about a worktree and asks the rule. If that allows it, the
// worktree goes, and so does its branch if Tandem made it and the base has all of its work.
func Remove(
	ctx context.Context, p *engine.Project, s engine.Checkout, request removal.Request, dryRun bool,
) (api.Removal, error) {
	outcome := api.Removal{Name: s.Name, Path: s.Root, Branch: s.Branch}
	if !dryRun {
		p = p.Online()
	}
	facts, err := removalFacts(ctx, p, s)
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

	if err := rescueSubmodules(ctx, p, s, decision.Rescue); err != nil {
		return outcome, err
	}
	// Unforced, git checks once more for files that were written just now. But it refuses every
	// worktree that has a submodule, however clean.
	force := request == removal.Forced || len(facts.Contents.Nested) > 0
	if err := p.Repo.RemoveWorktree(ctx, s.Worktree, force); err != nil {
		return outcome, err
	}
	outcome.Removed = true
	for _, objection := range decision.Overridden {
		p.Notify("removed by force, although " + objection)
	}

	deleteBranch, err := engine.Write(ctx, p, "workspace rm", func(t *engine.Txn) (bool, error) {
		record, _ := t.Workspaces().Get(s.Key)
		madeByTandem := s.Branch != "" && record.Branch == s.Branch
		spent := madeByTandem && s.HasOwnBranch() && decision.Merged
		if spent {
			rebaseWorkspaces(t, s.Branch, s.Base.Branch)
		}
		ForgetWorkspace(t, s.Key)
		return spent, nil
	})
	if err != nil || !deleteBranch {
		return outcome, err
	}
	err = p.Repo.DeleteBranch(ctx, s.Branch, s.Head)
	outcome.BranchDeleted = err == nil
	return outcome, err
}

// rescueSubmodules saves the commits that exist only in a worktree's submodules.
func rescueSubmodules(ctx context.Context, p *engine.Project, s engine.Checkout, submodules []removal.Nested) error {
	for _, submodule := range submodules {
		saved, err := p.Repo.Rescue(ctx, s.Worktree, submodule.GitDir)
		if err != nil {
			return fault.New(fault.Failed, "cannot save the commits of the submodule %s: %w", submodule.Path, err).
				WithHint("push them, or delete %s, and try again", submodule.GitDir)
		}
		p.Notify(fmt.Sprintf("saved the unpushed commits of the submodule %s; get them with: git -C %s fetch %s %s",
			submodule.Path, text.ShellWord(submodule.Path), text.ShellWord(saved), submodule.Unpushed[0].Hash))
	}
	return nil
}

// rebaseWorkspaces gives a new base to the workspaces that were to land on a branch which is going.
func rebaseWorkspaces(t *engine.Txn, oldBase, newBase string) {
	for _, record := range t.Workspaces().All() {
		if record.Base == oldBase && !t.Project.IsElsewhere(record.Worktree) {
			record.Base = newBase
			t.Workspaces().Put(record.Worktree, record)
		}
	}
}

// ForgetWorkspace drops what is known of a worktree that is gone.
func ForgetWorkspace(t *engine.Txn, id session.Worktree) {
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
			Unreserve(t, &issue, why)
			t.Save(&issue)
		}
	}
}
