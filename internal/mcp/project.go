package mcp

import (
	"cmp"
	"context"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/sys/disk"
)

// rootsTimeout is how long a client has to say which folders it has open.
const rootsTimeout = 5 * time.Second

// invocation is one call of a tool, with the options that say who made it and where.
type invocation struct {
	request *sdk.CallToolRequest
	opts    coord.Options
	// noProjectNamed is set by openProject when nothing says which project the call is meant for.
	noProjectNamed bool
}

// openProject finds the project that the call is meant for. That is normally the one around the server's working
// directory. But Cursor starts a user's servers in the home directory, so where nobody named a directory and
// there is no project here, the client is asked which folders it has open.
func (c *invocation) openProject(ctx context.Context) (*coord.Project, error) {
	project, err := coord.Open(c.opts)
	dirWasNamed := c.opts.Dir != "" || os.Getenv("TD_WORK_DIR") != ""
	if dirWasNamed || !fault.Is(err, fault.NotInitialized) {
		return project, err
	}
	roots := c.clientRoots(ctx)
	if len(roots) > 0 {
		return c.openOneOf(roots)
	}
	here, _ := os.Getwd()
	if !isHomeOrTop(here) {
		return nil, err
	}
	c.noProjectNamed = true
	return nil, fault.New(fault.NotInitialized, "this server was started in %s, outside any project", here).
		WithHint("pass the project's directory as cwd to every tool")
}

// openOneOf opens the project in the client's folders. It refuses to guess if they are in several worktrees.
func (c *invocation) openOneOf(roots []string) (*coord.Project, error) {
	var found *coord.Project
	var worktrees []string
	var firstErr error
	for _, root := range roots {
		opts := c.opts
		opts.Dir = root
		project, err := coord.Open(opts)
		if err != nil {
			firstErr = cmp.Or(firstErr, err)
			continue
		}
		if !slices.Contains(worktrees, project.Root()) {
			found = project
			worktrees = append(worktrees, project.Root())
		}
	}
	switch len(worktrees) {
	case 0:
		return nil, firstErr
	case 1:
		return found, nil
	default:
		return nil, fault.New(fault.Usage, "several projects are open: %s", strings.Join(worktrees, ", ")).
			WithHint("pass the one that you mean as cwd to every tool")
	}
}

// clientRoots lists the directories that the client has open. It returns none if the client will not say.
//
//nolint:staticcheck // the latest revision deprecates roots, and the clients that need them speak earlier ones
func (c *invocation) clientRoots(ctx context.Context) []string {
	capabilities := c.request.ClientCapabilities()
	if capabilities == nil || capabilities.RootsV2 == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, rootsTimeout)
	defer cancel()
	listed, err := c.request.Session.ListRoots(ctx, nil)
	if err != nil {
		return nil
	}
	var dirs []string
	for _, root := range listed.Roots {
		if root == nil {
			continue
		}
		dir := pathOfRoot(root.URI)
		if filepath.IsAbs(dir) && !isHomeOrTop(dir) {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

// pathOfRoot turns a file: URI into a path. Anything else is returned as it is, since some clients send a plain path.
func pathOfRoot(uri string) string {
	parsed, err := url.Parse(uri)
	if err != nil || parsed.Scheme != "file" {
		return uri
	}
	// On Windows, file:///c:/work means c:\work.
	rest := strings.TrimPrefix(parsed.Path, "/")
	if filepath.VolumeName(rest) != "" {
		return filepath.FromSlash(rest)
	}
	return filepath.FromSlash(parsed.Path)
}

// isHomeOrTop spots the directories in which hosts start a server when they have no project in mind.
// Nobody should be told to run td init there.
func isHomeOrTop(dir string) bool {
	if filepath.Dir(dir) == dir {
		return true
	}
	home, _ := os.UserHomeDir()
	return disk.SameFile(home, dir)
}
