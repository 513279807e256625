package coord

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/tandem/tandem/internal/search"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/query"
	"github.com/tandem/tandem/todo"
)

// Search is a request to find text, in closed issues as well as open ones.
type Search struct {
	// Text is words that must all occur somewhere in an issue.
	Text       string
	Statuses   []todo.Status
	Types      []todo.Type
	Priorities []todo.Priority
	Labels     []string
	// EntryTypes confines the search to timeline entries of these types.
	EntryTypes []journal.Type
	// Limit is the most hits to return, or 0 for no limit.
	Limit int
}

// Hit is an issue that a search found. Its JSON keys are capitalised, as Sidecar
// expects.
type Hit struct {
	Issue todo.Issue `json:"Issue"`
	// Score depends on this issue alone, so it compares across projects.
	Score int `json:"Score"`
	// MatchField and Snippet show the text that matched best.
	MatchField query.Part `json:"MatchField"`
	Snippet    string     `json:"Snippet"`
	// EntryID and EntryType are set if that text is in the timeline.
	EntryID   journal.EntryID `json:"EntryID,omitempty"`
	EntryType journal.Type    `json:"EntryType,omitempty"`
	// Project is the root of its project, in a search of several.
	Project string `json:"Project,omitempty"`
}

// Hits are the best answers to a search.
type Hits struct {
	Best []Hit
	// More says that the limit left some out.
	More bool
}

// Search ranks issues by how well their texts and timelines match. Entries that
// were corrected, superseded or dismissed do not count.
func (i Issues) Search(ctx context.Context, req Search) (Hits, error) {
	return read(ctx, i.p, func(t *txn) (Hits, error) { return t.search(req) })
}

func (t *txn) search(req Search) (Hits, error) {
	hits := Hits{Best: []Hit{}}
	words, err := search.Parse(req.Text)
	if err != nil {
		return hits, err
	}
	allowed, err := t.searchScope(req)
	if err != nil {
		return hits, err
	}
	ranked := slices.SortedFunc(maps.Values(t.textMatches(words, req.EntryTypes)), func(a, b *textMatch) int {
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
		hit := Hit{Issue: issue, Score: match.score, MatchField: match.part}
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
func (t *txn) searchScope(req Search) (func(todo.ID) (todo.Issue, bool), error) {
	if len(req.Statuses)+len(req.Types)+len(req.Priorities)+len(req.Labels) == 0 {
		return func(id todo.ID) (todo.Issue, bool) {
			issue, ok := t.Issues().Get(id)
			return issue, ok && !issue.Deleted()
		}, nil
	}
	chosen, err := t.choose(Filter{Statuses: req.Statuses, Types: req.Types, Priorities: req.Priorities, Labels: req.Labels, All: true})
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
func (t *txn) mentioning(text string) (func(todo.ID) bool, error) {
	if text == "" {
		return func(todo.ID) bool { return true }, nil
	}
	words, err := search.Parse(text)
	if err != nil {
		return nil, err
	}
	matches := t.textMatches(words, nil)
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
func (t *txn) textMatches(words search.Words, entryTypes []journal.Type) map[todo.ID]*textMatch {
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
