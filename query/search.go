package query

import (
	"bytes"
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/text"
)

// Search is some words to find. It has no operators: main.go, OPS-306 and don't
// are each a word, and words in double quotes are one phrase.
type Search struct {
	terms []string
	// needles are the terms again, for scanning without copying.
	needles [][]byte
	phrase  string
}

const maxSearch = 1000 // bytes

// NewSearch reads what was typed.
func NewSearch(typed string) (Search, error) {
	if len(typed) > maxSearch {
		return Search{}, fault.New(fault.InvalidInput, "the text to search for has %d bytes; the limit is %d", len(typed), maxSearch)
	}
	if err := text.Check("the text to search for", typed); err != nil {
		return Search{}, err
	}
	var s Search
	folded := Fold(typed)
	stretches := strings.Split(folded, `"`)
	if len(stretches)%2 == 0 { // an unpaired quote is text
		stretches = []string{folded}
	}
	for n, stretch := range stretches {
		if phrase := strings.TrimSpace(stretch); n%2 == 1 && phrase != "" {
			s.terms = append(s.terms, phrase)
		} else {
			s.terms = append(s.terms, strings.Fields(stretch)...)
		}
	}
	if s.phrase = strings.Join(s.terms, " "); s.phrase == "" {
		return Search{}, fault.New(fault.InvalidInput, "there is nothing to search for")
	}
	s.needles = each(s.terms, func(term string) []byte { return []byte(term) })
	return s, nil
}

// Terms lists the folded words and phrases. A text with none of them adds
// nothing to a tally.
func (s Search) Terms() []string { return s.terms }

// Tally is how well one issue's texts answer a search. The zero Tally has seen none.
type Tally struct {
	// best holds each term's best score in any one text.
	best     []int
	together int
	texts    int
}

// Add counts a folded text towards a tally, and gives the text's own score,
// which is 0 if it has none of the terms.
func (s Search) Add(t *Tally, part Part, folded []byte) int {
	sum, weight := 0, part.weight()
	for n, term := range s.needles {
		if score := weight * fit(folded, term) / wholeWord; score > 0 {
			if t.best == nil {
				t.best = make([]int, len(s.terms))
			}
			t.best[n], sum = max(t.best[n], score), sum+score
		}
	}
	if sum == 0 {
		return 0
	}
	together := 0
	if string(folded) == s.phrase {
		together = weight / 2
	} else if len(s.terms) > 1 && bytes.Contains(folded, []byte(s.phrase)) {
		together = weight / 4
	}
	t.together, t.texts = max(t.together, together), t.texts+1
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

// continuesWord is false in the scripts that put no spaces between words.
func continuesWord(r rune) bool {
	if r < utf8.RuneSelf {
		return 'a' <= r && r <= 'z' || '0' <= r && r <= '9'
	}
	return unicode.IsLetter(r) && !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}

// Snippet is the stretch of a text around its match, as written, on one line.
func (s Search) Snippet(written string) string {
	const before, length = 40, 160 // bytes
	line := text.Line(written)
	if len(line) <= length {
		return line
	}
	folded := Fold(line)
	at := strings.Index(folded, s.phrase)
	for n := 0; at < 0 && n < len(s.terms); n++ {
		at = strings.Index(folded, s.terms[n])
	}
	// Folding changes lengths, so find the place whose prefix folds to this much.
	charStart := func(n int) int {
		for n > 0 && !utf8.RuneStart(line[n]) {
			n--
		}
		return n
	}
	match := sort.Search(len(line), func(n int) bool { return len(Fold(line[:charStart(n)])) >= at })
	start := charStart(max(0, match-before))
	if start == 0 {
		return text.Clip(line, length)
	}
	if space := strings.IndexByte(line[start:match], ' '); space >= 0 {
		start += space + 1
	}
	return "…" + text.Clip(line[start:], length)
}
