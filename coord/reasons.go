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
	"github.com/tandem/tandem/internal/mention"
	"github.com/tandem/tandem/internal/search"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/query"
	"github.com/tandem/tandem/todo"
)

// Reasons are the first of the statements that answer a question: those that do
// so directly, and the newest, first.
type Reasons struct {
	Best []journal.Reason
	// More says that the limit left some out.
	More bool
}

// cut puts the reasons in order, and keeps to a limit, unless that is 0.
func (r *Reasons) cut(limit int) {
	slices.SortStableFunc(r.Best, directFirst)
	if limit > 0 && len(r.Best) > limit {
		r.Best, r.More = r.Best[:limit], true
	}
}

func directFirst(a, b journal.Reason) int {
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
func (t *txn) gather(issues []todo.Issue, limit int, reasonsOf func(journal.Pack) []journal.Reason) Reasons {
	issues = slices.DeleteFunc(issues, func(i todo.Issue) bool { return i.ID == "" || i.Deleted() })
	slices.SortFunc(issues, func(a, b todo.Issue) int {
		return cmp.Or(b.LastEntryAt.Compare(a.LastEntryAt), cmp.Compare(a.ID, b.ID))
	})
	found := Reasons{Best: []journal.Reason{}}
	for _, issue := range issues {
		if found.More && !found.Best[limit-1].Indirect && !issue.LastEntryAt.After(found.Best[limit-1].At) {
			break
		}
		if found.Best = append(found.Best, reasonsOf(t.pack(issue))...); limit > 0 {
			found.cut(limit)
		}
	}
	found.cut(limit)
	return found
}

// Why returns the decisions, rejections and constraints that concern a file or a
// directory. The path is absolute, or from the caller's directory, or the end of
// one that entries name. A limit of 0 is none.
func (j Journal) Why(ctx context.Context, path string, limit int) (Reasons, error) {
	subject, err := j.p.subject(path)
	if err != nil {
		return Reasons{}, err
	}
	return read(ctx, j.p, func(t *txn) (Reasons, error) {
		ids := t.concerning(subject)
		if mention.SubjectProbes(subject) == nil {
			ids = distinct(append(ids, t.spelling(subject)...))
		}
		return t.gather(t.load(ids), limit, func(pack journal.Pack) []journal.Reason { return pack.Why(subject) }), nil
	})
}

// concerning lists the issues that the index knows to name or link the subject.
func (t *txn) concerning(subject journal.Subject) []todo.ID {
	ids := t.naming(mention.SubjectProbes(subject), subject.Path)
	for _, link := range t.globsOver(subject) {
		ids = append(ids, link.Issue)
	}
	return distinct(ids)
}

// spelling searches all text and links, for a subject that the index has no key for.
func (t *txn) spelling(subject journal.Subject) []todo.ID {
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

func (p *Project) subject(typed string) (journal.Subject, error) {
	if named := journal.Extract(typed).Files; len(named) == 1 && strings.HasPrefix(typed, named[0]+":") {
		typed = named[0] // without its line number
	}
	if strings.TrimSpace(typed) == "" {
		return journal.Subject{}, fault.New(fault.InvalidInput, "the path is empty")
	}
	// The last name is not followed if it is a link: entries know it as it is spelt.
	root, cleaned := p.top(), filepath.Clean(typed)
	dir := findPlace([]string{root}, p.dir, filepath.Dir(cleaned))
	within := filepath.Join(dir.file(), filepath.Base(cleaned))
	if dir.root == "" || !filepath.IsLocal(within) || within == "." {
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

// Topic is a question about the past.
type Topic struct {
	// Text is words that must all occur in one entry.
	Text string
	// Since leaves out what is older. Limit is no limit if 0.
	Since time.Time
	Limit int
}

// Rejected finds the approaches that were turned down, in any issue.
func (j Journal) Rejected(ctx context.Context, topic Topic) (Reasons, error) {
	words, err := search.Parse(topic.Text)
	if err != nil {
		return Reasons{}, err
	}
	matches := func(folded []byte) bool {
		var tally search.Tally
		words.Add(&tally, query.InLog, folded)
		return tally.Score() > 0
	}
	return read(ctx, j.p, func(t *txn) (Reasons, error) {
		var ids []todo.ID
		for found := range t.Texts(words.Terms()[0]) {
			// A correction of a rejection reads as one.
			kind := journal.Type(found.Part)
			if (kind == journal.Rejection || kind == journal.Correction || kind == journal.Supersede) && matches(found.Folded) {
				ids = append(ids, todo.ID(found.Issue))
			}
		}
		return t.gather(t.load(distinct(ids)), topic.Limit, func(pack journal.Pack) (reasons []journal.Reason) {
			for _, entry := range journal.Reasoning(pack.Timeline) {
				if entry.Type == journal.Rejection && !entry.At.Before(topic.Since) && matches([]byte(text.Fold(entry.Text))) {
					reasons = append(reasons, journal.Reason{Entry: entry, Title: pack.Issue.Title, Status: pack.Issue.Status})
				}
			}
			return reasons
		}), nil
	})
}
