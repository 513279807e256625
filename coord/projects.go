package coord

import (
	"context"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/projects"
)

// Relist mends the user's list of projects, after one has moved.
func Relist(opts Options, from, to string) (Relisted, error) {
	return projects.Relist(opts, from, to)
}

// Relisted says where a project was listed, and where it now is.
type Relisted = api.Relisted

// Projects are several projects, to be searched together.
type Projects []*Project

// OpenAll opens the project that the options name, if any, and every other where
// the user ran init. One that is no longer there is passed over, with a warning.
func OpenAll(opts Options) (Projects, error) {
	opened, err := projects.OpenAll(opts)
	var all Projects
	for _, p := range opened {
		all = append(all, &Project{p})
	}
	return all, err
}

// Search is [Issues.Search] in every project.
func (all Projects) Search(ctx context.Context, req Search) (Hits, error) {
	return projects.SearchAll(ctx, all.engines(), req)
}

// Rejected is [Journal.Rejected] in every project.
func (all Projects) Rejected(ctx context.Context, topic Topic) (Reasons, error) {
	return projects.RejectedInAll(ctx, all.engines(), topic)
}

func (all Projects) engines() []*engine.Project {
	engines := make([]*engine.Project, len(all))
	for i, p := range all {
		engines[i] = p.engine
	}
	return engines
}
