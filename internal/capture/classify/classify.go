// Package classify finds the sentences worth keeping in what agents and people
// say, in English and Russian. It would rather miss one than record noise.
package classify

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tandem/tandem/journal"
)

// None is the type of a text that states nothing worth keeping.
const None journal.Type = "none"

// Statement is one piece of reasoning.
type Statement struct {
	Type       journal.Type `json:"type"`
	Text       string       `json:"text"`
	Confidence float64      `json:"confidence"`
}

// Reading is what the heuristic makes of a text.
type Reading struct {
	Statements []Statement
	// Unsure is set when it found no statement, in prose that might hold one.
	Unsure bool
}

// Types lists the types that a statement can have.
func Types() []journal.Type {
	return []journal.Type{
		journal.Decision, journal.Rejection, journal.Finding, journal.Evidence,
		journal.Constraint, journal.Hypothesis, journal.Correction,
	}
}

// Read classifies each sentence of a prompt or a reply.
func Read(text string) Reading {
	var reading Reading
	prose := false
	for _, s := range sentences(text) {
		if s.asks() || len(s.words) < minWords {
			continue
		}
		if statement, ok := s.statement(); ok {
			reading.Statements = append(reading.Statements, statement)
		}
		if len(s.words) >= minProseWords && !patterns().chatter.MatchString(s.padded) {
			prose = true
		}
	}
	reading.Unsure = prose && len(reading.Statements) == 0
	return reading
}

// Best is the surest statement of a text, or of a test run's output; else it has the type None.
func Best(text string) Statement {
	statements := Read(text).Statements
	if len(statements) == 0 {
		statements = ReadOutput("", text).Statements
	}
	if len(statements) == 0 {
		return Statement{Type: None}
	}
	return slices.MaxFunc(statements, func(a, b Statement) int { return cmp.Compare(a.Confidence, b.Confidence) })
}

// Opening is the first sentence of prose that is more than a word or two, if there is one.
func Opening(text string) string {
	for _, s := range sentences(text) {
		if len(strings.Fields(s.text)) >= minWords {
			return s.text
		}
	}
	return ""
}

const (
	minWords      = 3
	minProseWords = 5
)

// statement gives the sentence the type of its surest cue. Of two that are as sure,
// the one that comes first in the sentence wins.
func (s sentence) statement() (Statement, bool) {
	best := Statement{Text: s.text}
	bestAt := 0
	for _, cue := range patterns().cues {
		for _, span := range cue.pattern.FindAllStringIndex(s.padded, -1) {
			start, end := span[0], span[1]
			kind, asserted := s.asserts(cue.kind, start, end)
			earlierOfEquals := cue.confidence == best.Confidence && start < bestAt
			if asserted && (cue.confidence > best.Confidence || earlierOfEquals) {
				best.Type = kind
				best.Confidence = cue.confidence
				bestAt = start
			}
		}
	}
	return best, best.Type != ""
}

// asserts looks at the words around a cue, and says what the sentence claims with it,
// if anything. "If we go with Redis" and "we never chose Redis" claim nothing.
func (s sentence) asserts(kind journal.Type, start, end int) (journal.Type, bool) {
	p := patterns()
	lead := s.padded[:start+1]
	clause := lead[strings.LastIndex(lead, " , ")+1:]
	if p.unasserted.MatchString(lead) || p.negated.MatchString(" "+clause) {
		return "", false
	}
	if !p.hedged.MatchString(s.padded[:min(len(s.padded), end+hedgeReach)]) {
		return kind, true
	}
	// "The cause is probably the cache" is a hypothesis, but "maybe we go with Redis"
	// is no decision, and is not worth keeping as anything else.
	return journal.Hypothesis, kind == journal.Hypothesis || kind == journal.Finding
}

// hedgeReach is how many bytes past a cue a hedge still softens it: "the cause is probably".
const hedgeReach = 20
