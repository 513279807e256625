package finding

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/query/search"
	"github.com/tandem/tandem/internal/store"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/query"
	"github.com/tandem/tandem/todo"
)

// textSearch finds the issues, deleted ones too, that have all of some words. Given any entry types, it looks only in
// entries of those types.
type textSearch struct {
	t          *engine.Txn
	words      search.Words
	entryTypes []journal.Type
}

// textMatch is how well one issue matches a search.
type textMatch struct {
	issue todo.ID
	score int
	// recency breaks ties: it is higher for an issue whose matching text was written later.
	recency int

	// These describe the one text that matched best. Its place in the timeline is 0 if it is a field of the issue.
	bestPart  query.Part
	bestEntry int
}

func bestFirst(a, b textMatch) int {
	if a.score != b.score {
		return b.score - a.score
	}
	return cmp.Or(b.recency-a.recency, cmp.Compare(a.issue, b.issue))
}

// ranked yields every match, best first. A common word is in nearly every issue, so it keeps only as many as the
// caller is likely to want, and searches again if the caller goes past them. Likely is 0 for all.
func (s textSearch) ranked(likely int) iter.Seq[textMatch] {
	return func(yield func(textMatch) bool) {
		matches := s.matches(likely)
		for n := 0; n < len(matches); n++ {
			if !yield(matches[n]) {
				return
			}
			if n+1 == likely {
				matches = s.matches(0)
			}
		}
	}
}

// matches returns the best matches up to a limit, or all of them for 0.
func (s textSearch) matches(limit int) []textMatch {
	// termsInID has, for each issue whose id starts with a term, those terms.
	termsInID := map[todo.ID][]string{}
	if len(s.entryTypes) == 0 {
		for _, term := range s.words.Terms() {
			for _, id := range idsStartingWith(s.t, term) {
				termsInID[id] = append(termsInID[id], term)
			}
		}
	}
	var scorers [store.Searchers]*scorer
	for n := range scorers {
		scorers[n] = &scorer{words: s.words, termsInID: termsInID, limit: limit}
	}
	s.t.SearchTexts(s.words.Terms(), func(searcher int, found store.Text) {
		if len(s.entryTypes) == 0 || slices.Contains(s.entryTypes, journal.Type(found.Part)) {
			scorers[searcher].addText(found)
		}
	})

	all := scorer{words: s.words, termsInID: termsInID, limit: limit}
	for _, scorer := range scorers {
		scorer.finishIssue()
		all.kept = append(all.kept, scorer.kept...)
		for _, id := range scorer.idsScored {
			delete(termsInID, id)
		}
	}
	for id := range termsInID { // those that match by their id alone
		all.issue = []byte(id)
		all.finishIssue()
	}
	all.trim()
	return all.kept
}

// scorer is handed the matching texts of one issue after another, and keeps the best issues.
type scorer struct {
	words     search.Words
	termsInID map[todo.ID][]string
	limit     int

	kept []textMatch
	// floor is the lowest score that can still be among the best.
	floor int
	// idsScored lists the issues of termsInID that it has met.
	idsScored []todo.ID

	// The rest is about the issue in hand.
	issue                  []byte
	match                  textMatch
	tally                  search.Tally
	bestScore, bestWritten int
}

func (s *scorer) addText(found store.Text) {
	if string(found.Issue) != string(s.issue) {
		s.finishIssue()
		s.issue = append(s.issue, found.Issue...)
	}
	s.add(search.PartNamed(string(found.Part)), found)
	s.match.recency = max(s.match.recency, found.Written)
}

// add scores one more text of the issue. Of two that match equally well, the later is the best.
func (s *scorer) add(part query.Part, text store.Text) {
	score := s.words.Add(&s.tally, part, text.Folded)
	if cmp.Or(score-s.bestScore, text.Written-s.bestWritten) >= 0 {
		s.bestScore, s.bestWritten = score, text.Written
		s.match.bestPart, s.match.bestEntry = part, text.Entry
	}
}

// finishIssue scores the id of the issue in hand, keeps the issue if it may be among the best, and lets go of it.
func (s *scorer) finishIssue() {
	for _, term := range s.termsInID[todo.ID(s.issue)] {
		s.add(query.InID, store.Text{Folded: []byte(term), Written: math.MaxInt})
		s.idsScored = append(s.idsScored, todo.ID(s.issue))
	}
	s.match.score = s.tally.Score()
	if s.match.score > 0 && s.match.score >= s.floor {
		s.match.issue = todo.ID(s.issue)
		s.kept = append(s.kept, s.match)
	}
	if s.limit > 0 && len(s.kept)/4 > s.limit {
		s.trim()
	}
	s.issue, s.match, s.bestScore, s.bestWritten = s.issue[:0], textMatch{}, 0, 0
	s.tally.Reset()
}

// trim sorts what is kept, and cuts it to the limit.
func (s *scorer) trim() {
	slices.SortFunc(s.kept, bestFirst)
	if s.limit > 0 && len(s.kept) > s.limit {
		s.kept = s.kept[:s.limit]
		s.floor = s.kept[s.limit-1].score
	}
}
