package projects

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/finding"
	"github.com/tandem/tandem/coord/internal/journaling"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/store/projectlist"
	"github.com/tandem/tandem/journal"
)

// OpenAll opens the project that the options name, if any, and every other where
// the user ran init. One that is no longer there is passed over, with a warning.
func OpenAll(opts api.Options) ([]*engine.Project, error) {
	here, err := engine.Locate(opts)
	if err != nil {
		return nil, err
	}
	list, err := projectlist.Open(here.Getenv)
	if err != nil {
		return nil, err
	}
	roots, err := list.Roots()
	if err != nil {
		return nil, err
	}
	var all []*engine.Project
	if here.Store.Exists() {
		all = append(all, here)
	}
	for _, opts.Dir = range roots {
		p, err := engine.Open(opts)
		if err != nil {
			here.Notify(fmt.Sprintf("no project at %s any more; if it moved: td migrate-project --from %[1]q --to NEW", opts.Dir))
		} else if !slices.ContainsFunc(all, func(q *engine.Project) bool { return q.Home() == p.Home() }) {
			p.Visiting = true
			all = append(all, p)
		}
	}
	return all, nil
}

// visit runs a read in each project. A store that cannot be read hides no other's answers.
func visit(ctx context.Context, all []*engine.Project, read func(*engine.Project) error) error {
	for _, p := range all {
		if err := read(p); fault.Is(err, fault.InvalidInput) || ctx.Err() != nil {
			return err
		} else if err != nil {
			p.Notify(fmt.Sprintf("left out %s: %v", p.Home(), err))
		}
	}
	return nil
}

// SearchAll searches every project, and ranks the hits together.
func SearchAll(ctx context.Context, all []*engine.Project, req api.Search) (api.Hits, error) {
	hits := api.Hits{Best: []api.Hit{}}
	err := visit(ctx, all, func(p *engine.Project) error {
		found, err := finding.Search(ctx, p, req)
		for _, hit := range found.Best {
			hit.Project = p.Home()
			hits.Best = append(hits.Best, hit)
		}
		hits.More = hits.More || found.More
		return err
	})
	slices.SortStableFunc(hits.Best, func(a, b api.Hit) int { return b.Score - a.Score })
	if req.Limit > 0 && len(hits.Best) > req.Limit {
		hits.Best, hits.More = hits.Best[:req.Limit], true
	}
	return hits, err
}

// RejectedInAll finds the approaches that were turned down in any project.
func RejectedInAll(ctx context.Context, all []*engine.Project, topic api.Topic) (api.Reasons, error) {
	reasons := api.Reasons{Best: []journal.Reason{}}
	err := visit(ctx, all, func(p *engine.Project) error {
		found, err := journaling.Rejected(ctx, p, topic)
		for _, reason := range found.Best {
			reason.Project = p.Home()
			reasons.Best = append(reasons.Best, reason)
		}
		reasons.More = reasons.More || found.More
		return err
	})
	journaling.Cut(&reasons, topic.Limit)
	return reasons, err
}

// Relist mends the user's list of projects, after one has moved.
func Relist(opts api.Options, from, to string) (api.Relisted, error) {
	opts.Dir = to
	p, err := engine.Open(opts)
	if err != nil {
		return api.Relisted{}, err
	}
	list, err := projectlist.Open(p.Getenv)
	if err != nil {
		return api.Relisted{}, err
	}
	if from, err = filepath.Abs(from); err != nil {
		return api.Relisted{}, err
	}
	if parent, err := engine.CanonicalDir(filepath.Dir(from)); err == nil {
		from = filepath.Join(parent, filepath.Base(from))
	}
	roots, err := list.Roots()
	if err != nil {
		return api.Relisted{}, err
	}
	if !slices.Contains(roots, from) && !slices.Contains(roots, p.Home()) {
		return api.Relisted{}, fault.New(fault.NotFound, "no project is listed at %s", from).
			WithHint("list the project where it is now by running td init there")
	}
	if err := list.Add(p.Home()); err != nil {
		return api.Relisted{}, err
	}
	if from != p.Home() {
		_, err = list.Remove(from)
	}
	return api.Relisted{From: from, To: p.Home()}, err
}
