package engine

import (
	"errors"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/internal/agent/caller"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/git"
	"github.com/tandem/tandem/internal/rules/conversation"
	"github.com/tandem/tandem/internal/store"
)

// Project is one repository's store, as seen from one directory. It holds nothing
// open, always sees what other processes wrote, and is safe for concurrent use.
type Project struct {
	Options api.Options
	Dir     string
	Repo    *git.Repo // nil without git
	Store   *store.Store
	// Identified is who is calling. It is found once, at the first transaction.
	Identified func() (conversation.Caller, error)
	// Visiting marks one of several projects that a command only reads through.
	Visiting bool
}

// Open finds the project that holds a directory. It fails with the code
// not_initialized if there is none.
func Open(opts api.Options) (*Project, error) {
	p, err := Locate(opts)
	if err != nil {
		return nil, err
	}
	if !p.Store.Exists() {
		return nil, fault.New(fault.NotInitialized, "no Tandem store for %s", p.Dir).WithHint("make one with: td init")
	}
	return p, nil
}

func Locate(opts api.Options) (*Project, error) {
	if opts.Env == nil {
		opts.Env = os.Environ()
	}
	if opts.Now == nil {
		opts.Now = time.Now
	}
	p := &Project{Options: opts}
	where := store.Options{Warn: opts.Notify, Trace: opts.Trace}
	p.Identified = sync.OnceValues(p.identify)

	start := opts.Dir
	if start == "" {
		start = p.Getenv("TD_WORK_DIR")
	}
	var err error
	if p.Dir, err = CanonicalDir(start); err != nil {
		return nil, err
	}
	switch p.Repo, err = git.Discover(p.Dir, opts.Env); {
	case errors.Is(err, git.ErrNotRepo):
		where.Dir = nearestStore(p.Dir)
	case err != nil:
		return nil, err
	default:
		home := p.Repo.MainRoot
		if home == "" {
			home = p.Repo.CommonDir
		}
		where.Dir = filepath.Join(home, store.DirName)
		where.Backup = filepath.Join(p.Repo.CommonDir, "tandem")
	}
	p.Store = store.New(where)
	return p, nil
}

// Root is the top of the caller's worktree. It is empty inside a bare repository.
func (p *Project) Root() string { return p.RootOf(p.CurrentWorktree()) }

func (p *Project) Getenv(name string) string { return caller.Env(p.Options.Env).Get(name) }

func (p *Project) Notify(message string) {
	if p.Options.Notify != nil {
		p.Options.Notify(message)
	}
}
