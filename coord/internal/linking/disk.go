package linking

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/store"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
	"github.com/tandem/tandem/workspace"
)

// maxLinked is the most files that one command may link.
const maxLinked = 10_000

// linksFor turns typed paths into links: one for each file that is named or matched, and
// one for each glob or directory, so that files which appear there later count too.
func linksFor(ctx context.Context, p *engine.Project, typed []string, shallow bool) ([]todo.Link, error) {
	patterns, err := p.Patterns(typed)
	if err != nil {
		return nil, err
	}
	root := p.Root()
	var links []todo.Link
	var globs []workspace.Pattern
	named := map[string]bool{}
	for _, pattern := range patterns {
		name, plain := pattern.Name()
		if plain && !strings.HasSuffix(string(pattern), "/") {
			named[name] = true
			links = append(links, todo.Link{Path: name, SHA: ContentHash(root, name)})
			continue
		}
		glob := asGlob(pattern, shallow)
		globs = append(globs, glob)
		links = append(links, todo.Link{Path: string(glob), Glob: true})
	}

	matches, err := filesMatching(ctx, p, p.CurrentWorktree(), globs)
	if err != nil {
		return nil, err
	}
	if len(matches) > maxLinked {
		return nil, fault.New(fault.InvalidInput,
			"that is %d files; the limit for one command is %d", len(matches), maxLinked)
	}
	for _, name := range matches {
		if !named[name] {
			links = append(links, todo.Link{Path: name, SHA: ContentHash(root, name)})
		}
	}
	return links, nil
}

// asGlob spells the directory src/ as src/**. With shallow, both of those become src/*.
func asGlob(pattern workspace.Pattern, shallow bool) workspace.Pattern {
	if strings.HasSuffix(string(pattern), "/") {
		pattern += "**"
	}
	if shallow && strings.HasSuffix(string(pattern), "**") {
		return pattern[:len(pattern)-1]
	}
	return pattern
}

// indexCovering is the index of the first pattern that covers a file, or -1 if none does.
func indexCovering(patterns []workspace.Pattern, file string, letters workspace.Case) int {
	return slices.IndexFunc(patterns, func(pattern workspace.Pattern) bool { return pattern.Covers(file, letters) })
}

// filesMatching lists, in order, the files of a worktree that any of the patterns covers.
func filesMatching(
	ctx context.Context, p *engine.Project, in session.Worktree, patterns []workspace.Pattern,
) ([]string, error) {
	if len(patterns) == 0 {
		return nil, nil
	}
	all, err := listFiles(ctx, p, in)
	if err != nil {
		return nil, err
	}
	root := p.RootOf(in)
	var files []string
	for _, file := range all {
		if indexCovering(patterns, file, p.LetterCase()) < 0 {
			continue
		}
		// Git also lists submodules, and files that were deleted since the last commit.
		if info, err := os.Stat(filepath.Join(root, file)); err == nil && !info.IsDir() {
			files = append(files, file)
		}
	}
	slices.Sort(files)
	return slices.Compact(files), nil
}

// listFiles lists a worktree's files, except those that git ignores. Without git it lists all but the store's.
func listFiles(ctx context.Context, p *engine.Project, in session.Worktree) ([]string, error) {
	if w, ok := p.PresentWorktree(in); ok {
		return p.Repo.Files(ctx, w)
	}
	root := p.RootOf(in)
	if root == "" {
		return nil, nil
	}
	var files []string
	err := fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		if name == store.DirName {
			return fs.SkipDir
		}
		if err == nil && !entry.IsDir() {
			files = append(files, name)
		}
		return err
	})
	return files, err
}

// ContentHash is the SHA-256 of a file, or "" if there is no such file to read.
func ContentHash(root, path string) string {
	name := filepath.Join(root, filepath.FromSlash(path))
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	f, err := os.Open(name)
	if err != nil {
		return ""
	}
	defer f.Close()
	sum := sha256.New()
	if _, err := io.Copy(sum, f); err != nil {
		return ""
	}
	return hex.EncodeToString(sum.Sum(nil))
}
