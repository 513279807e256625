package forecast

import (
	"context"
	"fmt"
	"slices"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/git"
	"github.com/tandem/tandem/internal/lists"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/workspace"
)

// Conflicts forecasts for all worktrees.
func Conflicts(ctx context.Context, p *engine.Project) ([]workspace.Collision, error) {
	return forecast(ctx, p, nil)
}

// forecast compares only the pairs that involve one of the worktrees, if any are given.
func forecast(ctx context.Context, p *engine.Project, involving []session.Worktree) ([]workspace.Collision, error) {
	checkouts, err := engine.ListCheckouts(ctx, p)
	if err != nil {
		return nil, err
	}
	if involving == nil {
		pushed, err := pushedByOthers(ctx, p)
		if err != nil {
			return nil, err
		}
		checkouts = append(checkouts, pushed...)
	}
	checkouts = withBases(slices.DeleteFunc(checkouts, func(s engine.Checkout) bool { return s.Head == "" }))
	wanted := func(i int) bool { return involving == nil || slices.Contains(involving, checkouts[i].Key) }
	pairs := slices.DeleteFunc(pairUp(checkouts), func(pair git.Pair) bool { return !wanted(pair.A) && !wanted(pair.B) })
	collisions := []workspace.Collision{}
	if len(pairs) == 0 {
		return collisions, nil
	}
	sides := make([]git.Side, len(checkouts))
	for i, s := range checkouts {
		sides[i] = git.Side{Worktree: s.Worktree, Head: s.Head}
		if s.HasOwnBranch() {
			sides[i].Base = s.Base.Base
		}
	}
	how := git.Merging{Earlier: p.Store.Merges(), Progress: progressFor(p)}
	found, outcomes, err := p.Repo.Forecast(ctx, sides, pairs, how)
	// A forecast for a few worktrees would forget what is known of the others.
	if involving == nil && len(outcomes) > 0 {
		p.Store.KeepMerges(outcomes)
	}
	for _, c := range found {
		kind := workspace.Overlap
		if c.Conflict {
			kind = workspace.Conflict
		}
		a, b := checkouts[c.A].Name, checkouts[c.B].Name
		if c.HistoryMissing {
			p.Notify("cannot tell whether " + a + " merges with " + b +
				": this shallow clone lacks the commit where they parted; fetch it with: git fetch --unshallow")
		}
		collisions = append(collisions, workspace.Collision{A: a, B: b, Path: c.Path, Kind: kind})
	}
	return collisions, err
}

// progressFor tells a person at the command line how a long forecast is getting on: when it starts to merge, and
// after each tenth. Other callers would show those lines only afterwards.
func progressFor(p *engine.Project) func(done, total int) {
	const worthTelling = 500 // merges, which take about a second
	if p.Options.Source != journal.FromCLI {
		return nil
	}
	toldTenths := -1
	return func(done, total int) {
		if total >= worthTelling && done*10/total > toldTenths {
			toldTenths = done * 10 / total
			p.Notify(fmt.Sprintf("merging pairs of worktrees: %d of %d", done, total))
		}
	}
}

// withBases adds, as checkouts with no files, the bases that are checked out nowhere.
func withBases(checkouts []engine.Checkout) []engine.Checkout {
	for _, s := range checkouts {
		isItsBase := func(other engine.Checkout) bool { return other.Branch == branchAtTip(s.Base) }
		if s.HasOwnBranch() && !slices.ContainsFunc(checkouts, isItsBase) {
			name := branchAtTip(s.Base)
			checkouts = append(checkouts, engine.Checkout{Name: name, Branch: name, Head: s.Base.Tip})
		}
	}
	return checkouts
}

// branchAtTip names a branch that is where work would be merged. That is the local base, whose
// uncommitted files count too, unless work lands on an upstream that is somewhere else.
func branchAtTip(base engine.Base) string {
	if base.Tip == base.Local {
		return base.Branch
	}
	return base.Name()
}

// pairUp pairs every two worktrees, and each worktree with its base. A base that is
// checked out nowhere has no key, and is paired only with the worktrees that land on it.
func pairUp(checkouts []engine.Checkout) []git.Pair {
	landsOn := func(a, b int) bool {
		return checkouts[a].HasOwnBranch() && branchAtTip(checkouts[a].Base) == checkouts[b].Branch
	}
	var pairs []git.Pair
	for a := range checkouts {
		for b := a + 1; b < len(checkouts); b++ {
			switch {
			case landsOn(a, b):
				pairs = append(pairs, git.Pair{A: a, B: b, OntoBase: true})
			case landsOn(b, a):
				pairs = append(pairs, git.Pair{A: b, B: a, OntoBase: true})
			case checkouts[a].Key != "" && checkouts[b].Key != "":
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
