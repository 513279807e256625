package finding

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/lists"
	"github.com/tandem/tandem/internal/query/mention"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

// These bound the search for related issues. Each artifact looked up and each timeline read may load a file of the
// index, and td create and td start, which both search, must not get slower as the project grows.
const (
	artifactsLookedUp = 10
	candidatesRead    = 6
)

// Related finds the issues that have the most in common with the pack's issue: the same files, commits and other
// artifacts. The index suggests a few candidates, and their timelines are then compared in full.
func Related(t *engine.Txn, pack journal.Pack) []journal.Relative {
	var candidates []journal.Pack
	for _, id := range likelyRelated(t, pack) {
		issue, ok := t.Issues().Get(id)
		if ok && !issue.Deleted() {
			candidates = append(candidates, t.PackOf(issue))
		}
	}
	return mention.Closest(pack, candidates)
}

// likelyRelated lists the issues that share the most artifacts with the pack's, going by the index alone. An
// artifact's weight is split among the issues that name it, so a rare one counts for more than a common one.
func likelyRelated(t *engine.Txn, pack journal.Pack) []todo.ID {
	artifacts := slices.DeleteFunc(mention.Of(pack), func(m mention.Mention) bool {
		return t.EverybodyTouches(m.String())
	})
	scores := map[todo.ID]float64{}
	for _, artifact := range artifacts[:min(len(artifacts), artifactsLookedUp)] {
		name := artifact.String()
		ids := Naming(t, artifact.Probes(), name)
		// An artifact that is an issue's id, such as td-a1b2c3, also points at that issue.
		if id, ok := todo.ParseID(name); ok && string(id) == name {
			ids = append(ids, id)
		}
		for _, id := range ids {
			scores[id] += artifact.Weight() / float64(len(ids))
		}
	}
	delete(scores, pack.Issue.ID)
	ranked := slices.SortedFunc(maps.Keys(scores), func(a, b todo.ID) int {
		return cmp.Or(cmp.Compare(scores[b], scores[a]), cmp.Compare(a, b))
	})
	return ranked[:min(len(ranked), candidatesRead)]
}

// Naming lists the issues that are linked to the path, or indexed under any of the keys.
func Naming(t *engine.Txn, keys []string, path string) []todo.ID {
	ids := t.Links().IssuesAt(path)
	for _, key := range keys {
		ids = append(ids, t.Issues().Mentioning(key)...)
	}
	return lists.Distinct(ids)
}

// WithRelated adds the related issues to a result, so that whoever takes the issue up sees what was learnt in them.
func WithRelated(t *engine.Txn, result api.Result) api.Result {
	result.Related = Related(t, t.PackOf(result.Issue))
	return result
}

// GlobsOver returns the links, of any issue, whose glob covers the subject: src/*.go covers src/main.go.
func GlobsOver(t *engine.Txn, subject journal.Subject) []todo.Link {
	return t.Links().Globs(subject.Under)
}
