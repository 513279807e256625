package classify

import (
	"strings"
	"unicode"
)

// maxSentence is the length in bytes beyond which a run of text is a dump, not a sentence.
const maxSentence = 1200

type sentence struct {
	text string
	// words are in lower case, with commas and colons among them. Code and quotations are "_".
	words []string
	// padded is the words with a space on both sides of each, which is how patterns find word boundaries.
	padded string
}

// sentences splits prose, and leaves out fenced code, quoted lines, tables, diffs and logs.
func sentences(text string) []sentence {
	var found []sentence
	fenced := false
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "```") {
			// A line that both opens and closes a fence changes nothing.
			if strings.Count(line, "```") == 1 {
				fenced = !fenced
			}
			continue
		}
		if fenced || patterns().notProse.MatchString(line) {
			continue
		}
		line = strings.ReplaceAll(patterns().bullet.ReplaceAllString(line, ""), "**", "")
		for line != "" {
			end := sentenceEnd(line)
			if end <= maxSentence {
				found = append(found, newSentence(line[:end]))
			}
			line = strings.TrimSpace(line[end:])
		}
	}
	return found
}

func sentenceEnd(line string) int {
	inCode := false
	for i := range len(line) - 1 {
		c := line[i]
		switch {
		case c == '`':
			inCode = !inCode
		case inCode || line[i+1] != ' ':
		case c == '?', c == '!', c == '.' && !abbreviates(line[:i]):
			return i + 1
		}
	}
	return len(line)
}

func abbreviates(before string) bool {
	switch strings.TrimLeft(before[strings.LastIndexByte(before, ' ')+1:], "(") {
	case "e.g", "i.e", "vs", "cf", "approx", "т.е", "т.к", "напр":
		return true
	}
	return false
}

func newSentence(text string) sentence {
	plain := patterns().quoted.ReplaceAllString(strings.ToLower(text), " _ ")
	plain = patterns().spelling.Replace(plain + " ")
	var words []string
	for word := range strings.FieldsSeq(plain) {
		if word != "," && word != ":" {
			word = strings.TrimFunc(word, func(r rune) bool {
				return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '%'
			})
		}
		if word != "" {
			words = append(words, word)
		}
	}
	return sentence{text, words, " " + strings.Join(words, " ") + " "}
}

func (s sentence) asks() bool {
	return strings.HasSuffix(strings.TrimRight(s.text, `!)"' `), "?") || patterns().question.MatchString(s.padded)
}
