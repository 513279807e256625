package engine

import (
	"cmp"
	"path/filepath"

	"github.com/tandem/tandem/internal/agent/setup"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/store"
)

func (p *Project) TopDir() string { return cmp.Or(p.Root(), p.Dir) }

func (p *Project) AgentSettings() setup.Place {
	return setup.Place{Root: p.TopDir(), Store: p.Store.Dir, Getenv: p.Getenv}
}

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

// nearestStore is the store above dir or, failing that, where one would be made.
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
