package coord

import (
	"context"
	"path/filepath"

	"github.com/tandem/tandem/internal/projects"
)

// Init makes the store for the project that holds a directory, and reports
// whether there was none before. It is safe to repeat, from any worktree.
func Init(ctx context.Context, opts Options) (p *Project, created bool, err error) {
	if p, err = locate(opts); err != nil {
		return nil, false, err
	}
	created = !p.store.Exists()
	if err := p.store.Init(ctx); err != nil {
		return nil, false, err
	}
	list, err := projects.Open(p.getenv)
	if err == nil {
		err = list.Add(filepath.Dir(p.store.Dir))
	}
	if err != nil {
		p.notify("searches of all projects will miss this one: " + err.Error())
	}
	return p, created, nil
}

// RebuildIndex derives the index again, checking every line of the log, and
// returns how many lines that is.
func (p *Project) RebuildIndex(ctx context.Context) (int64, error) { return p.store.Rebuild(ctx) }
