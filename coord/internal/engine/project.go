package engine

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/git"
	"github.com/tandem/tandem/internal/rules/conversation"
	"github.com/tandem/tandem/internal/store"
	"github.com/tandem/tandem/internal/sys/environ"
	"github.com/tandem/tandem/journal"
)

// Project is one repository's store, as seen from one directory. It holds nothing
// open, always sees what other processes wrote, and is safe for concurrent use.
type Project struct {
	Options api.Options
	Dir     string
	Repo    *git.Repo // nil without git
	Store   *store.Store
	// Identified says who is calling. It works that out once, at the first transaction.
	Identified func() (conversation.Caller, error)
	// Visiting marks a project that a command of another project only reads, as a search
	// of all projects does. Nothing about the caller is stored in it.
	Visiting bool
	// ReplicaOnly marks what [Project.Replica] returns.
	ReplicaOnly bool

	// keyPrefix is the clone's id as its worktrees' keys have it. See [Project.WorktreeKey].
	keyPrefix string
	// teamProject is the project's name in its team's database. It is empty alone.
	teamProject string
	// online marks what [Project.Online] returns.
	online bool
	// forRun marks a project through which td run acts, as itself or as one of its agents.
	forRun bool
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

// Locate is Open for a project whose store may not exist yet.
func Locate(opts api.Options) (*Project, error) {
	if opts.Env == nil {
		opts.Env = os.Environ()
	}
	if opts.Now == nil {
		opts.Now = time.Now
	}
	p := &Project{Options: opts}
	p.Identified = sync.OnceValues(p.identify)

	dir, err := CanonicalDir(cmp.Or(opts.Dir, p.Getenv("TD_WORK_DIR")))
	if err != nil {
		return nil, err
	}
	p.Dir = dir
	p.Repo, err = git.Discover(dir, opts.Env)
	if err != nil && !errors.Is(err, git.ErrNotRepo) {
		return nil, err
	}

	where := store.Options{Warn: opts.Notify, Trace: opts.Trace, QuietOffline: opts.Source == journal.FromMonitor}
	if p.Repo == nil {
		where.Dir = nearestStore(dir)
	} else {
		// A bare repository has no main worktree, so its store goes in the git directory.
		home := cmp.Or(p.Repo.MainRoot, p.Repo.CommonDir)
		where.Dir = filepath.Join(home, store.DirName)
		where.Backup = filepath.Join(p.Repo.CommonDir, "tandem")
	}
	p.Store = store.New(where)
	membership, err := p.Store.Membership()
	if err != nil {
		return nil, err
	}
	p.teamProject = membership.Project
	if !membership.Founder {
		p.keyPrefix = membership.Clone
	}
	return p, nil
}

// Replica returns a copy of the project whose reads use no network. In a team, they may miss what other clones wrote
// lately.
func (p *Project) Replica() *Project {
	replica := *p
	replica.ReplicaOnly = true
	return &replica
}

// Online returns a copy of the project whose reads fail if a team's database is away. It is for a use case that
// changes the repository before it writes: the replica may show an approval that has since been withdrawn, and
// what was done could not be recorded.
func (p *Project) Online() *Project {
	online := *p
	online.online = true
	return &online
}

// WithoutWarnings returns a copy of the project that tells its caller nothing.
func (p *Project) WithoutWarnings() *Project {
	quiet := *p
	quiet.Options.Notify = nil
	quiet.Store = store.New(store.Options{Dir: p.Store.Dir, Backup: p.Store.Backup})
	return &quiet
}

// RequireGit fails if the project is not in a git repository.
func (p *Project) RequireGit() error {
	if p.Repo == nil {
		return fault.New(fault.Git, "this needs a git repository, and %s is not in one", p.Dir)
	}
	return nil
}

// Getenv reads a variable of the caller's environment.
func (p *Project) Getenv(name string) string { return environ.Env(p.Options.Env).Get(name) }

// Notify tells the caller something at once. Inside a use case, which may run twice, use [Txn.Warn].
func (p *Project) Notify(message string) {
	if p.Options.Notify != nil {
		p.Options.Notify(message)
	}
}
