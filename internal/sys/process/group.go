package process

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os/exec"
	"slices"
	"sync"
	"time"
)

// A Group owns every process that its children start, however far down, so that none outlives it.
// How much of that each system allows is said at the type tree.
type Group struct {
	// ScriptLimit ends a script that runs for longer under [Group.Adopt], such as a test suite that has deadlocked.
	// Zero is no limit. Set it before the first starts.
	ScriptLimit time.Duration

	// project is the value of its children's marks, by which [EndOrphans] finds them.
	project string
	// helpers marks the processes that [Shield] was given, and all that they start.
	helpers mark

	mu       sync.Mutex
	children map[*Child]bool
	closed   bool
}

// NewGroup makes a group that works on the project whose store is in dir.
func NewGroup(dir string) *Group {
	project := projectKey(dir)
	return &Group{project: project, helpers: newMark(project), children: map[*Child]bool{}}
}

// Start starts a child. When its command exits, whatever that left running is ended.
func (g *Group) Start(spec Spec) (*Child, error) {
	child, err := g.start(spec)
	if err != nil {
		return nil, err
	}
	go func() {
		<-child.exited
		child.End()
	}()
	return child, nil
}

// start starts a child whose tree stays until somebody ends it.
func (g *Group) start(spec Spec) (*Child, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.closed {
		return nil, errors.New("no process may start, because all are being ended")
	}
	child, err := startChild(spec, newMark(g.project), startKept)
	if err != nil {
		return nil, err
	}
	g.children[child] = true
	go func() {
		<-child.Done()
		g.mu.Lock()
		defer g.mu.Unlock()
		delete(g.children, child)
	}()
	return child, nil
}

// Close ends every child, and lets no other start. It fails if a process would not end.
func (g *Group) Close() error {
	g.mu.Lock()
	g.closed = true
	children := slices.Collect(maps.Keys(g.children))
	g.mu.Unlock()
	return errors.Join(endAll(children), endMarked(g.helpers))
}

// endAll ends children side by side, so that they share one period of grace.
func endAll(children []*Child) error {
	var ending sync.WaitGroup
	for _, child := range children {
		ending.Go(child.End)
	}
	ending.Wait()

	var failures []error
	for _, child := range children {
		failures = append(failures, child.Err())
	}
	return errors.Join(failures...)
}

// adoption is a group's hold on the scripts that run under one context.
type adoption struct {
	group *Group

	mu      sync.Mutex
	scripts []*Child
}

type adoptionKey struct{}

// Adopt returns a context under which every script that this package runs is a child of the group.
// What those scripts leave running, such as a database for a workspace, stays until end is called.
func (g *Group) Adopt(ctx context.Context) (_ context.Context, end func()) {
	a := &adoption{group: g}
	return context.WithValue(ctx, adoptionKey{}, a), func() {
		a.mu.Lock()
		scripts := a.scripts
		a.scripts = nil
		a.mu.Unlock()
		_ = endAll(scripts) // A process that survives SIGKILL is beyond any caller's help.
	}
}

func adoptionOf(ctx context.Context) *adoption {
	a, _ := ctx.Value(adoptionKey{}).(*adoption)
	return a
}

// runScript is [RunScript] for a script that belongs to the group.
func (a *adoption) runScript(ctx context.Context, script, dir string, env []string, output io.Writer) error {
	child, err := a.group.start(Spec{Script: script, Dir: dir, Env: env, Stdout: output})
	if err != nil {
		return err
	}
	a.mu.Lock()
	a.scripts = append(a.scripts, child)
	a.mu.Unlock()
	return child.await(ctx)
}

// WithScriptLimit returns a context that also ends at the ScriptLimit of the group that has adopted ctx, if one has.
// Its cause then says so.
func WithScriptLimit(ctx context.Context) (context.Context, context.CancelFunc) {
	adopted := adoptionOf(ctx)
	if adopted == nil || adopted.group.ScriptLimit == 0 {
		return context.WithCancel(ctx)
	}
	limit := adopted.group.ScriptLimit
	return context.WithTimeoutCause(ctx, limit, fmt.Errorf("it reached its time limit of %s", limit))
}

// await waits until the command has exited and its output has been passed on. If ctx ends first, so does the tree.
func (c *Child) await(ctx context.Context) error {
	limited, cancel := WithScriptLimit(ctx)
	defer cancel()
	select {
	case <-c.exited:
		c.output.finish()
	case <-limited.Done():
		c.End()
		return cmp.Or(ctx.Err(), context.Cause(limited))
	}
	if c.status != 0 {
		return fmt.Errorf("exit status %d", c.status)
	}
	return nil
}

// Shield keeps Ctrl-C from a helper, such as git, that is started under a context from [Group.Adopt]. Whoever owns
// the group decides what a Ctrl-C ends. What is left of the helper, such as a git hook that hangs, ends with the group.
// Call it before cmd starts.
func Shield(ctx context.Context, cmd *exec.Cmd) {
	if adopted := adoptionOf(ctx); adopted != nil {
		isolate(cmd)
		cmd.Env = append(cmd.Environ(), adopted.group.helpers.String())
	}
}
