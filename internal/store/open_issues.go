package store

import (
	"cmp"
	"iter"
	"slices"

	"github.com/tandem/tandem/internal/store/index"
	"github.com/tandem/tandem/todo"
)

// OpenIssues is the outlines of the unsettled issues as they were when it was made: read once, and decoded only when
// asked for. See [Issues.Outlines] for what an outline has.
type OpenIssues struct {
	// rows are in the order of their ids. The other fields know an issue by its place here.
	rows  []string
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
	rows := t.tx.index.Values(index.Outlines)
	o := OpenIssues{rows, make([]Linkage, len(rows)), make([]int32, len(rows)), map[todo.ID][]todo.ID{}}
	for n := range o.joined {
		o.joined[n] = int32(n)
	}
	var issue, awaited todo.Issue
	for n, row := range rows {
		index.DecodeRelations(row, &issue)
		reaches := issue.Type == todo.Epic
		for _, id := range issue.DependsOn {
			other, unsettled := o.find(id)
			if !unsettled {
				continue
			}
			o.links[n].Waits, o.links[other].Awaited = true, true
			o.joined[o.groupOf(n)] = o.groupOf(other)
			index.DecodeRelations(rows[other], &awaited)
			reaches = reaches || awaited.Parent != issue.Parent
		}
		if reaches && issue.Parent != "" {
			o.reaching[issue.Parent] = append(o.reaching[issue.Parent], issue.ID)
		}
	}
	return o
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
	return slices.BinarySearchFunc(o.rows, id, func(row string, wanted todo.ID) int {
		return cmp.Compare(index.OutlineID(row), wanted)
	})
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
		index.DecodeOutline(o.rows[n], &outline)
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
		for n, row := range o.rows {
			index.DecodeOutline(row, &outline)
			if !yield(&outline, o.links[n]) {
				return
			}
		}
	}
}

// Connected returns the outlines of some issues, and of all that dependencies connect them to, either way.
func (o OpenIssues) Connected(ids []todo.ID) []*todo.Issue {
	wanted := make([]bool, len(o.rows))
	for _, id := range ids {
		if n, found := o.find(id); found {
			wanted[o.groupOf(n)] = true
		}
	}
	var outlines []*todo.Issue
	for n, row := range o.rows {
		if wanted[o.groupOf(n)] {
			outline := new(todo.Issue)
			index.DecodeOutline(row, outline)
			outlines = append(outlines, outline)
		}
	}
	return outlines
}
