package todo

import "slices"

// Graph is the unsettled issues and the dependencies between them. It relies on
// what every write ensures: that they form no cycle.
type Graph struct {
	// The other fields know an issue by its position in issues.
	issues   []*Issue
	position map[ID]int
	// waiting lists, for each issue, those that wait directly for it.
	waiting [][]int
	// unblocks keeps the answers of countWaiting. It is 0 until one is known.
	unblocks []int
	// lastWalk has, for each issue, the number of the last walk that reached it.
	// Numbering the walks saves clearing a "visited" set before each one.
	lastWalk []int
	walks    int
}

// NewGraph makes the graph of those issues that are not settled. Where it must
// choose between equals, it takes the one that comes first.
func NewGraph(issues []*Issue) *Graph {
	unsettled := slices.DeleteFunc(slices.Clone(issues), (*Issue).Settled)
	size := len(unsettled)
	g := &Graph{
		issues:   unsettled,
		position: make(map[ID]int, size),
		waiting:  make([][]int, size),
		unblocks: make([]int, size),
		lastWalk: make([]int, size),
	}
	for n, issue := range unsettled {
		g.position[issue.ID] = n
	}
	for n, issue := range unsettled {
		for _, id := range issue.DependsOn {
			if dependency, ok := g.position[id]; ok {
				g.waiting[dependency] = append(g.waiting[dependency], n)
			}
		}
	}
	return g
}

// Unmet lists the issue's dependencies that are not settled.
func (g *Graph) Unmet(issue *Issue) []ID {
	var unmet []ID
	for _, id := range issue.DependsOn {
		if _, ok := g.position[id]; ok {
			unmet = append(unmet, id)
		}
	}
	return unmet
}

// Unblocks counts the unsettled issues that wait for this one, directly or
// through others.
func (g *Graph) Unblocks(id ID) int {
	if n, ok := g.position[id]; ok {
		return g.countWaiting(n)
	}
	return 0
}

func (g *Graph) countWaiting(n int) int {
	if len(g.waiting[n]) == 0 || g.unblocks[n] > 0 {
		return g.unblocks[n]
	}
	if len(g.waiting[n]) == 1 {
		// Along a chain the next issue's count is reused, so a long one costs one step an issue.
		g.unblocks[n] = 1 + g.countWaiting(g.waiting[n][0])
	} else {
		// Two branches may meet again, so to add up their counts could count an issue twice.
		g.unblocks[n] = g.walkWaiting(n)
	}
	return g.unblocks[n]
}

// walkWaiting counts the issues that wait for issue n by visiting each of them once.
func (g *Graph) walkWaiting(n int) int {
	g.walks++
	count := 0
	stack := []int{n}
	for len(stack) > 0 {
		at := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		for _, next := range g.waiting[at] {
			if g.lastWalk[next] != g.walks {
				g.lastWalk[next] = g.walks
				stack = append(stack, next)
				count++
			}
		}
	}
	return count
}
