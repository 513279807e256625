package engine

import (
	"cmp"
	"path/filepath"

	"github.com/tandem/tandem/internal/agent/setup"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/store"
)

// Root is the top of the caller's worktree. It is empty inside a bare repository.
func (p *Project) Root() string { return p.RootOf(p.CurrentWorktree()) }

// TopDir is Root or, where there is none, the caller's directory.
func (p *Project) TopDir() string { return cmp.Or(p.Root(), p.Dir) }

// AgentSettings says where to look for the agents' own settings files.
func (p *Project) AgentSettings() setup.Place {
	return setup.Place{Root: p.TopDir(), Store: p.Store.Dir, Getenv: p.Getenv}
}

// CanonicalDir makes a directory's path absolute and follows its symbolic links. "" is the working directory.
func CanonicalDir(dir string) (string, error) {
	abs, err := filepath.Abs(dir)
	if err == nil {
		abs, err = filepath.EvalSymlinks(abs)
	}
	switch {
	case err == nil:
		return abs, nil
	case dir == "":
		return "", fault.New(fault.NotFound, "the working directory is gone: %w", err).WithHint("cd into the project")
	default:
		return "", fault.New(fault.NotFound, "cannot work in %s: %w", dir, err)
	}
}

// nearestStore finds the store of a project that has no git: the first in or above dir.
// If there is none, it is where `td init` would make one.
func nearestStore(dir string) string {
	for at := dir; ; at = filepath.Dir(at) {
		found := store.New(store.Options{Dir: filepath.Join(at, store.DirName)})
		if found.Exists() {
			return found.Dir
		}
		if at == filepath.Dir(at) {
			return filepath.Join(dir, store.DirName)
		}
	}
}

// Home is the directory that holds the store, by which a project is listed.
func (p *Project) Home() string { return filepath.Dir(p.Store.Dir) }
