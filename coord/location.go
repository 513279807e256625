package coord

import (
	"cmp"
	"path/filepath"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/setup"
	"github.com/tandem/tandem/internal/store"
)

// Location is where a directory's project is, or would be.
type Location struct {
	// Root is the top of the worktree or, inside a bare repository, the directory itself.
	Root string
	// StoreDir is the .todos directory, which need not exist.
	StoreDir string
}

// Locate finds a project's directories. Unlike [Open], it needs no store.
func Locate(opts Options) (Location, error) {
	p, err := locate(opts)
	if err != nil {
		return Location{}, err
	}
	return Location{Root: p.top(), StoreDir: p.store.Dir}, nil
}

func (p *Project) top() string { return cmp.Or(p.Root(), p.dir) }

func (p *Project) agentSettings() setup.Place {
	return setup.Place{Root: p.top(), Store: p.store.Dir, Getenv: p.getenv}
}

func canonicalDir(dir string) (string, error) {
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
		if found := (store.Store{Dir: filepath.Join(at, store.DirName)}); found.Exists() {
			return found.Dir
		}
		if at == filepath.Dir(at) {
			return filepath.Join(dir, store.DirName)
		}
	}
}
