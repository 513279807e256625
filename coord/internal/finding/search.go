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
	allowed, err := searchScope(t, req)
	if err != nil {
		return hits, err
	}
	ranked := slices.SortedFunc(maps.Values(textMatches(t, words, req.EntryTypes)), func(a, b *textMatch) int {
		return cmp.Or(b.score-a.score, b.latest-a.latest)
	})
	for _, match := range ranked {
		issue, ok := allowed(match.issue)
		if !ok {
			continue
		}
		if hits.More = req.Limit > 0 && len(hits.Best) == req.Limit; hits.More {
			break
		}
		hit := api.Hit{Issue: issue, Score: match.score, MatchField: match.part}
		written := search.TextOf(&issue, match.part)
		if match.entry > 0 {
			entry, _ := t.Entries().Get(journal.NewEntryID(issue.ID, match.entry))
			written, hit.EntryID, hit.EntryType = entry.Words(), entry.ID, entry.Type
		}
		hit.Snippet = words.Snippet(written)
		hits.Best = append(hits.Best, hit)
	}
	return hits, nil
}

// searchScope gives the way to the issues that a search may return. Without a
// filter nearly every match will do, and loading only those shown is cheapest.
func searchScope(t *engine.Txn, req api.Search) (func(todo.ID) (todo.Issue, bool), error) {
	if len(req.Statuses)+len(req.Types)+len(req.Priorities)+len(req.Labels) == 0 {
		return func(id todo.ID) (todo.Issue, bool) {
			issue, ok := t.Issues().Get(id)
			return issue, ok && !issue.Deleted()
		}, nil
	}
	chosen, err := choose(t, api.Filter{Statuses: req.Statuses, Types: req.Types, Priorities: req.Priorities, Labels: req.Labels, All: true})
	byID := make(map[todo.ID]*todo.Issue, len(chosen))
	for _, issue := range chosen {
		byID[issue.ID] = issue
	}
	return func(id todo.ID) (todo.Issue, bool) {
		if issue, ok := byID[id]; ok {
			return *issue, true
		}
		return todo.Issue{}, false
	}, err
}

// mentioning tells the issues that have all of some words. With none, all do.
func mentioning(t *engine.Txn, text string) (func(todo.ID) bool, error) {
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

// textMatch is one issue's standing in a search.
type textMatch struct {
	issue todo.ID
	tally search.Tally
	score int
	// latest rises with how recently a matching text was written.
	latest int
	// The text that matched best: its own score, its part, its place in the timeline.
	best  int
	part  query.Part
	entry int
}

func (m *textMatch) add(words search.Words, part query.Part, entry int, folded []byte) {
	if score := words.Add(&m.tally, part, folded); score >= m.best {
		m.best, m.part, m.entry = score, part, entry
	}
}

// textMatches finds the issues, deleted ones too, that have all the words.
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
	seen := 0
	for found := range t.Texts(words.Terms()...) {
		if len(entryTypes) > 0 && !slices.Contains(entryTypes, journal.Type(found.Part)) {
			continue
		}
		seen++
		match := matchOf(found.Issue)
		match.add(words, search.PartNamed(string(found.Part)), found.Entry, found.Folded)
		match.latest = seen
	}
	for _, term := range words.Terms() {
		// Fewer digits than this are more often a word or a number than an id.
		const leastDigits = 4
		id, ok := todo.ParseID(term)
		if !ok || len(entryTypes) > 0 || len(id.Digits()) < leastDigits && !strings.HasPrefix(term, "td-") {
			continue
		}
		for _, id := range t.Issues().Starting(id) {
			matchOf([]byte(id)).add(words, query.InID, 0, []byte(term))
		}
	}
	maps.DeleteFunc(matches, func(_ todo.ID, match *textMatch) bool {
		match.score = match.tally.Score()
		return match.score == 0
	})
	return matches
}
