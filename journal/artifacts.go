package journal

import (
	"encoding/json"
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// maxArtifacts is how many artifacts of each kind one text yields. A pasted
	// build log names thousands of files, and is about none of them.
	maxArtifacts = 100
	// longestArtifact is in bytes. A longer word is pasted data.
	longestArtifact = 500
)

// Artifacts are the things that a text names, each once, in the order seen.
type Artifacts struct {
	Commits  []string `json:"commits"`
	Files    []string `json:"files"`   // with forward slashes, without line numbers
	Issues   []string `json:"issues"`  // #1284, OPS-306, td-1a2b3c or a URL
	PRs      []string `json:"pr_urls"` // a URL or "PR #7"
	Branches []string `json:"branches"`
}

// Extract finds the commits, files, issues, pull requests and branches that a
// text names. It would rather miss one than take a word of prose for one.
func Extract(text string) Artifacts {
	var found Artifacts
	for w := (word{}); w.next(&text); {
		if w.mayBeArtifact() {
			found.take(&w)
		}
	}
	return found
}

// MarshalJSON writes a kind with no artifacts as [], not null.
func (a Artifacts) MarshalJSON() ([]byte, error) {
	type plain Artifacts
	for _, list := range a.lists() {
		if *list == nil {
			*list = []string{}
		}
	}
	return json.Marshal(plain(a))
}

// ByKind yields each kind that there are artifacts of, under its name for people.
func (a Artifacts) ByKind() iter.Seq2[string, []string] {
	return func(yield func(string, []string) bool) {
		for i, kind := range [...]string{"Commits", "Files", "Issues", "Pull requests", "Branches"} {
			if list := *a.lists()[i]; len(list) > 0 && !yield(kind, list) {
				return
			}
		}
	}
}

func (a *Artifacts) lists() [5]*[]string {
	return [...]*[]string{&a.Commits, &a.Files, &a.Issues, &a.PRs, &a.Branches}
}

// take files the word under the first kind that it fits.
func (a *Artifacts) take(w *word) {
	if strings.Contains(w.text, "://") {
		a.takeURL(w.text)
		return
	}
	if w.isBranch() {
		keep(&a.Branches, w.text)
	} else if pr, ok := w.pullRequest(); ok {
		keep(&a.PRs, pr)
	} else if w.isIssue() {
		keep(&a.Issues, w.text)
	} else if w.isCommit(w.text) {
		keep(&a.Commits, w.text)
	} else if from, to, ok := strings.Cut(w.text, ".."); ok && w.isCommit(from) {
		keep(&a.Commits, from)
		if to = strings.TrimPrefix(to, "."); w.isCommit(to) {
			keep(&a.Commits, to)
		}
	} else if path, ok := w.file(); ok {
		keep(&a.Files, path)
	}
}

// takeURL knows the addresses of GitHub, GitLab, Bitbucket and Gitea.
func (a *Artifacts) takeURL(url string) {
	if end := strings.IndexAny(url, "?#"); end >= 0 {
		url = url[:end]
	}
	end, previous := -1, ""
	for segment := range strings.SplitSeq(url, "/") {
		end += 1 + len(segment)
		switch previous {
		case "pull", "pulls", "pull-requests", "merge_requests":
			if isNumber(segment) {
				keep(&a.PRs, url[:end])
			}
		case "issues":
			if isNumber(segment) {
				keep(&a.Issues, url[:end])
			}
		case "browse":
			if isTicket(segment) {
				keep(&a.Issues, segment)
			}
		case "commit", "commits":
			if len(segment) >= 7 && isHex(segment) {
				keep(&a.Commits, segment)
			}
		}
		previous = segment
	}
}

func keep(list *[]string, artifact string) {
	if len(*list) < maxArtifacts && len(artifact) <= longestArtifact && !slices.Contains(*list, artifact) {
		*list = append(*list, artifact)
	}
}

// A word is a cursor over a text. What a word is often depends on those around
// it: "#7" after "PR", "fix" after "checkout -b".
type word struct {
	text   string
	before [2]string // the nearest first
	after  string    // the rest of the text
	quoted bool      // it stands alone between backticks
	plain  bool      // it has only letters
}

// next moves to the first word of the text, and cuts it off.
func (w *word) next(text *string) bool {
	s := *text
	start, end, firstMark := -1, len(s), len(s)
	for i, r := range s {
		switch {
		case 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z':
		case !separates(r):
			firstMark = min(firstMark, i)
		case start < 0:
			continue
		default:
			end = i
		}
		if end == i {
			break
		}
		if start < 0 {
			start = i
		}
	}
	if start < 0 {
		return false
	}
	w.before = [2]string{w.text, w.before[0]}
	if s[0] == ',' || s[0] == ';' || s[0] == '\n' { // a new clause takes no cue from the last
		w.before = [2]string{}
	}
	w.text, w.after, w.plain = s[start:end], s[end:], true
	w.quoted = start > 0 && s[start-1] == '`' && strings.HasPrefix(w.after, "`")
	if firstMark < end {
		w.text = trimPunctuation(w.text)
		w.plain = firstMark >= start+len(w.text)
	}
	*text = w.after
	return true
}

// mayBeArtifact lets nearly all prose skip the rules.
func (w *word) mayBeArtifact() bool {
	return !w.plain || isFileName(w.text) || w.isBranch()
}

// follows reports whether the word before is one of the cues, in any letter case.
func (w *word) follows(cues ...string) bool {
	return slices.ContainsFunc(cues, func(cue string) bool { return strings.EqualFold(cue, w.before[0]) })
}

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

// trimPunctuation drops the end of a sentence and Markdown's stars, but leaves
// the star of a glob, which is then no file.
func trimPunctuation(s string) string {
	s = strings.TrimRight(s, ".:!?*")
	if rest := strings.TrimLeft(s, "*"); rest != "" && !strings.ContainsRune("._/-", rune(rest[0])) {
		return rest
	}
	return s
}

// Artifacts gathers what the issue and its standing entries name, and then the
// files that are linked to it.
func (p Pack) Artifacts() Artifacts { return p.artifacts(Reasoning(p.Timeline)) }

func (p Pack) artifacts(said []Entry) Artifacts {
	all := Extract(p.Issue.Words())
	for _, entry := range said {
		named := Extract(entry.Words())
		for kind, list := range named.lists() {
			for _, artifact := range *list {
				keep(all.lists()[kind], artifact)
			}
		}
	}
	for _, link := range p.Links {
		keep(&all.Files, link.Path)
	}
	return all
}
