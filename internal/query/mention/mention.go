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
	kind kind
	name string
}

// kind is what sort of artifact is mentioned. It is the first word of an index key.
type kind string

const (
	commitKind kind = "commit"
	fileKind   kind = "file"
	issueKind  kind = "issue"
	pullKind   kind = "pull"
	branchKind kind = "branch"
)

func (k kind) key(name string) string { return string(k) + " " + name }

// baseNameKey finds every file of that name, in whichever directory.
func baseNameKey(file string) string { return "name " + path.Base(file) }

// In lists the artifacts that can tie one issue to another, the most
// telling first.
func In(a journal.Artifacts) []Mention {
	var all []Mention
	add := func(k kind, names []string) {
		for _, name := range names {
			// Nearly every issue names the default branch, so that relates none of them.
			defaultBranch := k == branchKind && (name == "main" || name == "master")
			if !defaultBranch {
				all = append(all, Mention{k, name})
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
		return []string{fileKind.key(lastTwo(m.name)), baseNameKey(m.name)}
	case commitKind:
		return []string{commitKind.key(text.ShortCommit(m.name))}
	case pullKind:
		number := m.name[strings.LastIndexAny(m.name, "#/")+1:]
		return []string{pullKind.key(number)}
	default:
		return []string{m.kind.key(m.name)}
	}
}

// Probes are the index keys to look up to find any spelling of the artifact. A path
// such as net/mod.rs finds "net/mod.rs" and a bare "mod.rs", but not the mod.rs of
// every other directory.
func (m Mention) Probes() []string {
	switch {
	case m.kind != fileKind:
		return m.Keys()
	case strings.Contains(m.name, "/"):
		return []string{fileKind.key(lastTwo(m.name)), fileKind.key(path.Base(m.name))}
	default:
		return []string{baseNameKey(m.name)}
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

// lastTwo shortens a/b/c.go to b/c.go.
func lastTwo(file string) string {
	if dir := strings.LastIndexByte(file, '/'); dir > 0 {
		return file[strings.LastIndexByte(file[:dir], '/')+1:]
	}
	return file
}

// Of lists an issue's artifacts. Its own id comes first, since other issues may
// mention that.
func Of(p journal.Pack) []Mention {
	named := p.Artifacts()
	named.Issues = slices.DeleteFunc(named.Issues, func(id string) bool { return id == string(p.Issue.ID) })
	return append([]Mention{{issueKind, string(p.Issue.ID)}}, In(named)...)
}

// String is the artifact as it was written.
func (m Mention) String() string { return m.name }

// SubjectProbes are the index keys of the issues that may concern the subject. There
// are none for a directory, or for a path such as bin/deploy, which [journal.Extract]
// does not recognise as a file and which is therefore not indexed.
func SubjectProbes(s journal.Subject) []string {
	if s.Dir || len(journal.Extract(s.Path).Files) == 0 {
		return nil
	}
	return Mention{fileKind, s.Path}.Probes()
}
