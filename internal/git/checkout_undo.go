package git

import (
	"context"
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tandem/tandem/internal/sys/disk"
)

// undo puts back the files that git changed for a move that did not happen, except
// any that someone has edited since.
func (c *checkoutMove) undo(ctx context.Context) error {
	locked := c.holdsIndexLock()
	head, err := c.repo.Head(ctx, c.checkout)
	if err != nil {
		return err
	}
	if !locked && head != c.From {
		return nil // Someone has committed here since, so the files are theirs.
	}
	written, err := c.writtenChanges(ctx)
	if err != nil || len(written) == 0 {
		return err
	}
	var paths []string
	for _, change := range written {
		paths = append(paths, change.path)
	}
	// Without the index's lock, someone may have staged the files that git wrote.
	if !locked {
		err := c.git().readingPaths(paths).run(ctx, "reset", "--quiet", "--pathspec-from-file=-", "--pathspec-file-nul")
		if err != nil {
			return err
		}
	}
	// Remove everything first. That frees space, and a new file may stand where an
	// old directory was.
	for _, path := range paths {
		c.removeWithEmptyParents(path)
	}
	var rewrite []string
	for _, change := range written {
		if change.added() || disk.Occupied(c.file(change.path)) {
			continue
		}
		if err := c.putOldFileBack(change.path); err != nil {
			rewrite = append(rewrite, change.path)
		}
	}
	return c.rewrite(ctx, rewrite)
}

// writtenChanges lists the changes that git has made to the files, wholly or in part.
func (c *checkoutMove) writtenChanges(ctx context.Context) ([]treeChange, error) {
	dirty, err := c.dirtyPaths(ctx)
	if err != nil {
		return nil, err
	}
	untracked, err := c.untrackedInTheWay(ctx)
	if err != nil {
		return nil, err
	}
	suspects := sortedSet(slices.Concat(dirty, untracked))
	var written []treeChange
	for _, change := range c.changes {
		if !has(suspects, change.path) || change.onlyMovesSubmodule() {
			continue
		}
		byGit, err := c.writtenByGit(ctx, change)
		if err != nil {
			return nil, err
		}
		if byGit {
			written = append(written, change)
		}
	}
	return written, nil
}

// writtenByGit reports whether a path is in a state that git passes through as it
// makes the change: removed, a directory, or holding a beginning of the new content.
func (c *checkoutMove) writtenByGit(ctx context.Context, change treeChange) (bool, error) {
	file := c.file(change.path)
	info, err := os.Lstat(file)
	if err != nil || info.IsDir() {
		return true, nil //nolint:nilerr // Git removes a file before it writes the new one.
	}
	old, err := os.Lstat(c.oldFile(change.path))
	if err == nil && os.SameFile(old, info) {
		return false, nil // Git never replaced it, so the edit is a person's.
	}
	if change.deleted() || change.newMode == submoduleMode {
		return false, nil
	}
	if info.Size() == 0 {
		return true, nil
	}
	wanted, err := c.git().output(ctx, "cat-file", "--filters", c.To+":"+change.path)
	if err != nil {
		return false, err
	}
	if !info.Mode().IsRegular() {
		target, _ := os.Readlink(file)
		return target == wanted, nil
	}
	content, err := os.ReadFile(file)
	return strings.HasPrefix(wanted, string(content)), err
}

// removeWithEmptyParents removes a file, and then each directory above it that has nothing else in it.
func (c *checkoutMove) removeWithEmptyParents(name string) {
	_ = os.Remove(c.file(name))
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		info, err := os.Lstat(c.file(dir))
		if err != nil || !info.IsDir() {
			return
		}
		if err := os.Remove(c.file(dir)); err != nil {
			return
		}
	}
}

// putOldFileBack restores a file from the hard link that keepOldFiles made.
func (c *checkoutMove) putOldFileBack(path string) error {
	if err := os.MkdirAll(filepath.Dir(c.file(path)), 0o777); err != nil {
		return err
	}
	return os.Rename(c.oldFile(path), c.file(path))
}

// rewrite has git write files from the index. If that fails they are removed again,
// because the next undo would take a half-written old file for a person's edit.
func (c *checkoutMove) rewrite(ctx context.Context, paths []string) error {
	if len(paths) == 0 {
		return nil
	}
	err := c.git().readingPaths(paths).run(ctx, "checkout-index", "--ignore-skip-worktree-bits", "-z", "--stdin")
	if err == nil {
		return nil
	}
	for _, path := range paths {
		if removeErr := os.Remove(c.file(path)); !errors.Is(removeErr, os.ErrNotExist) {
			err = errors.Join(err, removeErr)
		}
	}
	return err
}
