package journal

import (
	"encoding/json"
	"iter"
	"slices"
	"strings"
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
	w := word{after: text}
	for w.next() {
		if w.mayBeArtifact() {
			found.add(&w)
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

// add lists the word under the first kind of artifact that it fits.
func (a *Artifacts) add(w *word) {
	if strings.Contains(w.text, "://") {
		a.addURL(w.text)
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
		to = strings.TrimPrefix(to, ".") // A range may have three dots.
		if w.isCommit(to) {
			keep(&a.Commits, to)
		}
	} else if path, ok := w.file(); ok {
		keep(&a.Files, path)
	}
}

// addURL reads the addresses of GitHub, GitLab, Bitbucket, Gitea and Jira.
func (a *Artifacts) addURL(url string) {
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

// keep adds an artifact to a list, unless it is there already or past the limits.
func keep(list *[]string, artifact string) {
	if len(*list) < maxArtifacts && len(artifact) <= longestArtifact && !slices.Contains(*list, artifact) {
		*list = append(*list, artifact)
	}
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
