// Package git is the only package that touches git. What every command needs
// (where the repository is, its worktrees, their branches) is read in process.
// Anything that compares or changes files goes through the git program.
package git

import (
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/sys/disk"
	"github.com/tandem/tandem/internal/sys/environ"
)

// ErrNotRepo is returned by Discover outside any repository.
var ErrNotRepo = errors.New("not inside a git repository")

// Repo is a repository as seen from one directory. Its paths are absolute and
// hold no symbolic links.
type Repo struct {
	// CommonDir is the git directory that all worktrees share.
	CommonDir string
	// MainRoot is the main worktree's root, the same from every worktree. It is
	// empty in a bare repository, and under --separate-git-dir, where git keeps
	// no record of it.
	MainRoot string
	// Here is the worktree that Discover started in. It is the zero Worktree
	// inside a bare repository or a git directory.
	Here Worktree
	// Bare reports that there is no main worktree.
	Bare bool
	// IgnoreCase is core.ignoreCase, which git sets by probing the file system.
	IgnoreCase bool

	reftable, sha256 bool
	env              []string // for child processes
}

// Discover finds the repository that holds dir, without starting a process.
// Child processes get env, less the variables that would redirect git.
func Discover(dir string, env environ.Env) (*Repo, error) {
	start, err := canonical(dir)
	if err != nil {
		return nil, fault.New(fault.InvalidInput, "cannot use directory %s: %w", dir, err)
	}
	root, gitDir, err := findGitDir(start, filepath.SplitList(env.Get("GIT_CEILING_DIRECTORIES")))
	if err != nil {
		return nil, err
	}
	r := &Repo{CommonDir: gitDir, env: scrubEnv(env)}
	id := MainID
	// Only a linked worktree's git directory has this file, which leads to the shared one.
	if common, err := readPath(filepath.Join(gitDir, "commondir"), ""); err == nil {
		r.CommonDir, id = common, filepath.Base(gitDir)
	}
	if err := r.readConfig(); err != nil {
		return nil, err
	}
	if root != "" && (id != MainID || !r.Bare) {
		r.Here = Worktree{ID: id, Root: root, GitDir: gitDir}
	}
	return r, nil
}

// findGitDir walks up from dir as git does. The root is empty when dir is
// inside the git directory itself.
func findGitDir(dir string, ceilings []string) (root, gitDir string, err error) {
	for {
		dotGit := filepath.Join(dir, ".git")
		info, err := os.Stat(dotGit)
		switch {
		case err == nil && !info.IsDir():
			gitDir, err := readPath(dotGit, "gitdir:")
			if err != nil {
				return "", "", fault.New(fault.Git, "%s does not lead to a repository: %w", dotGit, err).
					WithHint("if the repository was moved, run `git worktree repair` in its main worktree")
			}
			return dir, gitDir, nil
		case err == nil && isGitDir(dotGit):
			gitDir, err := canonical(dotGit)
			return dir, gitDir, err
		case isGitDir(dir):
			return "", dir, nil
		}
		parent := filepath.Dir(dir)
		if parent == dir || slices.Contains(ceilings, parent) {
			return "", "", ErrNotRepo
		}
		dir = parent
	}
}

// isGitDir reports whether dir is the git directory of a repository or of a linked worktree.
func isGitDir(dir string) bool {
	has := func(name string) bool { return disk.Occupied(filepath.Join(dir, name)) }
	if !has("HEAD") {
		return false
	}
	isRepository := has("objects") && has("refs")
	return isRepository || has("commondir")
}
