package journal

import (
	"path"
	"slices"
	"strings"

	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/todo"
	"github.com/tandem/tandem/workspace"
)

// Reason is a statement, shown away from its issue.
type Reason struct {
	Entry
	Title  string      `json:"title"`
	Status todo.Status `json:"status"`
	// Indirect marks one that does not name the file asked about, though its issue does.
	Indirect bool `json:"indirect,omitempty"`
	// Project is the root of its project, in a search of several.
	Project string `json:"project,omitempty"`
}

// Subject is a file or a directory that someone asks about.
type Subject struct {
	// Path is from the root of the worktree, with forward slashes.
	Path string
	// Exists says that Path is a whole path. Otherwise it may be the end of one.
	Exists, Dir bool
}

// Why returns the issue's decisions, rejections and constraints that concern the
// subject: those that name it and, if anything in the issue does, those that name
// no file at all.
func (p Pack) Why(subject Subject) []Reason {
	said := Reasoning(p.Timeline)
	named := slices.ContainsFunc(p.artifacts(said).Files, subject.covers)
	concerned := named || slices.ContainsFunc(p.Links, subject.linkedBy)
	var reasons []Reason
	for _, entry := range ofType(said, Decision, Rejection, Constraint) {
		files := Extract(entry.Text).Files
		direct := slices.ContainsFunc(files, subject.covers) || subject.spelledOutIn(entry.Text)
		throughIssue := concerned && len(files) == 0
		if direct || throughIssue {
			reasons = append(reasons, Reason{Entry: entry, Title: p.Issue.Title, Status: p.Issue.Status, Indirect: !direct})
		}
	}
	return reasons
}

// Under reports whether a glob matches the file, or all that is in the directory.
func (s Subject) Under(glob string) bool {
	if s.Dir {
		return workspace.Pattern(glob).Includes(workspace.Literal(s.Path)+"/**", workspace.MatchCase)
	}
	return workspace.Pattern(glob).Covers(s.Path, workspace.MatchCase)
}

func (s Subject) linkedBy(link todo.Link) bool {
	return s.covers(link.Path) || (link.Glob && s.Under(link.Path))
}

// covers reports whether a file, as an entry spells it, is the subject or lies in it.
// Entries may give an absolute path, or only the end of one.
func (s Subject) covers(file string) bool {
	if s.Dir && path.IsAbs(file) {
		return strings.HasPrefix(file, s.Path+"/") || strings.Contains(file, "/"+s.Path+"/")
	}
	if s.Dir {
		return strings.HasPrefix(file, s.Path+"/")
	}
	if text.EndsWithPath(s.Path, file) {
		return true
	}
	// If main.go exists at the root, then cmd/main.go is another file.
	mayBeLonger := !s.Exists || path.IsAbs(file)
	return mayBeLonger && text.EndsWithPath(file, s.Path)
}

// spelledOutIn finds the paths that do not look like a file's, such as bin/deploy.
func (s Subject) spelledOutIn(text string) bool {
	w := word{after: text}
	for w.next() {
		if strings.TrimSuffix(w.text, "/") == s.Path {
			return true
		}
	}
	return false
}
