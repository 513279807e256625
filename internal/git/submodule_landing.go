package git

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/tandem/tandem/internal/fault"
)

// landedRefs is where a submodule's repository keeps the commits that landings
// copied into it, safe from `git gc`.
const landedRefs = "refs/td/landed/"

// bump is a submodule that one commit adds, or moves from another's commit.
type bump struct {
	submodule
	from string // empty for a new submodule
}

func (c command) bumps(ctx context.Context, from, to string) ([]bump, error) {
	after, err := c.submodules(ctx, to)
	if err != nil || len(after) == 0 {
		return nil, err
	}
	before := map[string]string{}
	if from != "" {
		subs, err := c.submodules(ctx, from)
		if err != nil {
			return nil, err
		}
		for _, sub := range subs {
			before[sub.path] = sub.commit
		}
	}
	var bumps []bump
	for _, sub := range after {
		if before[sub.path] != sub.commit {
			bumps = append(bumps, bump{submodule: sub, from: before[sub.path]})
		}
	}
	return bumps, nil
}

// keepSubmoduleCommits copies into home the submodule commits that the commit to names and the commit from
// does not. One that was made in a workspace would otherwise be lost when that is removed.
// It returns the commits that it found.
func (r *Repo) keepSubmoduleCommits(ctx context.Context, home clone, from, to string) ([]keptBump, error) {
	bumps, err := r.shared().bumps(ctx, from, to)
	if err != nil || len(bumps) == 0 {
		return nil, err
	}
	clones, err := r.allClones()
	if err != nil {
		return nil, err
	}
	return home.keep(ctx, bumps, clones)
}

// keptBump is a submodule's new commit, and the clone that it was found in.
type keptBump struct {
	path, commit string
	clone        clone
}

// keep copies each bump's commit, and those of the submodules inside it, from whichever clone has it.
func (c clone) keep(ctx context.Context, bumps []bump, others []clone) ([]keptBump, error) {
	var kept []keptBump
	for _, b := range bumps {
		home := c.enter(b.submodule)
		sources := enterAll(others, b.submodule)
		source, found := cloneWith(ctx, append([]clone{home}, sources...), b.commit)
		if !found {
			continue // nobody here has fetched it, so there is nothing to lose
		}
		if err := home.copyCommit(ctx, source, b.commit); err != nil {
			return nil, fault.New(fault.Git, "cannot keep commit %.7s of the submodule %s: %w", b.commit, b.path, err)
		}
		kept = append(kept, keptBump{path: b.path, commit: b.commit, clone: source})
		if b.from != "" && !home.has(ctx, b.from) {
			b.from = ""
		}
		innerBumps, err := home.git().bumps(ctx, b.from, b.commit)
		if err != nil {
			return nil, err
		}
		nested, err := home.keep(ctx, innerBumps, sources)
		if err != nil {
			return nil, err
		}
		for _, inner := range nested {
			inner.path = path.Join(b.path, inner.path)
			kept = append(kept, inner)
		}
	}
	return kept, nil
}

func (c clone) copyCommit(ctx context.Context, source clone, commit string) error {
	if !isGitDir(c.gitDir) {
		if err := c.createFrom(ctx, source); err != nil {
			return err
		}
	}
	return c.git().fetch(ctx, source, commit+":"+landedRefs+commit)
}

// createFrom makes the repository of a submodule that this worktree has never
// checked out. `git submodule update --init` uses it in place of a new clone.
func (c clone) createFrom(ctx context.Context, source clone) error {
	parent := filepath.Dir(c.gitDir)
	if err := os.MkdirAll(parent, 0o777); err != nil {
		return err
	}
	// It is made under another name, so that a failure leaves no half of one.
	temporary, err := os.MkdirTemp(parent, "td-clone-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(temporary) }()
	made := clone{repo: c.repo, gitDir: filepath.Join(temporary, ".git")}
	git := c.repo.offline(temporary)
	if err := git.run(ctx, "clone", "--quiet", "--no-checkout", "--origin=origin", "--", source.gitDir, "."); err != nil {
		return err
	}
	// The new clone's remote is to be the source's, and not the source itself.
	if err := git.run(ctx, "remote", "remove", "origin"); err != nil {
		return err
	}
	url, err := source.git().line(ctx, "config", "--default=", "remote.origin.url")
	if err != nil {
		return err
	}
	if url != "" {
		if err := git.run(ctx, "remote", "add", "--", "origin", url); err != nil {
			return err
		}
		if err := git.fetch(ctx, source, "+refs/remotes/origin/*:refs/remotes/origin/*"); err != nil {
			return err
		}
	}
	return os.Rename(made.gitDir, c.gitDir)
}

// warnIfUnpushed says which landed submodule commits other people cannot fetch yet.
func (l *Lander) warnIfUnpushed(ctx context.Context, kept []keptBump) {
	for _, b := range kept {
		unpushed, err := b.clone.git().line(ctx, "rev-list", "--max-count=1", b.commit, "--not", "--remotes")
		if err == nil && unpushed != "" {
			l.notify(fmt.Sprintf("commit %.7s of the submodule %s is on none of its remote branches; "+
				"push it before you push the branch that it landed on", b.commit, b.path))
		}
	}
}

// updateSubmodules checks out the new commit in each submodule that was cleanly at
// the old one. Left behind, it shows as a change that undoes the landing if it is
// committed. The landing has happened by now, so a failure is only reported.
func (l *Lander) updateSubmodules(ctx context.Context, c *checkoutMove) {
	if !slices.ContainsFunc(c.changes, treeChange.onlyMovesSubmodule) {
		return
	}
	bumps, err := l.repo.shared().bumps(ctx, c.From, c.To)
	if err != nil {
		l.notify("the submodules were not updated: " + err.Error())
	}
	for _, b := range bumps {
		checkout := l.repo.cloneOf(c.checkout).enter(b.submodule)
		if checkout.root == "" {
			continue
		}
		updated := checkout.updateTo(ctx, c.checkout.Root, b)
		if !updated {
			l.notify(fmt.Sprintf("the submodule at %s is not at the commit that landed; "+
				"when it has no work to save, run: git submodule update", checkout.root))
		}
	}
}

// updateTo checks out a bump's commit in a submodule that is clean and at the old commit.
// It reports whether the submodule is at the new commit afterwards.
func (c clone) updateTo(ctx context.Context, parentRoot string, b bump) bool {
	git := c.repo.offline(c.root)
	head, err := git.line(ctx, "rev-parse", "HEAD")
	if err != nil || head != b.from {
		return head == b.commit
	}
	dirty, err := git.statusPaths(ctx, anyStatus)
	if err != nil || len(dirty) > 0 {
		return false
	}
	parent := c.repo.offline(parentRoot).with("GIT_LITERAL_PATHSPECS=1")
	err = parent.run(ctx, "submodule", "--quiet", "update", "--checkout", "--no-fetch", "--recursive", "--", b.path)
	if err != nil {
		return false
	}
	head, _ = git.line(ctx, "rev-parse", "HEAD") // git passes over a submodule that is not active
	return head == b.commit
}
