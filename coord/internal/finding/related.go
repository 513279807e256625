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

// Each artifact looked up and each timeline read may load a file of the index, and
// create and start must not cost more as the project grows.
const (
	artifactsLookedUp = 10
	candidatesRead    = 6
)

// Related finds the issues that have the most in common with the pack's. The index
// proposes candidates, a rare artifact counting for more than a common one, and
// their timelines decide.
func Related(t *engine.Txn, pack journal.Pack) []journal.Relative {
	mentions := slices.DeleteFunc(mention.Of(pack), func(m mention.Mention) bool { return t.EverybodyTouches(m.String()) })
	promise := map[todo.ID]float64{}
	for _, named := range mentions[:min(len(mentions), artifactsLookedUp)] {
		ids := Naming(t, named.Probes(), named.String())
		if id, ok := todo.ParseID(named.String()); ok && string(id) == named.String() {
			ids = append(ids, id)
		}
		for _, id := range ids {
			promise[id] += named.Weight() / float64(len(ids))
		}
	}
	delete(promise, pack.Issue.ID)
	ranked := slices.SortedFunc(maps.Keys(promise), func(a, b todo.ID) int {
		return cmp.Or(cmp.Compare(promise[b], promise[a]), cmp.Compare(a, b))
	})
	return mention.Closest(pack, packs(t, ranked[:min(len(ranked), candidatesRead)]))
}

// Naming lists the issues indexed under any of the keys, or linked to the path.
func Naming(t *engine.Txn, keys []string, path string) []todo.ID {
	ids := t.Links().IssuesAt(path)
	for _, key := range keys {
		ids = append(ids, t.Issues().Mentioning(key)...)
	}
	return lists.Distinct(ids)
}

// packs passes over deleted issues, and ids that name none.
func packs(t *engine.Txn, ids []todo.ID) []journal.Pack {
	var packs []journal.Pack
	for _, id := range ids {
		if issue, ok := t.Issues().Get(id); ok && !issue.Deleted() {
			packs = append(packs, t.PackOf(issue))
		}
	}
	return packs
}

// WithRelated adds what earlier issues have to say to whoever takes this one up.
func WithRelated(t *engine.Txn, result api.Result) api.Result {
	result.Related = Related(t, t.PackOf(result.Issue))
	return result
}

// GlobsOver returns the links of any issue whose pattern takes in the subject.
func GlobsOver(t *engine.Txn, subject journal.Subject) []todo.Link {
	return t.Links().Globs(subject.Under)
}
