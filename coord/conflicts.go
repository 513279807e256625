package coord

import (
	"context"
	"slices"

	"github.com/tandem/tandem/internal/git"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/workspace"
)

// Conflicts compares every pair of worktrees, and each with its base, counting
// committed, uncommitted and untracked work. It changes no worktree, index or ref.
func (w Workspaces) Conflicts(ctx context.Context) ([]workspace.Collision, error) {
	return w.forecast(ctx, nil)
}

// forecast compares only the pairs that involve one of the worktrees, if any are given.
func (w Workspaces) forecast(ctx context.Context, involving []session.Worktree) ([]workspace.Collision, error) {
	sites, err := w.sites(ctx)
	if err != nil {
		return nil, err
	}
	sites = withBases(slices.DeleteFunc(sites, func(s site) bool { return s.head == "" }))
	pairs := slices.DeleteFunc(pairUp(sites), func(p git.Pair) bool {
		return involving != nil && !slices.Contains(involving, sites[p.A].id) && !slices.Contains(involving, sites[p.B].id)
	})
	collisions := []workspace.Collision{}
	if len(pairs) == 0 {
		return collisions, nil
	}
	sides := make([]git.Side, len(sites))
	for i, s := range sites {
		sides[i] = git.Side{Worktree: s.Worktree, Head: s.head}
		if s.apart() {
			sides[i].Base = s.base.Base
		}
	}
	found, err := w.p.repo.Forecast(ctx, sides, pairs)
	for _, c := range found {
		kind := workspace.Overlap
		if c.Conflict {
			kind = workspace.Conflict
		}
		a, b := sites[c.A].name, sites[c.B].name
		if c.HistoryMissing {
			w.p.notify("cannot tell whether " + a + " merges with " + b +
				": this shallow clone lacks the commit where they parted; fetch it with: git fetch --unshallow")
		}
		collisions = append(collisions, workspace.Collision{A: a, B: b, Path: c.Path, Kind: kind})
	}
	return collisions, err
}

// withBases adds, as sites with no files, the bases that are checked out nowhere.
func withBases(sites []site) []site {
	for _, s := range sites {
		if s.apart() && !slices.ContainsFunc(sites, func(other site) bool { return other.branch == s.base.branch }) {
			sites = append(sites, site{name: s.base.branch, branch: s.base.branch, head: s.base.Tip})
		}
	}
	return sites
}

func pairUp(sites []site) []git.Pair {
	landsOn := func(a, b int) bool { return sites[a].apart() && sites[a].base.branch == sites[b].branch }
	var pairs []git.Pair
	for a := range sites {
		for b := a + 1; b < len(sites); b++ {
			switch {
			case landsOn(a, b):
				pairs = append(pairs, git.Pair{A: a, B: b, OntoBase: true})
			case landsOn(b, a):
				pairs = append(pairs, git.Pair{A: b, B: a, OntoBase: true})
			case sites[a].id != "" && sites[b].id != "":
				pairs = append(pairs, git.Pair{A: a, B: b})
			}
		}
	}
	return pairs
}

// warnOfConflicts tells whoever has just submitted what their work will run into.
// The submission stands even if that cannot be found out.
func (w Workspaces) warnOfConflicts(ctx context.Context, submitted []Result) {
	if w.p.repo == nil || w.p.opts.Notify == nil || len(submitted) == 0 {
		return
	}
	var worktrees []session.Worktree
	for _, result := range submitted {
		worktrees = append(worktrees, result.Issue.Submission.Worktree)
	}
	collisions, err := w.forecast(ctx, worktrees)
	if err != nil {
		w.p.notify("could not forecast conflicts: " + err.Error())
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
		w.p.notify(pair + " in " + joinFirst(5, paths[pair], ", "))
	}
}
