package importer

import (
	"cmp"
	"iter"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/tandem/tandem/internal/rules/replanning"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

// Past is what [Source.Recognise] needs to know of the project.
type Past interface {
	// Issue is nil if no issue, deleted or not, has the id.
	Issue(id todo.ID) *todo.Issue
	Entry(id journal.EntryID) (journal.Entry, bool)
	// EveryIssue yields the deleted and the closed too. It may reuse the issue that it points to.
	EveryIssue() iter.Seq[*todo.Issue]
	// HasFile reports whether there is a file at a path that is relative to the worktree.
	HasFile(path string) bool
}

// planAlias begins the alias that all the issues of one outline share, such as plan:3f2a1b9c.
const planAlias = "plan:"

// provenance is what an item was when it was imported. It is the origin of the issue's first entry, where no later
// edit of the issue changes it. Titles are digests, so that redacting one leaves nothing behind.
type provenance struct {
	scope, path, planTitle string
	name, title            string
	parent                 todo.ID
}

func (p provenance) String() string {
	values := url.Values{
		"scope": {p.scope}, "path": {p.path}, "plan": {p.planTitle},
		"name": {p.name}, "title": {p.title}, "parent": {string(p.parent)},
	}
	maps.DeleteFunc(values, func(_ string, value []string) bool { return value[0] == "" })
	return values.Encode()
}

func parseProvenance(origin string) provenance {
	values, _ := url.ParseQuery(origin) // What cannot be read is empty, and is like no plan.
	return provenance{
		scope: values.Get("scope"), path: values.Get("path"), planTitle: values.Get("plan"),
		name: values.Get("name"), title: values.Get("title"), parent: todo.ID(values.Get("parent")),
	}
}

// earlierOutline is what the store has of an outline that was imported before.
type earlierOutline struct {
	alias string
	items []earlierItem
}

type earlierItem struct {
	provenance
	issue *todo.Issue
}

// readEarlier gathers the outlines that were imported before, each with its items in the order of their creation.
func readEarlier(past Past) []earlierOutline {
	ids := map[string][]todo.ID{}
	for issue := range past.EveryIssue() {
		for _, alias := range issue.Aliases {
			if strings.HasPrefix(alias, planAlias) {
				ids[alias] = append(ids[alias], issue.ID)
			}
		}
	}
	var outlines []earlierOutline
	for _, alias := range slices.Sorted(maps.Keys(ids)) {
		earlier := earlierOutline{alias: alias}
		for _, id := range ids[alias] {
			opened, _ := past.Entry(journal.NewEntryID(id, 1))
			earlier.items = append(earlier.items, earlierItem{parseProvenance(opened.Origin), past.Issue(id)})
		}
		slices.SortFunc(earlier.items, func(a, b earlierItem) int {
			return cmp.Or(a.issue.CreatedAt.Compare(b.issue.CreatedAt), cmp.Compare(a.issue.ID, b.issue.ID))
		})
		outlines = append(outlines, earlier)
	}
	return outlines
}

// likeness compares an outline, which was read from path, with an earlier one. The earlier one may have had several
// paths and titles, since the items that each import adds record those of that day.
func (o *outline) likeness(path string, earlier earlierOutline, past Past) replanning.Likeness {
	l := replanning.Likeness{Generic: o.hasGenericTitle()}
	if earlier.items[0].scope != o.scope {
		return l
	}
	planTitle := digest(titleKey(o.title))
	// The heading that is the plan's title is no item here, or it would count twice.
	var titles, earlierTitles, paths []string
	for _, i := range o.items {
		if title := digest(i.key); title != planTitle {
			titles = append(titles, title)
		}
	}
	for _, i := range earlier.items {
		if i.title != i.planTitle {
			earlierTitles = append(earlierTitles, i.title)
		}
		if i.path != "" && !slices.Contains(paths, i.path) {
			paths = append(paths, i.path)
		}
		l.SameTitle = l.SameTitle || i.planTitle == planTitle
	}
	l.SamePath = slices.Contains(paths, path)
	l.EarlierFileExists = path != "" && slices.ContainsFunc(paths, past.HasFile)
	l.Items, l.EarlierItems, l.Shared = len(titles), len(earlierTitles), replanning.Shared(titles, earlierTitles)
	return l
}

// pair returns, for each of the outline's items, its index among the earlier one's, or [replanning.None].
func (o *outline) pair(earlier earlierOutline, byName bool) []int {
	// The indexes are stored plus one, so that a parent which is not in the map comes out as None.
	places := map[*item]int{}
	for n, i := range o.items {
		places[i] = n + 1
	}
	earlierPlaces := map[todo.ID]int{}
	for n, i := range earlier.items {
		earlierPlaces[i.issue.ID] = n + 1
	}
	var items, earlierItems []replanning.Item
	for _, i := range o.items {
		items = append(items, replanning.Item{
			Name: strings.ToLower(i.name), Title: digest(i.key),
			Description: i.Issue.Description, Parent: places[i.parent] - 1,
		})
	}
	for _, i := range earlier.items {
		earlierItems = append(earlierItems, replanning.Item{
			Name: strings.ToLower(i.name), Title: i.title,
			Description: i.issue.Description, Parent: earlierPlaces[i.parent] - 1,
		})
	}
	return replanning.Pair(items, earlierItems, byName)
}
