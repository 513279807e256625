package projects

import (
	"context"
	"path/filepath"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/store/projectlist"
)

// Init makes the store for the project that holds a directory, and reports whether there was none before. It is safe
// to repeat, from any worktree.
func Init(ctx context.Context, opts api.Options) (p *engine.Project, created bool, err error) {
	p, err = engine.Locate(opts)
	if err != nil {
		return nil, false, err
	}
	created = !p.Store.Exists()
	if err := p.Store.Init(ctx); err != nil {
		return nil, false, err
	}
	if err := addToList(p); err != nil {
		p.Notify("searches of all projects will miss this one: " + err.Error())
	}
	return p, created, nil
}

// addToList adds a project to the user's list of projects.
func addToList(p *engine.Project) error {
	list, err := projectlist.Open(p.Getenv)
	if err != nil {
		return err
	}
	return list.Add(filepath.Dir(p.Store.Dir))
}
