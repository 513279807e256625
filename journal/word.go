package journal

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A word is a cursor over a text. What a word is often depends on those around
// it: "#7" after "PR", "fix" after "checkout -b". To begin, put the text in after.
type word struct {
	text   string
	before [2]string // the nearest first
	after  string    // the rest of the text
	quoted bool      // it stands alone between backticks
	plain  bool      // it has only the letters a to z, in either case
}

// next moves to the next word, and reports whether there was one.
func (w *word) next() bool {
	rest := w.after
	start := strings.IndexFunc(rest, func(r rune) bool { return !separates(r) })
	if start < 0 {
		return false
	}
	end := len(rest)
	if length := strings.IndexFunc(rest[start:], separates); length >= 0 {
		end = start + length
	}

	w.before = [2]string{w.text, w.before[0]}
	// In "that was the last commit, 1234567 rows" the number is no commit, so a new
	// clause forgets the words before it.
	if rest[0] == ',' || rest[0] == ';' || rest[0] == '\n' {
		w.before = [2]string{}
	}
	w.text = rest[start:end]
	w.after = rest[end:]
	w.quoted = start > 0 && rest[start-1] == '`' && strings.HasPrefix(w.after, "`")
	w.plain = true
	if mark := strings.IndexFunc(w.text, isNotLetter); mark >= 0 {
		w.text = trimPunctuation(w.text)
		w.plain = mark >= len(w.text)
	}
	return true
}

// mayBeArtifact is a quick test that lets nearly all prose skip the slower rules.
func (w *word) mayBeArtifact() bool {
	return !w.plain || isFileName(w.text) || w.isBranch()
}

// follows reports whether the word before is one of the cues, in any letter case.
func (w *word) follows(cues ...string) bool {
	return slices.ContainsFunc(cues, func(cue string) bool { return strings.EqualFold(cue, w.before[0]) })
}

func isNotLetter(r rune) bool {
	return r >= utf8.RuneSelf || !unicode.IsLetter(r)
}

// separates reports whether a character ends a word. Dots, slashes and the like do
// not, since paths and addresses have them.
func separates(r rune) bool {
	switch r {
	case '(', ')', '[', ']', '{', '}', '<', '>', '"', '\'', '`', ',', ';', '|':
		return true
	}
	if r < utf8.RuneSelf {
		return r <= ' ' || r == unicode.MaxASCII
	}
	return !unicode.IsLetter(r) && !unicode.IsMark(r) && !unicode.IsDigit(r)
}

// trimPunctuation drops the end of a sentence, and the stars of Markdown's emphasis.
// The star of a glob such as *.go stays, so that the glob is not taken for a file.
func trimPunctuation(s string) string {
	s = strings.TrimRight(s, ".:!?*")
	rest := strings.TrimLeft(s, "*")
	if rest != "" && !strings.ContainsRune("._/-", rune(rest[0])) {
		return rest
	}
	return s
}
