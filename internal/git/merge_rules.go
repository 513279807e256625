package git

import (
	"context"
	"os"
	"path"
	"path/filepath"

	"github.com/tandem/tandem/internal/sys/disk"
)

// writeMergeRules fills an empty directory with the files that `git merge` would
// consult in a checkout of the commit: every .gitattributes, and .gitmodules.
// Git reads them only from a worktree until 2.40, which added GIT_ATTR_SOURCE.
func (r *Repo) writeMergeRules(ctx context.Context, git command, commit, dir string) error {
	entries, err := git.listTree(ctx, commit)
	if err != nil {
		return err
	}
	var rules []treeEntry
	for _, entry := range entries {
		isRule := path.Base(entry.path) == ".gitattributes" || entry.path == ".gitmodules"
		isFile := entry.mode != symlinkMode && entry.mode != submoduleMode
		if isRule && isFile {
			rules = append(rules, entry)
		}
	}
	if err := git.writeBlobs(ctx, rules, dir); err != nil {
		return err
	}
	err = git.run(ctx, "config", "--get-regexp", `^merge\..*\.driver$`)
	if saidNo(err) {
		return nil
	}
	if err != nil {
		return err
	}
	// A merge driver such as "./scripts/merge-lock %O %A %B" expects to start in a
	// full checkout, with its ignored files too.
	if checkout := r.mainCheckout(); checkout.Root != "" {
		linkOtherFiles(checkout.Root, dir)
	}
	return nil
}

// linkOtherFiles gives dir a symbolic link to each thing in checkout that it lacks.
// Errors are ignored, because most drivers need none of the links, and Windows
// may not allow any.
func linkOtherFiles(checkout, dir string) {
	entries, _ := os.ReadDir(checkout)
	for _, entry := range entries {
		if entry.Name() == ".git" || entry.Name() == ".gitattributes" {
			continue
		}
		original := filepath.Join(checkout, entry.Name())
		link := filepath.Join(dir, entry.Name())
		if disk.Occupied(link) {
			linkOtherFiles(original, link)
		} else {
			_ = os.Symlink(original, link)
		}
	}
}
