// Package coord is Tandem's public API: the use cases that the command line, the
// MCP server, the hooks and the monitor all call, so that none can disagree.
//
// [Open] finds a project. Its methods lead to a small handle for each concern,
// such as [Issues], [Claims] and [Reviews]. Every method of a handle is one
// transaction, made as the calling process's session. Wherever a method takes an
// issue as a string, that is its id, a unique start of it, or the id that it had
// in the tool it was imported from.
package coord

import (
	"errors"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/tandem/tandem/internal/caller"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/git"
	"github.com/tandem/tandem/internal/store"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/session"
)

// Error is a refusal or a failure, with a code that programs can rely on and a
// hint at what to do next. Find it with errors.As.
type Error = fault.Error

// ErrorCode is an [Error]'s code, spelt as in td's JSON: "not_found", "locked" and so on.
type ErrorCode = fault.Code

// Options say where a project is and who is calling. The zero value means this
// process, in its working directory.
type Options struct {
	// Dir is any directory in the project. It defaults to TD_WORK_DIR.
	Dir string
	// Env stands in for the process's environment, as NAME=value.
	Env []string
	// Source marks the entries written. The MCP server and hooks also join the
	// session that their agent last used.
	Source journal.Source
	// Agent is the host and conversation that a hook or server was told of, and a fork's parent as its Origin.
	Agent session.Actor
	// Milestone is what a hook was told of that conversation's start or end, if anything.
	Milestone session.Milestone
	// Notify hears warnings, and what others did to this session's work.
	Notify func(message string)
	// Trace hears diagnostics.
	Trace func(message string, keyvals ...any)
	// Now stands in for the clock.
	Now func() time.Time
}

// Project is one repository's store, as seen from one directory. It holds nothing
// open, always sees what other processes wrote, and is safe for concurrent use.
type Project struct {
	opts  Options
	dir   string
	repo  *git.Repo // nil without git
	store *store.Store
	// identified is who is calling. It is found once, at the first transaction.
	identified func() (session.Caller, error)
	// visiting marks one of several projects that a command only reads through.
	visiting bool
}

// Open finds the project that holds a directory. It fails with the code
// not_initialized if there is none.
func Open(opts Options) (*Project, error) {
	p, err := locate(opts)
	if err != nil {
		return nil, err
	}
	if !p.store.Exists() {
		return nil, fault.New(fault.NotInitialized, "no Tandem store for %s", p.dir).WithHint("make one with: td init")
	}
	return p, nil
}

func locate(opts Options) (*Project, error) {
	if opts.Env == nil {
		opts.Env = os.Environ()
	}
	if opts.Now == nil {
		opts.Now = time.Now
	}
	p := &Project{opts: opts, store: &store.Store{Warn: opts.Notify, Trace: opts.Trace}}
	p.identified = sync.OnceValues(p.identify)

	start := opts.Dir
	if start == "" {
		start = p.getenv("TD_WORK_DIR")
	}
	var err error
	if p.dir, err = canonicalDir(start); err != nil {
		return nil, err
	}
	switch p.repo, err = git.Discover(p.dir, opts.Env); {
	case errors.Is(err, git.ErrNotRepo):
		p.store.Dir = nearestStore(p.dir)
	case err != nil:
		return nil, err
	default:
		home := p.repo.MainRoot
		if home == "" {
			home = p.repo.CommonDir
		}
		p.store.Dir = filepath.Join(home, store.DirName)
		p.store.Backup = filepath.Join(p.repo.CommonDir, "tandem")
	}
	return p, nil
}

// Root is the top of the caller's worktree. It is empty inside a bare repository.
func (p *Project) Root() string { return p.root(p.here()) }

// StoreDir is the project's .todos directory.
func (p *Project) StoreDir() string { return p.store.Dir }

func (p *Project) getenv(name string) string { return caller.Env(p.opts.Env).Get(name) }

func (p *Project) notify(message string) {
	if p.opts.Notify != nil {
		p.opts.Notify(message)
	}
}
