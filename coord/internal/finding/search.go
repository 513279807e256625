package finding

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/query/search"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/query"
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
	matches := textMatches(t, words, req.EntryTypes)
	ranked := slices.SortedFunc(maps.Values(matches), func(a, b *textMatch) int {
		return cmp.Or(b.score-a.score, b.recency-a.recency)
	})
	for _, match := range ranked {
		issue, ok := findInScope(match.issue)
		if !ok {
			continue
		}
		if req.Limit > 0 && len(hits.Best) == req.Limit {
			hits.More = true
			break
		}
		hits.Best = append(hits.Best, hitFor(t, issue, match, words))
	}
	return hits, nil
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
	matches := textMatches(t, words, nil)
	return func(id todo.ID) bool { return matches[id] != nil }, nil
}

// textMatch is how well one issue matches a search.
type textMatch struct {
	issue todo.ID
	tally search.Tally
	score int
	// recency breaks ties: it is higher for an issue whose matching text was written later.
	recency int

	// These describe the one text that matched best. Its place in the timeline is 0 if it is a field of the issue.
	bestScore int
	bestPart  query.Part
	bestEntry int
}

// add scores one more text of the issue.
func (m *textMatch) add(words search.Words, part query.Part, entry int, folded []byte) {
	score := words.Add(&m.tally, part, folded)
	if score >= m.bestScore {
		m.bestScore, m.bestPart, m.bestEntry = score, part, entry
	}
}

// textMatches finds the issues, deleted ones too, that have all the words. Given any entry types, it looks only in
// entries of those types.
func textMatches(t *engine.Txn, words search.Words, entryTypes []journal.Type) map[todo.ID]*textMatch {
	matches := map[todo.ID]*textMatch{}
	matchOf := func(id []byte) *textMatch {
		match := matches[todo.ID(id)]
		if match == nil {
			match = &textMatch{issue: todo.ID(id)}
			matches[match.issue] = match
		}
		return match
	}
	textsSeen := 0
	for found := range t.Texts(words.Terms()...) {
		if len(entryTypes) > 0 && !slices.Contains(entryTypes, journal.Type(found.Part)) {
			continue
		}
		textsSeen++
		match := matchOf(found.Issue)
		match.add(words, search.PartNamed(string(found.Part)), found.Entry, found.Folded)
		match.recency = textsSeen
	}
	if len(entryTypes) == 0 {
		for _, term := range words.Terms() {
			for _, id := range idsStartingWith(t, term) {
				matchOf([]byte(id)).add(words, query.InID, 0, []byte(term))
			}
		}
	}
	for id, match := range matches {
		match.score = match.tally.Score()
		if match.score == 0 {
			delete(matches, id)
		}
	}
	return matches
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
