// Package search scores an issue's texts against the words that someone looks for.
package search

import (
	"bytes"
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/query"
)

// Words are what to find. There are no operators: main.go, OPS-306 and don't
// are each a word, and words in double quotes are one phrase.
type Words struct {
	terms []string
	// needles are the terms again, for scanning without copying.
	needles [][]byte
	phrase  string
}

const maxSearch = 1000 // bytes

// Parse reads what was typed.
func Parse(typed string) (Words, error) {
	if len(typed) > maxSearch {
		return Words{}, fault.New(fault.InvalidInput,
			"the text to search for has %d bytes; the limit is %d", len(typed), maxSearch)
	}
	if err := text.Check("the text to search for", typed); err != nil {
		return Words{}, err
	}
	var w Words
	folded := text.Fold(typed)
	stretches := strings.Split(folded, `"`)
	if len(stretches)%2 == 0 { // an unpaired quote is text
		stretches = []string{folded}
	}
	for n, stretch := range stretches {
		phrase := strings.TrimSpace(stretch)
		inQuotes := n%2 == 1
		if inQuotes && phrase != "" {
			w.terms = append(w.terms, phrase)
		} else {
			w.terms = append(w.terms, strings.Fields(stretch)...)
		}
	}
	w.phrase = strings.Join(w.terms, " ")
	if w.phrase == "" {
		return Words{}, fault.New(fault.InvalidInput, "there is nothing to search for")
	}
	for _, term := range w.terms {
		w.needles = append(w.needles, []byte(term))
	}
	return w, nil
}

// Terms lists the folded words and phrases. A text with none of them adds
// nothing to a tally.
func (w Words) Terms() []string { return w.terms }

// Tally is how well one issue's texts answer a search. The zero Tally has seen none.
type Tally struct {
	// best holds each term's best score in any one text.
	best []int
	// together is the largest bonus that any text earned for having the terms in a row.
	together int
	// texts counts those that have any of the terms.
	texts int
}

// Reset makes a tally ready for another issue, and keeps its memory.
func (t *Tally) Reset() {
	clear(t.best)
	t.together, t.texts = 0, 0
}

// Add counts a folded text towards a tally, and gives the text's own score,
// which is 0 if it has none of the terms.
func (w Words) Add(t *Tally, part query.Part, folded []byte) int {
	weight := weightOf(part)
	sum := 0
	for n, term := range w.needles {
		score := weight * fit(folded, term) / wholeWord
		if score == 0 {
			continue
		}
		if t.best == nil {
			t.best = make([]int, len(w.terms))
		}
		t.best[n] = max(t.best[n], score)
		sum += score
	}
	if sum == 0 {
		return 0
	}
	together := 0
	if string(folded) == w.phrase {
		together = weight / 2
	} else if len(w.terms) > 1 && bytes.Contains(folded, []byte(w.phrase)) {
		together = weight / 4
	}
	t.together = max(t.together, together)
	t.texts++
	return sum + together
}

// Score is 0 unless every term was found, each in any of the texts. It rises
// with where they are, with whole words, with the words standing together, and a
// little with how many texts have them.
func (t *Tally) Score() int {
	const mostForRepeats = 4
	if t.best == nil || slices.Contains(t.best, 0) {
		return 0
	}
	sum := 0
	for _, score := range t.best {
		sum += score
	}
	return sum/len(t.best) + t.together + min(t.texts-1, mostForRepeats)
}

// How well a term fits where it is found.
const (
	insideWord  = 2
	startOfWord = 3
	wholeWord   = 4
)

// fit rates the best place where a term occurs in a text, or is 0 if there is none.
func fit(folded, term []byte) int {
	best := 0
	for at := 0; best < wholeWord; at++ {
		n := bytes.Index(folded[at:], term)
		if n < 0 {
			break
		}
		at += n
		before, _ := utf8.DecodeLastRune(folded[:at])
		after, _ := utf8.DecodeRune(folded[at+len(term):])
		switch {
		case continuesWord(before):
			best = max(best, insideWord)
		case continuesWord(after):
			best = startOfWord
		default:
			best = wholeWord
		}
	}
	return best
}

// continuesWord reports whether a character beside a term makes it part of a longer
// word. Chinese, Japanese and Thai put no spaces between words, so a neighbour in
// those scripts says nothing.
func continuesWord(r rune) bool {
	if r < utf8.RuneSelf {
		return unicode.IsLower(r) || unicode.IsDigit(r)
	}
	return unicode.IsLetter(r) && !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}

// Snippet is the stretch of a text around its match, as written, on one line.
func (w Words) Snippet(written string) string {
	const before, length = 40, 160 // bytes
	line := text.Line(written)
	if len(line) <= length {
		return line
	}
	folded := text.Fold(line)
	at := strings.Index(folded, w.phrase)
	for n := 0; at < 0 && n < len(w.terms); n++ {
		at = strings.Index(folded, w.terms[n])
	}
	// Folding changes lengths, so find the place whose prefix folds to this much.
	charStart := func(n int) int {
		for n > 0 && !utf8.RuneStart(line[n]) {
			n--
		}
		return n
	}
	match := sort.Search(len(line), func(n int) bool { return len(text.Fold(line[:charStart(n)])) >= at })
	start := charStart(max(0, match-before))
	if start == 0 {
		return text.Clip(line, length)
	}
	if space := strings.IndexByte(line[start:match], ' '); space >= 0 {
		start += space + 1
	}
	return "…" + text.Clip(line[start:], length)
}
