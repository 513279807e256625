package forecast

import (
	"context"
	"slices"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/git"
	"github.com/tandem/tandem/internal/lists"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/workspace"
)

// Conflicts compares every pair of worktrees, and each with its base, counting
// committed, uncommitted and untracked work. It changes no worktree, index or ref.
func Conflicts(ctx context.Context, p *engine.Project) ([]workspace.Collision, error) {
	return forecast(ctx, p, nil)
}

// forecast compares only the pairs that involve one of the worktrees, if any are given.
func forecast(ctx context.Context, p *engine.Project, involving []session.Worktree) ([]workspace.Collision, error) {
	sites, err := engine.ListCheckouts(ctx, p)
	if err != nil {
		return nil, err
	}
	sites = withBases(slices.DeleteFunc(sites, func(s engine.Checkout) bool { return s.Head == "" }))
	pairs := slices.DeleteFunc(pairUp(sites), func(p git.Pair) bool {
		return involving != nil && !slices.Contains(involving, sites[p.A].Key) && !slices.Contains(involving, sites[p.B].Key)
	})
	collisions := []workspace.Collision{}
	if len(pairs) == 0 {
		return collisions, nil
	}
	sides := make([]git.Side, len(sites))
	for i, s := range sites {
		sides[i] = git.Side{Worktree: s.Worktree, Head: s.Head}
		if s.HasOwnBranch() {
			sides[i].Base = s.Base.Base
		}
	}
	found, err := p.Repo.Forecast(ctx, sides, pairs)
	for _, c := range found {
		kind := workspace.Overlap
		if c.Conflict {
			kind = workspace.Conflict
		}
		a, b := sites[c.A].Name, sites[c.B].Name
		if c.HistoryMissing {
			p.Notify("cannot tell whether " + a + " merges with " + b +
				": this shallow clone lacks the commit where they parted; fetch it with: git fetch --unshallow")
		}
		collisions = append(collisions, workspace.Collision{A: a, B: b, Path: c.Path, Kind: kind})
	}
	return collisions, err
}

// withBases adds, as sites with no files, the bases that are checked out nowhere.
func withBases(sites []engine.Checkout) []engine.Checkout {
	for _, s := range sites {
		if s.HasOwnBranch() && !slices.ContainsFunc(sites, func(other engine.Checkout) bool { return other.Branch == s.Base.Branch }) {
			sites = append(sites, engine.Checkout{Name: s.Base.Branch, Branch: s.Base.Branch, Head: s.Base.Tip})
		}
	}
	return sites
}

func pairUp(sites []engine.Checkout) []git.Pair {
	landsOn := func(a, b int) bool { return sites[a].HasOwnBranch() && sites[a].Base.Branch == sites[b].Branch }
	var pairs []git.Pair
	for a := range sites {
		for b := a + 1; b < len(sites); b++ {
			switch {
			case landsOn(a, b):
				pairs = append(pairs, git.Pair{A: a, B: b, OntoBase: true})
			case landsOn(b, a):
				pairs = append(pairs, git.Pair{A: b, B: a, OntoBase: true})
			case sites[a].Key != "" && sites[b].Key != "":
				pairs = append(pairs, git.Pair{A: a, B: b})
			}
		}
	}
	return pairs
}

// WarnOfConflicts tells whoever has just submitted what their work will run into.
// The submission stands even if that cannot be found out.
func WarnOfConflicts(ctx context.Context, p *engine.Project, submitted []api.Result) {
	if p.Repo == nil || p.Options.Notify == nil || len(submitted) == 0 {
		return
	}
	var worktrees []session.Worktree
	for _, result := range submitted {
		worktrees = append(worktrees, result.Issue.Submission.Worktree)
	}
	collisions, err := forecast(ctx, p, worktrees)
	if err != nil {
		p.Notify("could not forecast conflicts: " + err.Error())
	}
	var pairs []string
	paths := map[string][]string{}
	for _, c := range collisions {
		if c.Kind != workspace.Conflict {
			continue
		}
		pair := c.A + " conflicts with " + c.B
		if paths[pair] == nil {
			pairs = append(pairs, pair)
		}
		paths[pair] = append(paths[pair], c.Path)
	}
	for _, pair := range pairs {
		p.Notify(pair + " in " + lists.JoinFirst(5, paths[pair], ", "))
	}
}
