package journaling

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/finding"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/lists"
	"github.com/tandem/tandem/internal/query/mention"
	"github.com/tandem/tandem/internal/query/search"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/query"
	"github.com/tandem/tandem/todo"
)

// Cut puts the reasons in order, and keeps to a limit, unless that is 0.
func Cut(r *api.Reasons, limit int) {
	slices.SortStableFunc(r.Best, DirectFirst)
	if limit > 0 && len(r.Best) > limit {
		r.Best, r.More = r.Best[:limit], true
	}
}

func DirectFirst(a, b journal.Reason) int {
	switch {
	case a.Indirect == b.Indirect:
		return b.At.Compare(a.At)
	case a.Indirect:
		return 1
	default:
		return -1
	}
}

// gather asks each issue for its reasons, the most recently active first, and reads
// no timeline that is too old to make the limit.
func gather(t *engine.Txn, issues []todo.Issue, limit int, reasonsOf func(journal.Pack) []journal.Reason) api.Reasons {
	issues = slices.DeleteFunc(issues, func(i todo.Issue) bool { return i.ID == "" || i.Deleted() })
	slices.SortFunc(issues, func(a, b todo.Issue) int {
		return cmp.Or(b.LastEntryAt.Compare(a.LastEntryAt), cmp.Compare(a.ID, b.ID))
	})
	found := api.Reasons{Best: []journal.Reason{}}
	for _, issue := range issues {
		if found.More && !found.Best[limit-1].Indirect && !issue.LastEntryAt.After(found.Best[limit-1].At) {
			break
		}
		if found.Best = append(found.Best, reasonsOf(t.PackOf(issue))...); limit > 0 {
			Cut(&found, limit)
		}
	}
	Cut(&found, limit)
	return found
}

// Why returns the decisions, rejections and constraints that concern a file or a
// directory. The path is absolute, or from the caller's directory, or the end of
// one that entries name. A limit of 0 is none.
func Why(ctx context.Context, p *engine.Project, path string, limit int) (api.Reasons, error) {
	subject, err := subject(p, path)
	if err != nil {
		return api.Reasons{}, err
	}
	return engine.Read(ctx, p, func(t *engine.Txn) (api.Reasons, error) {
		ids := Concerning(t, subject)
		if mention.SubjectProbes(subject) == nil {
			ids = lists.Distinct(append(ids, spelling(t, subject)...))
		}
		return gather(t, t.LoadIssues(ids), limit, func(pack journal.Pack) []journal.Reason { return pack.Why(subject) }), nil
	})
}

// Concerning lists the issues that the index knows to name or link the subject.
func Concerning(t *engine.Txn, subject journal.Subject) []todo.ID {
	ids := finding.Naming(t, mention.SubjectProbes(subject), subject.Path)
	for _, link := range finding.GlobsOver(t, subject) {
		ids = append(ids, link.Issue)
	}
	return lists.Distinct(ids)
}

// spelling searches all text and links, for a subject that the index has no key for.
func spelling(t *engine.Txn, subject journal.Subject) []todo.ID {
	var ids []todo.ID
	for found := range t.Texts(text.Fold(subject.Path)) {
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

func subject(p *engine.Project, typed string) (journal.Subject, error) {
	if named := journal.Extract(typed).Files; len(named) == 1 && strings.HasPrefix(typed, named[0]+":") {
		typed = named[0] // without its line number
	}
	if strings.TrimSpace(typed) == "" {
		return journal.Subject{}, fault.New(fault.InvalidInput, "the path is empty")
	}
	// The last name is not followed if it is a link: entries know it as it is spelt.
	root, cleaned := p.TopDir(), filepath.Clean(typed)
	dir := engine.FindPlace([]string{root}, p.Dir, filepath.Dir(cleaned))
	within := filepath.Join(dir.File(), filepath.Base(cleaned))
	if dir.Root == "" || !filepath.IsLocal(within) || within == "." {
		return journal.Subject{}, fault.New(fault.InvalidInput, "%s is not a path under %s", typed, root).
			WithHint("name a file or a directory of this worktree")
	}
	if info, err := os.Stat(filepath.Join(root, within)); err == nil {
		return journal.Subject{Path: filepath.ToSlash(within), Exists: true, Dir: info.IsDir()}, nil
	}
	if filepath.IsLocal(typed) {
		within = cleaned
	}
	return journal.Subject{Path: filepath.ToSlash(within), Dir: strings.HasSuffix(typed, "/")}, nil
}

// Rejected finds the approaches that were turned down, in any issue.
func Rejected(ctx context.Context, p *engine.Project, topic api.Topic) (api.Reasons, error) {
	words, err := search.Parse(topic.Text)
	if err != nil {
		return api.Reasons{}, err
	}
	matches := func(folded []byte) bool {
		var tally search.Tally
		words.Add(&tally, query.InLog, folded)
		return tally.Score() > 0
	}
	return engine.Read(ctx, p, func(t *engine.Txn) (api.Reasons, error) {
		var ids []todo.ID
		for found := range t.Texts(words.Terms()[0]) {
			// A correction of a rejection reads as one.
			kind := journal.Type(found.Part)
			if (kind == journal.Rejection || kind == journal.Correction || kind == journal.Supersede) && matches(found.Folded) {
				ids = append(ids, todo.ID(found.Issue))
			}
		}
		return gather(t, t.LoadIssues(lists.Distinct(ids)), topic.Limit, func(pack journal.Pack) (reasons []journal.Reason) {
			for _, entry := range journal.Reasoning(pack.Timeline) {
				if entry.Type == journal.Rejection && !entry.At.Before(topic.Since) && matches([]byte(text.Fold(entry.Text))) {
					reasons = append(reasons, journal.Reason{Entry: entry, Title: pack.Issue.Title, Status: pack.Issue.Status})
				}
			}
			return reasons
		}), nil
	})
}
