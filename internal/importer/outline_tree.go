package importer

import (
	"slices"

	"github.com/tandem/tandem/todo"
)

// Node is an item of a plan, as the issue that it is or becomes, with the items below it.
type Node struct {
	ID        todo.ID       `json:"id"`
	Title     string        `json:"title"`
	Status    todo.Status   `json:"status"`
	Type      todo.Type     `json:"type"`
	Priority  todo.Priority `json:"priority"`
	DependsOn []todo.ID     `json:"depends_on,omitempty"`
	// New is false for an issue that an earlier import made.
	New      bool   `json:"new"`
	Children []Node `json:"children"`
}

// nodeOf describes an item. One that is here already is described as it is here, since the import leaves it so.
func (r *recogniser) nodeOf(i *item) Node {
	issue := r.stored[i]
	node := Node{ID: r.ids[i], New: issue == nil}
	if node.New {
		issue = &i.Issue
	} else {
		node.DependsOn = slices.Clone(issue.DependsOn)
	}
	node.Title, node.Status, node.Type, node.Priority = issue.Title, issue.Status, issue.Type, issue.Priority
	for _, other := range slices.Concat(i.needs, i.follows) {
		if node.New || r.waitsForNew(i, other) {
			node.DependsOn = append(node.DependsOn, r.ids[other])
		}
	}
	return node
}

// treeOf puts each item's node below its parent's.
func treeOf(items []*item, nodes map[*item]Node) []Node {
	children := map[*item][]*item{}
	for _, i := range items {
		children[i.parent] = append(children[i.parent], i)
	}
	var below func(parent *item) []Node
	below = func(parent *item) []Node {
		list := []Node{}
		for _, child := range children[parent] {
			node := nodes[child]
			node.Children = below(child)
			list = append(list, node)
		}
		return list
	}
	return below(nil)
}
