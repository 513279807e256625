package hook

import (
	"context"
	"os"
	"path/filepath"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/fault"
)

// checkEdit checks the edited files against other sessions' work. It acts as the agent's session in the
// worktree that each file is in, since an agent often edits outside the worktree where it was started,
// and the td commands that it runs there have that session.
func (h *handler) checkEdit(ctx context.Context) error {
	filesByRoot := map[string][]string{}
	for _, file := range h.event.Files {
		if !filepath.IsAbs(file) {
			file, _ = filepath.Abs(filepath.Join(h.event.Dir, file))
		}
		p, err := h.projectOf(file)
		if fault.Is(err, fault.NotInitialized) {
			continue
		}
		if err != nil {
			return err
		}
		if filesByRoot[p.Root()] == nil {
			h.edited = append(h.edited, p)
		}
		filesByRoot[p.Root()] = append(filesByRoot[p.Root()], file)
	}
	for _, p := range h.edited {
		advice, err := p.Hooks().Edit(ctx, coord.Edit{Files: filesByRoot[p.Root()], Advise: h.event.takesContext()})
		if err != nil {
			return err
		}
		h.forAgent = append(h.forAgent, advice...)
	}
	return nil
}

// projectOf opens the project that a file is in. If there is none it opens the agent's own,
// because a file in a submodule is in a repository with no store, and yet part of that project.
func (h *handler) projectOf(file string) (*coord.Project, error) {
	opts := h.opts
	opts.Dir = nearestExistingDir(file)
	p, err := coord.Open(opts)
	if fault.Is(err, fault.NotInitialized) {
		return coord.Open(h.opts)
	}
	return p, err
}

// nearestExistingDir goes up from a file, which the agent may be about to create along with its directories.
func nearestExistingDir(file string) string {
	dir := filepath.Dir(file)
	for dir != filepath.Dir(dir) {
		info, err := os.Stat(dir)
		if err == nil && info.IsDir() {
			break
		}
		dir = filepath.Dir(dir)
	}
	return dir
}
