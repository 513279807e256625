// Package git is the only package that touches git. What every command needs
// (where the repository is, its worktrees, their branches) is read in process.
// Anything that compares or changes files goes through the git program.
package git

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tandem/tandem/internal/fault"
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
	hookIndex        string   // GIT_INDEX_FILE, as git hands it to a pre-commit hook
}

// Discover finds the repository that holds dir, without starting a process.
// Child processes get env, less the variables that would redirect git.
func Discover(dir string, env []string) (*Repo, error) {
	start, err := canonical(dir)
	if err != nil {
		return nil, fault.New(fault.InvalidInput, "cannot use directory %s: %w", dir, err)
	}
	root, gitDir, err := findGitDir(start, filepath.SplitList(lookupEnv(env, "GIT_CEILING_DIRECTORIES")))
	if err != nil {
		return nil, err
	}
	r := &Repo{CommonDir: gitDir, env: scrubEnv(env), hookIndex: lookupEnv(env, "GIT_INDEX_FILE")}
	id := MainID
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
		switch info, err := os.Stat(dotGit); {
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

func isGitDir(dir string) bool {
	has := func(name string) bool { return exists(filepath.Join(dir, name)) }
	return has("HEAD") && (has("objects") && has("refs") || has("commondir"))
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func canonical(path string) (string, error) {
	abs, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(abs)
}

// readPath follows one of git's pointer files: a label, then a path that may
// be relative to the file. A path that leads nowhere comes back with the error.
func readPath(file, label string) (string, error) {
	content, err := os.ReadFile(file)
	if err != nil {
		return "", err
	}
	path := under(filepath.Dir(file), strings.TrimSpace(strings.TrimPrefix(string(content), label)))
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil {
		return path, err
	}
	return resolved, nil
}

// under makes path absolute, taking a relative one from dir.
func under(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}
