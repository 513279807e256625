package git

import (
	"context"
	"os"
	"path"
	"slices"
	"strconv"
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

// TreeOf returns the tree of a commit.
func (r *Repo) TreeOf(ctx context.Context, commit string) (string, error) {
	return r.shared().treeOf(ctx, commit)
}

func (c command) treeOf(ctx context.Context, commit string) (string, error) {
	return c.line(ctx, "rev-parse", "--verify", "--end-of-options", commit+"^{tree}")
}

// orEmptyTree gives git something to compare with where "" stands for the start of history.
func (r *Repo) orEmptyTree(ctx context.Context, commit string) (string, error) {
	if commit != "" {
		return commit, nil
	}
	return r.shared().line(ctx, "hash-object", "-t", "tree", "--stdin")
}

// treeChange is one path that differs between two commits.
type treeChange struct {
	path             string
	oldMode, newMode string
}

func (c treeChange) added() bool { return c.oldMode == absentMode }

func (c treeChange) deleted() bool { return c.newMode == absentMode }

// onlyMovesSubmodule reports a change that git makes without touching the files
// in the submodule's own checkout.
func (c treeChange) onlyMovesSubmodule() bool {
	return c.oldMode == submoduleMode && (c.newMode == submoduleMode || c.deleted())
}

// treeChanges lists every path that differs between two commits.
func (c command) treeChanges(ctx context.Context, from, to string) ([]treeChange, error) {
	fields, err := c.fields(ctx, "diff-tree", "-r", "-z", "--ignore-submodules=none", "--end-of-options", from, to, "--")
	if err != nil {
		return nil, err
	}
	var changes []treeChange
	for entry := range slices.Chunk(fields, 2) {
		modes := strings.Fields(strings.TrimPrefix(entry[0], ":"))
		changes = append(changes, treeChange{path: entry[1], oldMode: modes[0], newMode: modes[1]})
	}
	return changes, nil
}

// blobs is [Repo.Blobs]. It runs git once, or with no names not at all.
func (c command) blobs(ctx context.Context, names []string) (map[string]string, error) {
	contents := map[string]string{}
	if len(names) == 0 {
		return contents, nil
	}
	rest, err := c.reading(strings.Join(names, "\n")+"\n").output(ctx, "cat-file", "--batch=%(objectsize)")
	if err != nil {
		return nil, err
	}
	// Each answer is a line with the size, the content and a newline, or else one line that ends in "missing".
	for _, name := range names {
		var header string
		header, rest, _ = strings.Cut(rest, "\n")
		if size, err := strconv.Atoi(header); err == nil {
			contents[name], rest = rest[:size], rest[size+len("\n"):]
		}
	}
	return contents, nil
}

// writeBlobs writes files below dir just as git stores them, with no filters.
func (c command) writeBlobs(ctx context.Context, files []treeEntry, dir string) error {
	if len(files) == 0 {
		return nil
	}
	var names []string
	for _, file := range files {
		names = append(names, file.object)
	}
	contents, err := c.blobs(ctx, names)
	if err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, file := range files {
		content, found := contents[file.object]
		if !found {
			return fault.New(fault.Git, "cannot read %s: git lacks the object %s", file.path, file.object)
		}
		if err := root.MkdirAll(path.Dir(file.path), 0o700); err != nil {
			return err
		}
		if err := root.WriteFile(file.path, []byte(content), 0o600); err != nil {
			return err
		}
	}
	return nil
}
