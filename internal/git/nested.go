package git

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tandem/tandem/internal/rules/removal"
	"github.com/tandem/tandem/internal/sys/disk"
)

// nestedSearch collects the repositories that would be deleted along with a worktree.
type nestedSearch struct {
	repo  *Repo
	outer Worktree
	found []removal.Nested
}

// addSubmodules adds the submodules' repositories, which git keeps in the worktree's own git
// directory. They stay there after `git submodule deinit`, and after the files are deleted.
func (s *nestedSearch) addSubmodules(ctx context.Context) error {
	return s.addModulesOf(ctx, s.outer.GitDir, "")
}

func (s *nestedSearch) addModulesOf(ctx context.Context, gitDir, parentName string) error {
	modules := filepath.Join(gitDir, "modules")
	if !disk.Occupied(modules) {
		return nil
	}
	return filepath.WalkDir(modules, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() || !isGitDir(path) {
			return err
		}
		name := filepath.Join(parentName, path[len(modules)+1:])
		nested, err := s.add(ctx, filepath.ToSlash(name), path)
		if err != nil {
			return err
		}
		nested.Submodule = true
		if err := s.addModulesOf(ctx, path, name); err != nil {
			return err
		}
		return fs.SkipDir
	})
}

// add records a repository, unless it is known already. The pointer is valid until the next call.
func (s *nestedSearch) add(ctx context.Context, name, gitDir string) (*removal.Nested, error) {
	known := slices.IndexFunc(s.found, func(n removal.Nested) bool { return samePath(n.GitDir, gitDir) })
	if known >= 0 {
		s.found[known].Path = name
		return &s.found[known], nil
	}
	nested := removal.Nested{Path: name, GitDir: gitDir}
	nested.Stopped, _ = s.repo.stoppedCommand(ctx, gitDir)
	// The commits of another repository's linked worktree are stored elsewhere, and survive.
	var err error
	if s.outer.Contains(gitDir) || within(s.outer.GitDir, gitDir) {
		nested.Unpushed, err = s.repo.inGitDir(gitDir).unpushedCommits(ctx, s.tipsInMainWorktree(ctx, gitDir))
	}
	s.found = append(s.found, nested)
	return &s.found[len(s.found)-1], err
}

// tipsInMainWorktree lists what the refs name in the main worktree's own copy of a submodule, which
// is where landing puts the submodule's commits. There are none if it has no such copy.
func (s *nestedSearch) tipsInMainWorktree(ctx context.Context, gitDir string) []string {
	module, isSubmodule := strings.CutPrefix(gitDir, s.outer.GitDir+string(filepath.Separator))
	if !isSubmodule {
		return nil
	}
	tips, err := s.repo.inGitDir(filepath.Join(s.repo.CommonDir, module)).output(ctx, "rev-list", "--no-walk", "--all")
	if err != nil {
		return nil
	}
	return strings.Fields(tips)
}

// examineCheckout lists the dirty and hidden files of the checkout at root, and adds the
// repositories inside it, whether they are ignored or not.
func (s *nestedSearch) examineCheckout(ctx context.Context, root string) (dirty, hidden []string, err error) {
	dirty, err = s.repo.changedFilesIn(ctx, root)
	if err != nil {
		return nil, nil, err
	}
	tracked, err := s.repo.trackedFiles(ctx, root)
	if err != nil {
		return dirty, nil, err
	}
	hidden, err = s.repo.hiddenEdits(ctx, root, tracked)
	if err != nil {
		return dirty, hidden, err
	}
	return dirty, hidden, s.addRepositoriesIn(ctx, root, tracked)
}

// addRepositoriesIn walks a checkout, and adds every repository that it finds.
func (s *nestedSearch) addRepositoriesIn(ctx context.Context, root string, tracked []trackedFile) error {
	return filepath.WalkDir(root, func(dir string, entry fs.DirEntry, err error) error {
		switch {
		case errors.Is(err, fs.ErrNotExist): // a build is clearing up as we look
			return nil
		case err != nil || dir == root || !entry.IsDir():
			return err
		case entry.Name() == ".git":
			return fs.SkipDir
		}
		gitDir := checkoutsGitDir(dir)
		switch {
		case gitDir != "":
			file, _ := findTracked(tracked, root, dir)
			err = s.addCheckout(ctx, dir, gitDir, file.submodule)
		case isGitDir(dir):
			// A bare repository whose files are committed, as a test fixture is, loses nothing.
			if _, committed := findTracked(tracked, root, filepath.Join(dir, "HEAD")); !committed {
				_, err = s.add(ctx, s.nameOf(dir), dir)
			}
		default:
			return ctx.Err() // The walk goes on into an ordinary directory.
		}
		if err != nil {
			return err
		}
		return fs.SkipDir
	})
}

// findTracked looks up an absolute path among the tracked files of the checkout at root.
func findTracked(tracked []trackedFile, root, path string) (trackedFile, bool) {
	for _, file := range tracked {
		if filepath.Join(root, file.path) == path {
			return file, true
		}
	}
	return trackedFile{}, false
}

func (s *nestedSearch) addCheckout(ctx context.Context, dir, gitDir string, submodule bool) error {
	dirty, hidden, err := s.examineCheckout(ctx, dir)
	if err != nil {
		return err
	}
	nested, err := s.add(ctx, s.nameOf(dir), gitDir)
	nested.Edited = slices.Concat(dirty, hidden)
	nested.Submodule = nested.Submodule || submodule
	return err
}

func (s *nestedSearch) nameOf(dir string) string {
	return filepath.ToSlash(dir[len(s.outer.Root)+1:])
}

// checkoutsGitDir returns the git directory of the checkout whose root is dir, or "" if it is none.
// Some package caches hold an empty file named .git, which makes no checkout.
func checkoutsGitDir(dir string) string {
	dotGit := filepath.Join(dir, ".git")
	info, err := os.Stat(dotGit)
	switch {
	case err != nil:
		return ""
	case info.IsDir() && isGitDir(dotGit):
		return dotGit
	case info.IsDir() || info.Size() == 0:
		return ""
	}
	// If the file leads nowhere, git fails on the checkout, and the worktree is kept for that.
	gitDir, _ := readPath(dotGit, "gitdir:")
	return gitDir
}
