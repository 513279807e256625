package workspaces

import (
	"context"
	"fmt"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/submissions"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/git"
	"github.com/tandem/tandem/internal/lists"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// Sync brings workspaces up to their bases, each after those below it. One that cannot be is left as it was, and its
// result says why.
func Sync(ctx context.Context, p *engine.Project, req api.SyncRequest) ([]api.Synced, error) {
	if err := p.RequireGit(); err != nil {
		return nil, err
	}
	results := []api.Synced{}
	err := p.Repo.InTurn(ctx, "workspace-sync", func() error {
		wanted, err := workspacesToSync(ctx, p, req)
		if err != nil {
			return err
		}
		if err := fetchTeamBases(ctx, p, wanted); err != nil {
			return err
		}
		for _, stack := range wanted {
			result, err := syncOne(ctx, p, stack, req.LeaveConflicts)
			if ctx.Err() != nil {
				return fault.New(fault.Failed, "interrupted at the workspace %s: %w", stack.name, ctx.Err())
			}
			if err != nil {
				result.Outcome, result.Error = api.SyncSkipped, fault.From(err)
			}
			results = append(results, result)
		}
		return nil
	})
	return results, err
}

// fetchTeamBases gets what other clones have landed. Without that, a workspace would drop landed work that it is
// stacked on, and get nothing in its place.
func fetchTeamBases(ctx context.Context, p *engine.Project, stacks []stacking) error {
	if !p.InTeam() {
		return nil
	}
	layout, err := p.Layout(ctx)
	if err != nil {
		return err
	}
	fetched := map[string]bool{}
	for _, stack := range stacks {
		base, err := layout.Base(ctx, p.WorktreeKey(session.Worktree(stack.worktree.ID)))
		if err != nil {
			return err
		}
		upstream := base.Upstream
		if upstream.Remote == "" || fetched[upstream.Name] {
			continue
		}
		fetched[upstream.Name] = true
		_, err = p.Repo.FetchUpstream(ctx, upstream, git.NeverPrompt)
		if err != nil && git.FailureOf(err) != git.NoSuchRef {
			return err
		}
	}
	return nil
}

func syncOne(ctx context.Context, p *engine.Project, stack stacking, leaveConflicts bool) (api.Synced, error) {
	result := api.Synced{Name: stack.name}
	plan, err := planSync(ctx, p, stack)
	if err != nil {
		return result, err
	}
	c := plan.checkout
	result.Base, result.Commit, result.StackedOn = c.Base.Name(), c.Head, plan.lower.name
	made, err := catchUp(ctx, p, plan)
	if err != nil {
		return result, err
	}
	if made.tip == c.Head && made.conflict == nil {
		result.Outcome = api.SyncCurrent
		return result, nil
	}
	result.Files, err = uncommitted(ctx, p, c, made)
	if err != nil {
		return result, err
	}
	if len(result.Files) > 0 {
		result.Outcome = api.SyncDirty
		files := lists.JoinFirst(5, result.Files, ", ")
		result.Error = fault.New(fault.UncommittedWork, "it has uncommitted work: %s", files).
			WithHint("commit that in %s, then: td workspace sync %s", c.Root, c.Name)
		return result, nil
	}
	if made.conflict != nil {
		return reportConflict(ctx, p, c, made, result, leaveConflicts)
	}
	move := git.CatchUp{Branch: c.Branch, From: c.Head, To: made.tip, Made: made.isNew}
	if err := p.Repo.CatchUp(ctx, c.Worktree, move); err != nil {
		return result, fault.New(fault.Conflict, "its branch could not be moved, and is as it was: %w", err).
			WithHint("if someone is at work there, let them run: td workspace sync")
	}
	result.Outcome, result.Commit, result.Rebased = api.SyncUpdated, made.tip, made.rebased
	if err := tellOfSync(context.WithoutCancel(ctx), p, c); err != nil {
		p.Notify(fmt.Sprintf("%s is up to date, but its agent could not be told: %s", c.Name, err))
	}
	return result, nil
}

// uncommitted lists what keeps a workspace from being moved: its own uncommitted files, or else ignored ones that
// incoming files would overwrite.
func uncommitted(ctx context.Context, p *engine.Project, c engine.Checkout, made caughtUp) ([]string, error) {
	dirty, err := p.Repo.DirtyFiles(ctx, c.Worktree)
	if err != nil || len(dirty) > 0 {
		return dirty, err
	}
	incoming := made.tip
	if made.conflict != nil {
		incoming = made.conflict.tree
	}
	return p.Repo.InTheWay(ctx, c.Worktree, c.Head, incoming)
}

func reportConflict(
	ctx context.Context, p *engine.Project, c engine.Checkout, made caughtUp, result api.Synced, leave bool,
) (api.Synced, error) {
	conflict := made.conflict
	result.Outcome, result.Files = api.SyncConflict, conflict.files
	result.Error = fault.New(fault.MergeConflict, "it conflicts with %s in %s",
		conflict.with.name, lists.JoinFirst(5, conflict.files, ", ")).
		WithHint("resolve that in %s with: git merge %s", c.Root, conflict.with.name)
	if conflict.with.rewritten {
		// A merge would keep the commits that the lower branch has dropped, and those could never land.
		result.Error = result.Error.WithHint("resolve that in %s with: git rebase --onto %s %.12s",
			c.Root, conflict.with.name, conflict.with.Squashed)
		return result, nil
	}
	if !leave {
		return result, nil
	}
	result.Error = result.Error.WithHint("the merge is under way in %s: resolve what is marked, then commit", c.Root)
	return result, p.Repo.BeginMerge(ctx, c.Worktree, conflict.with.Base, mergeMessage(conflict.with, c))
}

// tellOfSync tells the agents in a workspace that its files have changed under them, and the caller if that has made a
// submission stale, as a restack onto changed work does.
func tellOfSync(ctx context.Context, p *engine.Project, c engine.Checkout) error {
	_, err := engine.Write(ctx, p, "workspace sync", func(t *engine.Txn) (struct{}, error) {
		told := map[session.ID]bool{}
		for _, issue := range engine.IssuesIn(c.Key, t.Issues().UnderWay()) {
			stale, err := submissions.IsStale(t, &issue)
			if err != nil {
				return struct{}{}, err
			}
			if stale {
				t.Warn("the branch of %s differs from what it submitted, so it needs: td review %s", issue.ID, issue.ID)
			}
			if holder := issue.Claim.Session; issue.Status != todo.Closed && !told[holder] {
				told[holder] = true
				t.LeaveNotice(holder, "your workspace %s was brought up to %s, so read a file again before you edit it",
					c.Name, c.Base.Name())
			}
		}
		return struct{}{}, nil
	})
	return err
}
