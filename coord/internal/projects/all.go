package projects

import (
	"context"
	"fmt"
	"slices"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/finding"
	"github.com/tandem/tandem/coord/internal/journaling"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/store/projectlist"
	"github.com/tandem/tandem/journal"
)

// OpenAll opens the project that the options name, if there is one, and every other in which the user ran td init.
// It skips, with a warning, one that is not there any more.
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
	for _, root := range roots {
		opts.Dir = root
		p, err := engine.Open(opts)
		if err != nil {
			const gone = "no project at %s any more; if it moved: td migrate-project --from %[1]q --to NEW"
			here.Notify(fmt.Sprintf(gone, root))
			continue
		}
		opened := slices.ContainsFunc(all, func(q *engine.Project) bool { return q.Home() == p.Home() })
		if !opened {
			p.Visiting = true
			all = append(all, p)
		}
	}
	return all, nil
}

// visit runs a read in each project. A project that cannot be read is skipped with a warning, so that it does not hide
// the others' answers. Bad input would fail in every project, and so ends the visit.
func visit(ctx context.Context, all []*engine.Project, read func(*engine.Project) error) error {
	for _, p := range all {
		err := read(p)
		if fault.Is(err, fault.InvalidInput) || ctx.Err() != nil {
			return err
		}
		if err != nil {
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
		hits.Best = hits.Best[:req.Limit]
		hits.More = true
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
	journaling.KeepBest(&reasons, topic.Limit)
	return reasons, err
}
