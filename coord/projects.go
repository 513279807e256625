package coord

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/projects"
	"github.com/tandem/tandem/journal"
)

// Projects are several projects, to be searched together.
type Projects []*Project

// openAll opens the project that the options name, if any, and every other where
// the user ran init. One that is no longer there is passed over, with a warning.
func openAll(opts Options) ([]*Project, error) {
	here, err := locate(opts)
	if err != nil {
		return nil, err
	}
	list, err := projects.Open(here.getenv)
	if err != nil {
		return nil, err
	}
	roots, err := list.Roots()
	if err != nil {
		return nil, err
	}
	var all []*Project
	if here.store.Exists() {
		all = append(all, here)
	}
	for _, opts.Dir = range roots {
		p, err := Open(opts)
		if err != nil {
			here.notify(fmt.Sprintf("no project at %s any more; if it moved: td migrate-project --from %[1]q --to NEW", opts.Dir))
		} else if !slices.ContainsFunc(all, func(q *Project) bool { return q.home() == p.home() }) {
			p.visiting = true
			all = append(all, p)
		}
	}
	return all, nil
}

// home is the directory that holds the store, by which a project is listed.
func (p *Project) home() string { return filepath.Dir(p.store.Dir) }

// visit runs a read in each project. A store that cannot be read hides no other's answers.
func visit(ctx context.Context, all []*Project, read func(*Project) error) error {
	for _, p := range all {
		if err := read(p); fault.Is(err, fault.InvalidInput) || ctx.Err() != nil {
			return err
		} else if err != nil {
			p.notify(fmt.Sprintf("left out %s: %v", p.home(), err))
		}
	}
	return nil
}

// searchAll searches every project, and ranks the hits together.
func searchAll(ctx context.Context, all []*Project, req Search) (Hits, error) {
	hits := Hits{Best: []Hit{}}
	err := visit(ctx, all, func(p *Project) error {
		found, err := p.Issues().Search(ctx, req)
		for _, hit := range found.Best {
			hit.Project = p.home()
			hits.Best = append(hits.Best, hit)
		}
		hits.More = hits.More || found.More
		return err
	})
	slices.SortStableFunc(hits.Best, func(a, b Hit) int { return b.Score - a.Score })
	if req.Limit > 0 && len(hits.Best) > req.Limit {
		hits.Best, hits.More = hits.Best[:req.Limit], true
	}
	return hits, err
}

// rejectedInAll finds the approaches that were turned down in any project.
func rejectedInAll(ctx context.Context, all []*Project, topic Topic) (Reasons, error) {
	reasons := Reasons{Best: []journal.Reason{}}
	err := visit(ctx, all, func(p *Project) error {
		found, err := p.Journal().Rejected(ctx, topic)
		for _, reason := range found.Best {
			reason.Project = p.home()
			reasons.Best = append(reasons.Best, reason)
		}
		reasons.More = reasons.More || found.More
		return err
	})
	reasons.cut(topic.Limit)
	return reasons, err
}

// Relisted says where a project was listed, and where it now is.
type Relisted struct {
	From string `json:"from"`
	To   string `json:"to"`
}

// Relist mends the user's list of projects, after one has moved.
func Relist(opts Options, from, to string) (Relisted, error) {
	opts.Dir = to
	p, err := Open(opts)
	if err != nil {
		return Relisted{}, err
	}
	list, err := projects.Open(p.getenv)
	if err != nil {
		return Relisted{}, err
	}
	if from, err = filepath.Abs(from); err != nil {
		return Relisted{}, err
	}
	if parent, err := canonicalDir(filepath.Dir(from)); err == nil {
		from = filepath.Join(parent, filepath.Base(from))
	}
	roots, err := list.Roots()
	if err != nil {
		return Relisted{}, err
	}
	if !slices.Contains(roots, from) && !slices.Contains(roots, p.home()) {
		return Relisted{}, fault.New(fault.NotFound, "no project is listed at %s", from).
			WithHint("list the project where it is now by running td init there")
	}
	if err := list.Add(p.home()); err != nil {
		return Relisted{}, err
	}
	if from != p.home() {
		_, err = list.Remove(from)
	}
	return Relisted{from, p.home()}, err
}

var _, _, _ = openAll, searchAll, rejectedInAll
