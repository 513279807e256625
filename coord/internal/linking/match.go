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

const maxLinked = 10_000 // files in one command

// linksFor turns typed paths into links: one for each file that is named or
// matched, and one for each glob or directory, which stands for files to come.
func linksFor(ctx context.Context, p *engine.Project, typed []string, shallow bool) ([]todo.Link, error) {
	root := p.RootOf(p.CurrentWorktree())
	given, err := p.Patterns(typed)
	if err != nil {
		return nil, err
	}
	var links []todo.Link
	var patterns []workspace.Pattern
	named := map[string]bool{}
	for _, pattern := range given {
		if strings.HasSuffix(string(pattern), "/") {
			pattern += "**"
		} else if name, plain := pattern.Name(); plain {
			links, named[name] = append(links, todo.Link{Path: name}), true
			continue
		}
		if shallow && strings.HasSuffix(string(pattern), "**") {
			pattern = pattern[:len(pattern)-1]
		}
		patterns, links = append(patterns, pattern), append(links, todo.Link{Path: string(pattern), Glob: true})
	}
	matches, err := filesMatching(ctx, p, p.CurrentWorktree(), patterns)
	if err != nil {
		return nil, err
	}
	if len(matches) > maxLinked {
		return nil, fault.New(fault.InvalidInput, "that is %d files; the limit for one command is %d", len(matches), maxLinked)
	}
	for _, path := range matches {
		if !named[path] {
			links = append(links, todo.Link{Path: path})
		}
	}
	for i, link := range links {
		if !link.Glob {
			links[i].SHA = ContentHash(root, link.Path)
		}
	}
	return links, nil
}

// filesMatching lists the files of a worktree that any of the patterns covers, leaving
// out those that git ignores.
func filesMatching(ctx context.Context, p *engine.Project, in session.Worktree, patterns []workspace.Pattern) (files []string, err error) {
	if len(patterns) == 0 {
		return nil, nil
	}
	root := p.RootOf(in)
	if w, ok := p.PresentWorktree(in); ok {
		files, err = p.Repo.Files(ctx, w)
	} else if root != "" {
		err = fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
			if path == store.DirName {
				return fs.SkipDir
			}
			if err == nil && !entry.IsDir() {
				files = append(files, path)
			}
			return err
		})
	}
	files = slices.DeleteFunc(files, func(file string) bool {
		if !slices.ContainsFunc(patterns, func(pattern workspace.Pattern) bool { return pattern.Covers(file, p.LetterCase()) }) {
			return true
		}
		info, err := os.Stat(filepath.Join(root, file))
		return err != nil || info.IsDir()
	})
	slices.Sort(files)
	return slices.Compact(files), err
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
