package store

import (
	"iter"
	"sort"
	"strings"

	"github.com/tandem/tandem/internal/store/index"
	"github.com/tandem/tandem/todo"
)

// OpenIssues is the outlines of the unsettled issues as they were when it was made: read once, and decoded only when
// asked for. See [Issues.Outlines] for what an outline has.
type OpenIssues struct {
	// rows are in the order of their ids. The other fields know an issue by its place here.
	rows  index.Pairs
	links []Linkage
	// joined leads from each issue, in a few steps, to one that stands for all those that dependencies connect it to.
	joined []int32
	// reaching lists, for each parent, the children that [OpenIssues.Reaching] returns.
	reaching map[todo.ID][]todo.ID
}

// Linkage says whether an issue waits for an unsettled one, and whether an unsettled one waits for it.
type Linkage struct{ Waits, Awaited bool }

// Open reads the outlines of the unsettled issues, and notes how they depend on each other.
func (t Issues) Open() OpenIssues {
	rows := t.tx.index.Pairs(index.Outlines)
	o := OpenIssues{rows, make([]Linkage, rows.Len()), make([]int32, rows.Len()), map[todo.ID][]todo.ID{}}
	for n := range o.joined {
		o.joined[n] = int32(n)
	}
	var issue, awaited todo.Issue
	for n := range rows.Len() {
		if !index.OutlineLinks(rows.Value(n)) {
			continue
		}
		o.decode(n, &issue)
		reaches := issue.Type == todo.Epic
		for _, id := range issue.DependsOn {
			other, unsettled := o.find(id)
			if !unsettled {
				continue
			}
			o.links[n].Waits, o.links[other].Awaited = true, true
			o.joined[o.groupOf(n)] = o.groupOf(other)
			if issue.Parent != "" && !reaches {
				o.decode(other, &awaited)
				reaches = awaited.Parent != issue.Parent
			}
		}
		if reaches && issue.Parent != "" {
			o.reaching[issue.Parent] = append(o.reaching[issue.Parent], issue.ID)
		}
	}
	return o
}

func (o OpenIssues) decode(n int, outline *todo.Issue) {
	index.DecodeOutline(o.rows.Key(n), o.rows.Value(n), outline)
}

// groupOf follows joined to its end, and shortens the way for the next time.
func (o OpenIssues) groupOf(n int) int32 {
	at := int32(n)
	for o.joined[at] != at {
		o.joined[at] = o.joined[o.joined[at]]
		at = o.joined[at]
	}
	return at
}

// find returns the place of an issue among the rows.
func (o OpenIssues) find(id todo.ID) (int, bool) {
	return sort.Find(o.rows.Len(), func(n int) int { return strings.Compare(string(id), o.rows.Key(n)) })
}

// Has reports whether the issue is unsettled.
func (o OpenIssues) Has(id todo.ID) bool {
	_, found := o.find(id)
	return found
}

// Get returns an issue's outline if it is unsettled.
func (o OpenIssues) Get(id todo.ID) (outline todo.Issue, found bool) {
	n, found := o.find(id)
	if found {
		o.decode(n, &outline)
	}
	return outline, found
}

// Reaching lists the unsettled children of an issue that reach beyond their siblings: those that are epics, and those
// that wait for an issue with another parent.
func (o OpenIssues) Reaching(parent todo.ID) []todo.ID { return o.reaching[parent] }

// All yields each outline with its linkage. It yields the same pointer every time, as [Issues.Scan] does.
func (o OpenIssues) All() iter.Seq2[*todo.Issue, Linkage] {
	return func(yield func(*todo.Issue, Linkage) bool) {
		var outline todo.Issue
		for n, linkage := range o.links {
			o.decode(n, &outline)
			if !yield(&outline, linkage) {
				return
			}
		}
	}
}

// Connected returns the outlines of some issues, and of all that dependencies connect them to, either way.
func (o OpenIssues) Connected(ids []todo.ID) []*todo.Issue {
	wanted := make([]bool, o.rows.Len())
	for _, id := range ids {
		if n, found := o.find(id); found {
			wanted[o.groupOf(n)] = true
		}
	}
	var outlines []*todo.Issue
	for n := range o.rows.Len() {
		if wanted[o.groupOf(n)] {
			outline := new(todo.Issue)
			o.decode(n, outline)
			outlines = append(outlines, outline)
		}
	}
	return outlines
}
