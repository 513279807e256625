package finding

import (
	"context"
	"iter"
	"strings"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/query/search"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

// Search ranks issues by how well their texts and timelines match. Entries that
// were corrected, superseded or dismissed do not count.
func Search(ctx context.Context, p *engine.Project, req api.Search) (api.Hits, error) {
	return engine.Read(ctx, p, func(t *engine.Txn) (api.Hits, error) { return rankedHits(t, req) })
}

func rankedHits(t *engine.Txn, req api.Search) (api.Hits, error) {
	hits := api.Hits{Best: []api.Hit{}}
	words, err := search.Parse(req.Text)
	if err != nil {
		return hits, err
	}
	findInScope, err := searchScope(t, req)
	if err != nil {
		return hits, err
	}
	ranked := textSearch{t, words, req.EntryTypes}.ranked(2 * req.Limit)
	return hitsAmong(t, ranked, words, req.Limit, findInScope), nil
}

// hitsAmong describes the best matches that are in scope, up to a limit.
func hitsAmong(
	t *engine.Txn, ranked iter.Seq[textMatch], words search.Words, limit int,
	findInScope func(todo.ID) (todo.Issue, bool),
) api.Hits {
	hits := api.Hits{Best: []api.Hit{}}
	for match := range ranked {
		issue, ok := findInScope(match.issue)
		if !ok {
			continue
		}
		if limit > 0 && len(hits.Best) == limit {
			hits.More = true
			break
		}
		hits.Best = append(hits.Best, hitFor(t, issue, &match, words))
	}
	return hits
}

// hitFor describes a match, with a snippet of the text that matched best.
func hitFor(t *engine.Txn, issue todo.Issue, match *textMatch, words search.Words) api.Hit {
	hit := api.Hit{Issue: issue, Score: match.score, MatchField: match.bestPart}
	if match.bestEntry == 0 {
		hit.Snippet = words.Snippet(search.TextOf(&issue, match.bestPart))
		return hit
	}
	entry, _ := t.Entries().Get(journal.NewEntryID(issue.ID, match.bestEntry))
	hit.EntryID, hit.EntryType = entry.ID, entry.Type
	hit.Snippet = words.Snippet(entry.Words())
	return hit
}

// searchScope returns a function that loads an issue, and reports whether the search may return it.
func searchScope(t *engine.Txn, req api.Search) (func(todo.ID) (todo.Issue, bool), error) {
	unfiltered := len(req.Statuses)+len(req.Types)+len(req.Priorities)+len(req.Labels) == 0
	if unfiltered {
		// Nearly every match is in scope, so it is cheapest to load only the few issues that are shown.
		return func(id todo.ID) (todo.Issue, bool) {
			issue, ok := t.Issues().Get(id)
			return issue, ok && !issue.Deleted()
		}, nil
	}
	inScope, err := collectMatching(t, api.Filter{
		Statuses: req.Statuses, Types: req.Types, Priorities: req.Priorities, Labels: req.Labels, All: true,
	})
	if err != nil {
		return nil, err
	}
	byID := make(map[todo.ID]*todo.Issue, len(inScope))
	for _, issue := range inScope {
		byID[issue.ID] = issue
	}
	return func(id todo.ID) (todo.Issue, bool) {
		if issue, ok := byID[id]; ok {
			return *issue, true
		}
		return todo.Issue{}, false
	}, nil
}

// textTest returns a test of whether an issue has all the words of a text. Every issue passes the empty text.
func textTest(t *engine.Txn, text string) (func(todo.ID) bool, error) {
	if text == "" {
		return func(todo.ID) bool { return true }, nil
	}
	words, err := search.Parse(text)
	if err != nil {
		return nil, err
	}
	found := map[todo.ID]bool{}
	for _, match := range (textSearch{t: t, words: words}).matches(0) {
		found[match.issue] = true
	}
	return func(id todo.ID) bool { return found[id] }, nil
}

// idsStartingWith lists the issues whose id starts with a search term. A short term such as "add" or "404" is far
// more often a word or a number, so it counts as an id only if it is written with "td-".
func idsStartingWith(t *engine.Txn, term string) []todo.ID {
	const minDigits = 4
	prefix, ok := todo.ParseID(term)
	if !ok {
		return nil
	}
	if len(prefix.Digits()) < minDigits && !strings.HasPrefix(term, "td-") {
		return nil
	}
	return t.Issues().Starting(prefix)
}
