package git

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// submodule is one commit's record of a submodule.
type submodule struct {
	name, path, commit string
}

// submodules lists the submodules of a commit. One that .gitmodules does not name,
// as after `git add` of a nested repository, goes by its path.
func (c command) submodules(ctx context.Context, commit string) ([]submodule, error) {
	entries, err := c.listTree(ctx, commit)
	if err != nil {
		return nil, err
	}
	entries = slices.DeleteFunc(entries, func(entry treeEntry) bool { return entry.mode != submoduleMode })
	if len(entries) == 0 {
		return nil, nil
	}
	// This fails if there is no .gitmodules, and then no submodule has a name.
	settings, _ := c.fields(ctx, "config", "--blob", commit+":.gitmodules", "-z", "--get-regexp", `^submodule\..*\.path$`)
	names := map[string]string{}
	for _, setting := range settings {
		key, dir, _ := strings.Cut(setting, "\n")
		names[dir] = strings.TrimSuffix(strings.TrimPrefix(key, "submodule."), ".path")
	}
	var found []submodule
	for _, entry := range entries {
		name := names[entry.path]
		if !isPlainPath(name) {
			name = entry.path
		}
		if isPlainPath(entry.path) {
			found = append(found, submodule{name: name, path: entry.path, commit: entry.object})
		}
	}
	return found, ctx.Err()
}

// isPlainPath rejects a name such as "../hooks", which would lead out of its directory.
func isPlainPath(name string) bool {
	return filepath.IsLocal(name) && name == path.Clean(name) && name != "."
}

// clone is one copy of a repository. Every worktree has its own clone of each
// submodule, so a commit made in one is unknown to the others.
type clone struct {
	repo *Repo
	// gitDir need not exist, and root is empty where there are no files.
	gitDir, root string
}

func (r *Repo) cloneOf(w Worktree) clone {
	if w.Missing {
		return clone{repo: r, gitDir: w.GitDir}
	}
	return clone{repo: r, gitDir: w.GitDir, root: w.Root}
}

// mainClone is the one whose submodules outlast every workspace.
func (r *Repo) mainClone() clone { return clone{repo: r, gitDir: r.CommonDir, root: r.MainRoot} }

// allClones lists the main clone, then every worktree's.
func (r *Repo) allClones() ([]clone, error) {
	worktrees, err := r.Worktrees()
	clones := []clone{r.mainClone()}
	for _, w := range worktrees {
		if w.ID != MainID {
			clones = append(clones, r.cloneOf(w))
		}
	}
	return clones, err
}

// enter returns c's clone of a submodule, or the place where git would put one.
func (c clone) enter(sub submodule) clone {
	inner := clone{repo: c.repo, gitDir: filepath.Join(c.gitDir, "modules", sub.name)}
	if c.root == "" {
		return inner
	}
	root := filepath.Join(c.root, sub.path)
	dotGit := filepath.Join(root, ".git")
	if isGitDir(dotGit) {
		inner.gitDir, inner.root = dotGit, root
	} else if gitDir, err := readPath(dotGit, "gitdir:"); err == nil {
		inner.gitDir, inner.root = gitDir, root
	}
	return inner
}

func enterAll(clones []clone, sub submodule) []clone {
	inner := make([]clone, len(clones))
	for i, c := range clones {
		inner[i] = c.enter(sub)
	}
	return inner
}

// offline runs git in dir, able to fetch from this machine only.
func (r *Repo) offline(dir string) command {
	// Version 2 of the protocol can fetch a commit that no ref names.
	return r.at(dir).with("GIT_ALLOW_PROTOCOL=file").configured("protocol.version=2", "maintenance.auto=false")
}

// git runs git on the clone's objects and refs. Naming a work tree overrides
// core.worktree, which may lead to a directory that is gone.
func (c clone) git() command {
	return c.repo.offline(c.gitDir).with("GIT_DIR="+c.gitDir, "GIT_WORK_TREE="+c.gitDir)
}

func (c clone) has(ctx context.Context, commit string) bool {
	return isGitDir(c.gitDir) && c.git().run(ctx, "cat-file", "-e", commit+"^{commit}") == nil
}

// cloneWith finds the first of the clones that has a commit.
func cloneWith(ctx context.Context, clones []clone, commit string) (clone, bool) {
	for _, c := range clones {
		if c.has(ctx, commit) {
			return c, true
		}
	}
	return clone{}, false
}

// fetch copies from another clone, which may be shallow.
func (c command) fetch(ctx context.Context, from clone, refspecs ...string) error {
	args := []string{
		"fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--no-write-fetch-head", "--update-shallow",
		"--", from.gitDir,
	}
	return c.run(ctx, append(args, refspecs...)...)
}

// fillSubmodules checks out, below root, the submodules of a commit and theirs in
// turn, from whichever clones have them. It lists the paths that it left empty.
func (r *Repo) fillSubmodules(ctx context.Context, commit, root string, clones []clone) (empty []string, err error) {
	subs, err := r.offline(root).submodules(ctx, commit)
	if err != nil {
		return nil, err
	}
	for _, sub := range subs {
		sources := enterAll(clones, sub)
		source, found := cloneWith(ctx, sources, sub.commit)
		if !found {
			empty = append(empty, sub.path)
			continue
		}
		dir := filepath.Join(root, sub.path)
		if err := source.checkOut(ctx, sub.commit, dir); err != nil {
			return nil, err
		}
		nested, err := r.fillSubmodules(ctx, sub.commit, dir, sources)
		if err != nil {
			return nil, err
		}
		for _, inner := range nested {
			empty = append(empty, path.Join(sub.path, inner))
		}
	}
	return empty, nil
}

// checkOut makes a temporary checkout of a commit, which borrows the clone's objects.
func (c clone) checkOut(ctx context.Context, commit, dir string) error {
	git := c.repo.offline(dir).configured("core.hooksPath=" + os.DevNull)
	if err := git.run(ctx, "clone", "--quiet", "--shared", "--no-checkout", "--", c.gitDir, "."); err != nil {
		return err
	}
	// Git will not borrow from a shallow clone, and copies only its branches.
	if err := git.fetch(ctx, c, commit); err != nil {
		return err
	}
	return git.run(ctx, "checkout", "--quiet", "--detach", "--no-recurse-submodules", commit)
}
