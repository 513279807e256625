package coord

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tandem/tandem/internal/mention"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

// Each artifact looked up and each timeline read may load a file of the index, and
// create and start must not cost more as the project grows.
const (
	artifactsLookedUp = 10
	candidatesRead    = 6
)

// related finds the issues that have the most in common with the pack's. The index
// proposes candidates, a rare artifact counting for more than a common one, and
// their timelines decide.
func (t *txn) related(pack journal.Pack) []journal.Relative {
	mentions := slices.DeleteFunc(mention.Of(pack), func(m mention.Mention) bool { return t.everybodyTouches(m.String()) })
	promise := map[todo.ID]float64{}
	for _, named := range mentions[:min(len(mentions), artifactsLookedUp)] {
		ids := t.naming(named.Probes(), named.String())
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
	return mention.Closest(pack, t.packs(ranked[:min(len(ranked), candidatesRead)]))
}

// naming lists the issues indexed under any of the keys, or linked to the path.
func (t *txn) naming(keys []string, path string) []todo.ID {
	ids := t.Links().IssuesAt(path)
	for _, key := range keys {
		ids = append(ids, t.Issues().Mentioning(key)...)
	}
	return distinct(ids)
}

// packs passes over deleted issues, and ids that name none.
func (t *txn) packs(ids []todo.ID) []journal.Pack {
	var packs []journal.Pack
	for _, id := range ids {
		if issue, ok := t.Issues().Get(id); ok && !issue.Deleted() {
			packs = append(packs, t.pack(issue))
		}
	}
	return packs
}

// withRelated adds what earlier issues have to say to whoever takes this one up.
func (t *txn) withRelated(result Result) Result {
	result.Related = t.related(t.pack(result.Issue))
	return result
}
