package coord

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/query"
	"github.com/tandem/tandem/todo"
)

// Why returns the decisions, rejections and constraints that concern a file or a
// directory: those that name it first, and the newest first. The path is absolute,
// or from the caller's directory, or the end of one that entries name.
func (j Journal) Why(ctx context.Context, path string) ([]journal.Reason, error) {
	subject, err := j.p.subject(path)
	if err != nil {
		return nil, err
	}
	return read(ctx, j.p, func(t *txn) ([]journal.Reason, error) {
		probes := subject.Probes()
		ids := t.naming(probes, subject.Path)
		if probes == nil {
			ids = distinct(append(ids, t.spelling(subject)...))
		}
		reasons := []journal.Reason{}
		for _, pack := range t.packs(ids) {
			reasons = append(reasons, pack.Why(subject)...)
		}
		slices.SortStableFunc(reasons, directFirst)
		return reasons, nil
	})
}

// spelling searches all text and links, for a subject that the index has no key for.
func (t *txn) spelling(subject journal.Subject) []todo.ID {
	var ids []todo.ID
	for found := range t.Texts(query.Fold(subject.Path)) {
		ids = append(ids, todo.ID(found.Issue))
	}
	if subject.Dir {
		for _, link := range t.Links().All() {
			if strings.HasPrefix(link.Path, subject.Path+"/") {
				ids = append(ids, link.Issue)
			}
		}
	}
	return ids
}

func (p *Project) subject(typed string) (journal.Subject, error) {
	if named := journal.Extract(typed).Files; len(named) == 1 && strings.HasPrefix(typed, named[0]+":") {
		typed = named[0] // without its line number
	}
	if strings.TrimSpace(typed) == "" {
		return journal.Subject{}, fault.New(fault.InvalidInput, "the path is empty")
	}
	root, path := cmp.Or(p.root(p.here()), p.dir), filepath.Clean(typed)
	if !filepath.IsAbs(path) {
		path = filepath.Join(p.dir, path)
	} else if dir, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
		path = filepath.Join(dir, filepath.Base(path))
	}
	within, err := filepath.Rel(root, path)
	if err != nil || !filepath.IsLocal(within) || within == "." {
		return journal.Subject{}, fault.New(fault.InvalidInput, "%s is not inside %s", typed, root).
			WithHint("name a file or a directory of this worktree")
	}
	if info, err := os.Stat(path); err == nil {
		return journal.Subject{Path: filepath.ToSlash(within), Exists: true, Dir: info.IsDir()}, nil
	}
	if filepath.IsLocal(typed) {
		within = filepath.Clean(typed)
	}
	return journal.Subject{Path: filepath.ToSlash(within), Dir: strings.HasSuffix(typed, "/")}, nil
}

// Rejected finds the approaches turned down, in any issue, that have every word
// of the topic, newest first. A zero since reaches back to the start.
func (j Journal) Rejected(ctx context.Context, topic string, since time.Time) ([]journal.Reason, error) {
	search, err := query.NewSearch(topic)
	if err != nil {
		return nil, err
	}
	matches := func(folded []byte) bool {
		var tally query.Tally
		search.Add(&tally, query.InLog, folded)
		return tally.Score() > 0
	}
	return read(ctx, j.p, func(t *txn) ([]journal.Reason, error) {
		var ids []todo.ID
		for found := range t.Texts(search.Terms()[0]) {
			// A correction of a rejection reads as one.
			kind := journal.Type(found.Part)
			if (kind == journal.Rejection || kind == journal.Correction || kind == journal.Supersede) && matches(found.Folded) {
				ids = append(ids, todo.ID(found.Issue))
			}
		}
		reasons := []journal.Reason{}
		for _, pack := range t.packs(distinct(ids)) {
			for _, entry := range journal.Reasoning(pack.Timeline) {
				if entry.Type == journal.Rejection && !entry.At.Before(since) && matches([]byte(query.Fold(entry.Text))) {
					reasons = append(reasons, journal.Reason{Entry: entry, Title: pack.Issue.Title, Status: pack.Issue.Status})
				}
			}
		}
		slices.SortStableFunc(reasons, newestFirst)
		return reasons, nil
	})
}

func newestFirst(a, b journal.Reason) int { return b.At.Compare(a.At) }

func directFirst(a, b journal.Reason) int {
	switch {
	case a.Indirect == b.Indirect:
		return newestFirst(a, b)
	case a.Indirect:
		return 1
	default:
		return -1
	}
}
