package importer

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/tandem/tandem/internal/rules/replanning"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

// Occasion is what an import knows besides the file's content.
type Occasion struct {
	// Path is where the file is, relative to its worktree and with forward slashes. It is "" for a stream.
	Path string
	// AsNew takes a plan for a new one, however like an earlier one it is.
	AsNew bool
	Now   time.Time
}

// Recognised is a source whose items have been told from those of earlier imports.
type Recognised struct {
	*Source
	// Tree is the items of a plan. It is empty for another tool's history.
	Tree []Node
	// Waits are the dependencies that issues which are here already have on new ones. A [Plan] changes no issue, so
	// the caller adds them, and thus a task that is added to one phase holds back the next.
	Waits []Wait
}

// Wait says that an issue depends on another.
type Wait struct{ Issue, On todo.ID }

// recogniser is the state of one call of [Source.Recognise].
type recogniser struct {
	Recognised
	Occasion
	past    Past
	earlier []earlierOutline
	// ids has each item's id here, and stored the issues of those that were imported before.
	ids    map[*item]todo.ID
	stored map[*item]*todo.Issue
	given  map[todo.ID]bool
	// clock is the time of creation of the last item that had none.
	clock time.Time
}

// Recognise returns the source that is to be planned. If s is a plan, that is a copy in which each item has the id
// that an earlier import gave it, or a free one. Any other source is returned as it is.
func (s *Source) Recognise(past Past, occasion Occasion) Recognised {
	if len(s.outlines) == 0 {
		return Recognised{Source: s}
	}
	r := &recogniser{
		Recognised: Recognised{Source: newSource(s.Format)}, Occasion: occasion,
		past: past, earlier: readEarlier(past), clock: occasion.Now,
		ids: map[*item]todo.ID{}, stored: map[*item]*todo.Issue{}, given: map[todo.ID]bool{},
	}
	r.tally, r.shelf = s.clone(), s.shelf
	for _, o := range s.outlines {
		alias := r.recognise(o)
		for _, i := range o.items {
			if r.stored[i] == nil {
				r.ids[i] = r.freeID(alias, i)
			}
		}
		r.addDrafts(o, alias)
	}
	r.shelveDrafts()
	return r.Recognised
}

// recognise finds the items that were imported before, and returns the alias of the outline's issues.
func (r *recogniser) recognise(o *outline) string {
	var likenesses []replanning.Likeness
	for _, earlier := range r.earlier {
		likenesses = append(likenesses, o.likeness(r.Path, earlier, r.past))
	}
	closest := replanning.Closest(likenesses)
	if closest == replanning.None || r.AsNew {
		return r.freeAlias(o)
	}
	earlier, likeness := r.earlier[closest], likenesses[closest]
	copied := likeness.EarlierFileExists && !likeness.SamePath
	if copied || !likeness.SameTitle {
		r.adjust(cmp.Or(earlier.items[0].path, "stdin"),
			"taken for an edit of the plan that was imported from here; if it is another, import it with --as-new")
	}
	kept := map[int]bool{}
	for n, pair := range o.pair(earlier, likeness.KeepsItsNames()) {
		if pair != replanning.None {
			kept[pair] = true
			r.stored[o.items[n]] = earlier.items[pair].issue
			r.ids[o.items[n]] = earlier.items[pair].issue.ID
		}
	}
	for n, i := range earlier.items {
		if !kept[n] && !i.issue.Settled() {
			r.adjust(fmt.Sprint(i.issue.ID, " ", i.issue.Title),
				"gone from the plan, or reworded, and kept as it is here (td delete ID removes it)")
		}
	}
	return earlier.alias
}

// freeAlias makes the alias of a new outline. Nothing in it is random, so a dry run shows the ids that will be given.
func (r *recogniser) freeAlias(o *outline) string {
	seed := o.scope + "\n" + o.title
	if len(o.items) > 0 {
		seed += "\n" + o.items[len(o.items)-1].key
	}
	for n := 0; ; n++ {
		alias := planAlias + digest(fmt.Sprint(seed, "\n", n))[:8]
		if !slices.ContainsFunc(r.earlier, func(e earlierOutline) bool { return e.alias == alias }) {
			return alias
		}
	}
}

func (r *recogniser) freeID(alias string, i *item) todo.ID {
	seed := todo.ID(fmt.Sprint(alias, " ", len(r.given), " ", i.key))
	for n := 0; ; n++ {
		id := candidateID(seed, n)
		if !r.given[id] && r.past.Issue(id) == nil {
			r.given[id] = true
			return id
		}
	}
}

// addDrafts adds a copy of each item's draft, with the ids that it and its relatives have here.
func (r *recogniser) addDrafts(o *outline, alias string) {
	nodes := map[*item]Node{}
	for _, i := range o.items {
		d := new(*i.draft)
		d.Issue.ID = r.ids[i]
		d.Issue.Parent = cmp.Or(r.ids[i.parent], d.Issue.Parent)
		r.link(d, i)
		stored := r.stored[i]
		if stored == nil {
			d.Issue.Aliases = append(slices.Clip(d.Issue.Aliases), alias)
			r.open(d, provenance{
				scope: o.scope, path: r.Path, planTitle: digest(titleKey(o.title)),
				name: i.name, title: digest(i.key), parent: r.ids[i.parent],
			})
		} else {
			// With the same id and the same time of creation, the planner knows it for the same issue.
			d.Issue.CreatedAt = stored.CreatedAt
		}
		nodes[i] = r.nodeOf(i)
		r.add(i.draft.name(), d)
	}
	r.Tree = append(r.Tree, treeOf(o.items, nodes)...)
}

// link gives a draft its item's dependencies.
func (r *recogniser) link(d *draft, i *item) {
	d.Issue.DependsOn = slices.Clip(d.Issue.DependsOn)
	for _, other := range i.needs {
		if r.waitsForNew(i, other) {
			r.Waits = append(r.Waits, Wait{r.ids[i], r.ids[other]})
			r.countKept(Dependencies, true)
			continue
		}
		d.Issue.DependsOn = append(d.Issue.DependsOn, r.ids[other])
	}
	for _, other := range i.follows {
		if r.waitsForNew(i, other) {
			r.Waits = append(r.Waits, Wait{r.ids[i], r.ids[other]})
		} else if r.stored[i] == nil && !slices.Contains(i.needs, other) {
			d.implied = append(d.implied, r.ids[other])
		}
	}
}

// waitsForNew reports whether an item is here and not yet begun, and the other is new.
func (r *recogniser) waitsForNew(i, other *item) bool {
	stored := r.stored[i]
	notBegun := stored != nil && stored.Status == todo.Open && !stored.Deleted()
	return notBegun && r.stored[other] == nil && other.Issue.Validate() == nil
}

// open gives a new item its times and its first entry. Items that have no time are created a moment apart, since of
// equal issues the oldest is handed out first, and that should be the first in the file.
func (r *recogniser) open(d *draft, from provenance) {
	if d.Issue.CreatedAt.IsZero() {
		r.clock = r.clock.Add(time.Nanosecond)
		d.Issue.CreatedAt = r.clock
	}
	d.Issue.UpdatedAt = firstKnown(d.Issue.UpdatedAt, d.Issue.CreatedAt)
	d.claimForImplementer()
	opened := journal.Entry{
		Type: journal.Opened, Source: journal.FromImport, Session: d.Issue.Creator,
		At: d.Issue.CreatedAt, Origin: from.String(),
	}
	d.Entries = slices.Concat([]journal.Entry{opened}, d.Entries)
	d.kinds = slices.Concat([]Kind{uncounted}, d.kinds)
}
