package git

import (
	"context"
	"path/filepath"

	"github.com/tandem/tandem/internal/rules/removal"
	"github.com/tandem/tandem/internal/sys/disk"
)

// Contents finds the work that removing a worktree would destroy. It looks further than
// `git status` does, and walks the whole directory, so it is not for an everyday command.
func (r *Repo) Contents(ctx context.Context, w Worktree) (removal.Contents, error) {
	search := nestedSearch{repo: r, outer: w}
	// The submodules come first, so that they are known even if the checkout cannot be read.
	if err := search.addSubmodules(ctx); err != nil {
		return removal.Contents{Nested: search.found}, err
	}
	var contents removal.Contents
	var err error
	if w.Missing {
		contents.Dirty, err = r.stagedWithoutFiles(ctx, w)
	} else {
		contents.Dirty, contents.Hidden, err = search.examineCheckout(ctx, w.Root)
	}
	contents.Stopped, contents.Autostash = r.stoppedCommand(ctx, w.GitDir)
	contents.Nested = search.found
	return contents, err
}

// stagedWithoutFiles lists what is staged in a worktree whose directory is not there.
func (r *Repo) stagedWithoutFiles(ctx context.Context, w Worktree) ([]string, error) {
	if !disk.Occupied(filepath.Join(w.GitDir, "index")) {
		return nil, nil
	}
	return r.in(w).fields(ctx, "diff", "--cached", "--name-only", "--no-renames", "--ignore-submodules=none", "-z")
}

// changedFilesIn is `git status`, without the settings that make it overlook things. Of a submodule
// it reports only a change of commit, since its files are examined separately.
func (r *Repo) changedFilesIn(ctx context.Context, root string) ([]string, error) {
	git := r.at(root).configured("core.fsmonitor=false", "core.untrackedCache=false")
	entries, err := git.fields(ctx, "status", "--porcelain", "-z", "--untracked-files=all", "--no-renames",
		"--ignore-submodules=dirty")
	var paths []string
	for _, entry := range entries {
		paths = append(paths, entry[len("XY "):])
	}
	return sortedSet(paths), err
}
