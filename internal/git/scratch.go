package git

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// scratch is a temporary object store on top of the repository's own. What is
// written there leaves no trace, and needs no right to write to the repository.
type scratch struct {
	repo *Repo
	dir  string
	git  command
}

func (r *Repo) newScratch() (*scratch, error) {
	dir, err := os.MkdirTemp("", "td-objects-")
	if err != nil {
		return nil, err
	}
	s := &scratch{repo: r, dir: dir}
	s.git = s.redirect(r.shared())
	err = errors.Join(
		os.Mkdir(filepath.Join(dir, "info"), 0o700),
		os.WriteFile(filepath.Join(dir, "info", "alternates"), []byte(filepath.Join(r.CommonDir, "objects")+"\n"), 0o600))
	if err != nil {
		s.remove()
		return nil, err
	}
	return s, nil
}

func (s *scratch) remove() { _ = os.RemoveAll(s.dir) }

func (s *scratch) redirect(c command) command {
	return c.with("GIT_OBJECT_DIRECTORY="+s.dir).configured("core.fsync=none", "core.looseCompression=0")
}

// snapshot makes a commit, on top of parent, of w's index with paths as they are now.
func (s *scratch) snapshot(ctx context.Context, w Worktree, parent string, paths []string) (string, error) {
	index := filepath.Join(s.dir, "index-"+w.ID)
	if err := copyIndex(filepath.Join(w.GitDir, "index"), index); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	git := s.redirect(s.repo.in(w)).with("GIT_INDEX_FILE="+index).
		configured("core.splitIndex=false", "core.sparseCheckout=false", "core.fsmonitor=false",
			"core.safecrlf=false", "index.skipHash=true", "core.hooksPath="+os.DevNull)
	if err := git.readingPaths(paths).run(ctx, "update-index", "--add", "--remove", "--replace", "-z", "--stdin"); err != nil {
		return "", err
	}
	tree, err := git.line(ctx, "write-tree", "--missing-ok")
	if err != nil {
		return "", err
	}
	return git.throwaway(ctx, tree, parent)
}

// copyIndex keeps the file's time, by which git tells which entries it may trust.
func copyIndex(from, to string) error {
	info, err := os.Stat(from)
	if err != nil {
		return err
	}
	content, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return errors.Join(os.WriteFile(to, content, 0o600), os.Chtimes(to, info.ModTime(), info.ModTime()))
}

// withoutRepositories drops the nested repositories and worktrees, which git
// lists as directories, from a list of files.
func withoutRepositories(paths []string) []string {
	return slices.DeleteFunc(paths, func(path string) bool { return strings.HasSuffix(path, "/") })
}
