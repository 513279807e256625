// Package mention ties issues together by the artifacts that they name, however
// each spells them, and gives the keys under which the index finds them.
package mention

import (
	"path"
	"slices"
	"strings"

	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/journal"
)

// A Mention is one artifact, in a form that can be compared with its other
// spellings: a commit's short and long ids, a file's name and its path.
type Mention struct {
	kind string
	name string
}

// The kinds of mention. They are the first word of an index key.
const (
	commitKind = "commit"
	fileKind   = "file"
	issueKind  = "issue"
	pullKind   = "pull"
	branchKind = "branch"
)

// In lists the artifacts that can tie one issue to another, the most
// telling first.
func In(a journal.Artifacts) []Mention {
	var all []Mention
	add := func(kind string, names []string) {
		for _, name := range names {
			if kind != branchKind || name != "main" && name != "master" {
				all = append(all, Mention{kind, name})
			}
		}
	}
	add(issueKind, a.Issues)
	add(pullKind, a.PRs)
	add(commitKind, a.Commits)
	add(branchKind, a.Branches)
	add(fileKind, a.Files)
	return all
}

// Keys are what the mention is indexed under.
func (m Mention) Keys() []string {
	switch m.kind {
	case fileKind:
		return []string{fileKind + " " + lastTwo(m.name), "name " + path.Base(m.name)}
	case commitKind:
		return []string{m.kind + " " + text.ShortCommit(m.name)}
	case pullKind:
		return []string{m.kind + " " + m.name[strings.LastIndexAny(m.name, "#/")+1:]}
	default:
		return []string{m.kind + " " + m.name}
	}
}

// Probes are the keys under which any other spelling of the artifact is found.
// That for a path keeps clear of every other mod.rs and index.ts.
func (m Mention) Probes() []string {
	switch {
	case m.kind != fileKind:
		return m.Keys()
	case strings.Contains(m.name, "/"):
		return []string{fileKind + " " + lastTwo(m.name), fileKind + " " + path.Base(m.name)}
	default:
		return []string{"name " + m.name}
	}
}

// Weight is how strongly sharing the artifact suggests that two issues are related.
func (m Mention) Weight() float64 {
	switch m.kind {
	case fileKind:
		return 0.3
	case branchKind:
		return 0.5
	case commitKind:
		return 0.8
	default:
		return 1
	}
}

func (m Mention) same(other Mention) bool {
	switch {
	case m.kind != other.kind:
		return false
	case m.kind == fileKind:
		return text.EndsWithPath(m.name, other.name) || text.EndsWithPath(other.name, m.name)
	case m.kind == pullKind && (strings.HasPrefix(m.name, "PR #") || strings.HasPrefix(other.name, "PR #")):
		return slices.Equal(m.Keys(), other.Keys())
	case m.kind == commitKind:
		return strings.HasPrefix(m.name, other.name) || strings.HasPrefix(other.name, m.name)
	default:
		return m.name == other.name
	}
}

func lastTwo(file string) string {
	if dir := strings.LastIndexByte(file, '/'); dir > 0 {
		return file[strings.LastIndexByte(file[:dir], '/')+1:]
	}
	return file
}

// Of lists an issue's artifacts, after its own id, by which other
// issues mention it.
func Of(p journal.Pack) []Mention {
	named := p.Artifacts()
	named.Issues = slices.DeleteFunc(named.Issues, func(id string) bool { return id == string(p.Issue.ID) })
	return append([]Mention{{issueKind, string(p.Issue.ID)}}, In(named)...)
}

// String is the artifact as it was written.
func (m Mention) String() string { return m.name }

// SubjectProbes are the index keys of the issues that may concern the subject. There are
// none for a directory, or for a file that [journal.Extract] would not know for one.
func SubjectProbes(s journal.Subject) []string {
	if s.Dir || len(journal.Extract(s.Path).Files) == 0 {
		return nil
	}
	return Mention{fileKind, s.Path}.Probes()
}
