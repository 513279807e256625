package finding

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/query/search"
	"github.com/tandem/tandem/internal/store"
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
	ranked := textMatches(t, words, req.EntryTypes)
	slices.SortFunc(ranked, func(a, b *textMatch) int {
		if a.score != b.score {
			return b.score - a.score
		}
		return b.recency - a.recency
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
	found := map[todo.ID]bool{}
	for _, match := range textMatches(t, words, nil) {
		found[match.issue] = true
	}
	return func(id todo.ID) bool { return found[id] }, nil
}

// textMatch is how well one issue matches a search.
type textMatch struct {
	issue todo.ID
	tally search.Tally
	score int
	// recency breaks ties: it is higher for an issue whose matching text was written later.
	recency int

	// These describe the one text that matched best. Its place in the timeline is 0 if it is a field of the issue.
	bestScore   int
	bestWritten int
	bestPart    query.Part
	bestEntry   int
}

// add scores one more text of the issue. Of two that match equally well, the later is the best.
func (m *textMatch) add(words search.Words, part query.Part, text store.Text) {
	score := words.Add(&m.tally, part, text.Folded)
	if cmp.Or(score-m.bestScore, text.Written-m.bestWritten) >= 0 {
		m.bestScore, m.bestWritten, m.bestPart, m.bestEntry = score, text.Written, part, text.Entry
	}
}

// textMatches finds the issues, deleted ones too, that have all the words. Given any entry types, it looks only in
// entries of those types.
func textMatches(t *engine.Txn, words search.Words, entryTypes []journal.Type) []*textMatch {
	var matches []*textMatch
	for found := range t.Texts(words.Terms()...) {
		if len(entryTypes) > 0 && !slices.Contains(entryTypes, journal.Type(found.Part)) {
			continue
		}
		if len(matches) == 0 || string(matches[len(matches)-1].issue) != string(found.Issue) {
			matches = append(matches, &textMatch{issue: todo.ID(found.Issue)})
		}
		match := matches[len(matches)-1]
		match.add(words, search.PartNamed(string(found.Part)), found)
		match.recency = max(match.recency, found.Written)
	}
	if len(entryTypes) == 0 {
		matches = addIDMatches(t, words, matches)
	}
	for _, match := range matches {
		match.score = match.tally.Score()
	}
	return slices.DeleteFunc(matches, func(match *textMatch) bool { return match.score == 0 })
}

// addIDMatches scores the words that are the start of an issue's id. It keeps the matches in the index's order.
func addIDMatches(t *engine.Txn, words search.Words, matches []*textMatch) []*textMatch {
	byIssue := func(match *textMatch, id todo.ID) int { return store.InIndexOrder(match.issue, id) }
	for _, term := range words.Terms() {
		ids := idsStartingWith(t, term)
		for _, id := range slices.SortedFunc(slices.Values(ids), store.InIndexOrder) {
			n, found := slices.BinarySearchFunc(matches, id, byIssue)
			if !found {
				matches = slices.Insert(matches, n, &textMatch{issue: id})
			}
			matches[n].add(words, query.InID, store.Text{Folded: []byte(term), Written: math.MaxInt})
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
