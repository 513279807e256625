// Package coord is Tandem's public API: the use cases that the command line, the
// MCP server, the hooks and the monitor all call, so that none can disagree.
//
// [Open] finds a project. Its methods lead to a small handle for each concern, such
// as [Issues], [Claims] and [Reviews], and each handle has a file of its own here.
// A method acts as the calling process's session. Nearly every method is one
// transaction, which stores all of its changes or none. Those that also change the
// git repository, such as [Landings.Land], make a transaction for each step.
//
// Wherever a method takes an issue as a string, that is its id, a unique start of it,
// or the id that it had in the tool it was imported from.
//
// Requests and results that are aliases here show their fields in package [api].
package coord

import (
	"context"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/projects"
)

// Options say where a project is and who is calling. The zero value means this
// process, in its working directory.
type Options = api.Options

// Error is a refusal or a failure. Find it with errors.As. Its Code is for programs,
// its Message names the cause, and its Hint says what to do next.
type Error = api.Error

// ErrorCode is an [Error]'s code, spelt as in td's JSON: "not_found", "locked" and so on.
type ErrorCode = api.ErrorCode

// Project is one repository's store, as seen from one directory. It need not be
// closed, always sees what other processes wrote, and is safe for concurrent use.
type Project struct{ engine *engine.Project }

// Open finds the project that holds a directory. It fails with the code
// not_initialized if there is none.
func Open(opts Options) (*Project, error) {
	opened, err := engine.Open(opts)
	if err != nil {
		return nil, err
	}
	return &Project{opened}, nil
}

// Init makes the store for the project that holds a directory, and reports
// whether there was none before. It is safe to repeat, from any worktree.
func Init(ctx context.Context, opts Options) (p *Project, created bool, err error) {
	opened, created, err := projects.Init(ctx, opts)
	if err != nil {
		return nil, false, err
	}
	return &Project{opened}, created, nil
}

// Location is where a directory's project is, or would be.
type Location struct {
	// Root is the top of the worktree or, inside a bare repository, the directory itself.
	Root string
	// StoreDir is the .todos directory, which need not exist.
	StoreDir string
}

// Locate finds a project's directories. Unlike [Open], it needs no store.
func Locate(opts Options) (Location, error) {
	found, err := engine.Locate(opts)
	if err != nil {
		return Location{}, err
	}
	return Location{Root: found.TopDir(), StoreDir: found.Store.Dir}, nil
}

// Close ends the connection to a team's database, which is otherwise kept for a few seconds after each call. Nothing
// is lost without it, and the project can still be used.
func (p *Project) Close() { p.engine.Store.Close() }

// Replica returns the project as this clone last saw it. Its reads do not wait for a team's database, and so may miss
// what other clones wrote lately. Its writes are as any others.
func (p *Project) Replica() *Project { return &Project{p.engine.Replica()} }

// Root is the top of the caller's worktree. It is empty inside a bare repository.
func (p *Project) Root() string { return p.engine.Root() }

// StoreDir is the project's .todos directory.
func (p *Project) StoreDir() string { return p.engine.Store.Dir }

// Changes signals after any process has written to the store, until ctx ends,
// when the channel is closed. Signals that nobody has taken merge into one. It
// rests on file events, and so holds no lock and uses no CPU while nothing happens.
// In a team it also asks the database, every two seconds at the least.
func (p *Project) Changes(ctx context.Context) (<-chan struct{}, error) {
	return p.engine.Changes(ctx)
}
