package git

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/tandem/tandem/internal/fault"
)

// The modes of tree entries that are not ordinary files.
const (
	absentMode    = "000000"
	symlinkMode   = "120000"
	submoduleMode = "160000"
)

// treeEntry is a file, a symbolic link or a submodule in a commit.
type treeEntry struct {
	mode, object, path string
}

// listTree lists everything in a commit, at any depth.
func (c command) listTree(ctx context.Context, commit string) ([]treeEntry, error) {
	lines, err := c.fields(ctx, "ls-tree", "-r", "-z", "--full-tree", "--end-of-options", commit)
	if err != nil {
		return nil, err
	}
	entries := make([]treeEntry, len(lines))
	for i, line := range lines {
		details, name, _ := strings.Cut(line, "\t")
		words := strings.Fields(details) // mode, type, object
		entries[i] = treeEntry{mode: words[0], object: words[2], path: name}
	}
	return entries, nil
}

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

// mainCheckout is the main worktree or, in a bare repository, the caller's.
func (r *Repo) mainCheckout() Worktree {
	if main, ok := r.Worktree(MainID); ok && !main.Missing {
		return main
	}
	return r.Here
}

// writeBlobs writes files below dir just as git stores them, with no filters.
func (c command) writeBlobs(ctx context.Context, files []treeEntry, dir string) error {
	if len(files) == 0 {
		return nil
	}
	var objects strings.Builder
	for _, file := range files {
		objects.WriteString(file.object + "\n")
	}
	rest, err := c.reading(objects.String()).output(ctx, "cat-file", "--batch=%(objectsize)")
	if err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, file := range files {
		header, contents, _ := strings.Cut(rest, "\n")
		var size int
		if _, err := fmt.Sscanf(header+"\n", "%d\n", &size); err != nil {
			return fault.New(fault.Git, "cannot read %s: %s", file.path, header)
		}
		rest = contents[size+len("\n"):]
		if err := root.MkdirAll(path.Dir(file.path), 0o700); err != nil {
			return err
		}
		if err := root.WriteFile(file.path, []byte(contents[:size]), 0o600); err != nil {
			return err
		}
	}
	return nil
}

// linkOtherFiles gives dir a symbolic link to each thing in checkout that it lacks.
// Errors are ignored, because most drivers need none of the links, and Windows
// may not allow any.
func linkOtherFiles(checkout, dir string) {
	entries, _ := os.ReadDir(checkout)
	for _, entry := range entries {
		original, link := filepath.Join(checkout, entry.Name()), filepath.Join(dir, entry.Name())
		switch {
		case entry.Name() == ".git", entry.Name() == ".gitattributes":
		case exists(link):
			linkOtherFiles(original, link)
		default:
			_ = os.Symlink(original, link)
		}
	}
}
