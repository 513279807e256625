package todo

import (
	"cmp"
	"slices"
)

// Graph is unfinished issues and the dependencies between them. It relies on
// what every write ensures: that they form no cycle.
type Graph struct {
	issues []*Issue
	place  map[ID]int
	// waiting lists, for each issue, those that wait directly for it.
	waiting [][]int
	// unblocks remembers what Unblocks worked out, plus one.
	unblocks []int
	// visited holds, for each issue, the last walk that reached it, plus one.
	visited []int
}

// NewGraph takes the issues that are not settled. Where it must choose between
// equals, it takes the one that comes first.
func NewGraph(issues []*Issue) *Graph {
	g := &Graph{issues: slices.DeleteFunc(slices.Clone(issues), (*Issue).Settled)}
	size := len(g.issues)
	g.place, g.waiting = make(map[ID]int, size), make([][]int, size)
	g.unblocks, g.visited = make([]int, size), make([]int, size)
	for n, issue := range g.issues {
		g.place[issue.ID] = n
	}
	for n, issue := range g.issues {
		for _, id := range issue.DependsOn {
			if dependency, ok := g.place[id]; ok {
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
		if _, ok := g.place[id]; ok {
			unmet = append(unmet, id)
		}
	}
	return unmet
}

// Unblocks counts the unfinished issues that wait for this one, directly or
// through others.
func (g *Graph) Unblocks(id ID) int {
	if n, ok := g.place[id]; ok {
		return g.count(n)
	}
	return 0
}

// count walks the graph only where it forks, since two branches may meet again.
// So a whole chain costs one step an issue.
func (g *Graph) count(n int) int {
	switch {
	case g.unblocks[n] > 0:
	case len(g.waiting[n]) == 1:
		g.unblocks[n] = g.count(g.waiting[n][0]) + 2
	default:
		for stack := []int{n}; len(stack) > 0; g.unblocks[n]++ {
			at := stack[len(stack)-1]
			stack = stack[:len(stack)-1]
			for _, next := range g.waiting[at] {
				if g.visited[next] != n+1 {
					g.visited[next] = n + 1
					stack = append(stack, next)
				}
			}
		}
	}
	return g.unblocks[n] - 1
}

// Rank sorts issues by priority, then by how many they unblock, then by age.
func (g *Graph) Rank(issues []*Issue) {
	type ranked struct {
		*Issue
		unblocks int
	}
	order := make([]ranked, len(issues))
	for n, issue := range issues {
		order[n] = ranked{issue, g.Unblocks(issue.ID)}
	}
	slices.SortFunc(order, func(a, b ranked) int {
		if a.unblocks != b.unblocks && a.Priority == b.Priority {
			return b.unblocks - a.unblocks
		}
		return ByUrgency(a.Issue, b.Issue)
	})
	for n := range order {
		issues[n] = order[n].Issue
	}
}

// Weight is what an issue adds to a chain: its points, or 1 if it has none. An
// epic adds nothing, because its work is its children's.
func (i *Issue) Weight() int {
	if i.Type == Epic {
		return 0
	}
	return max(1, i.Points)
}

// CriticalPath is the heaviest chain of dependencies, first step first. Of two
// that weigh the same it is the one with more issues.
func (g *Graph) CriticalPath() []*Issue {
	type chain struct{ weight, length, next int }
	heavier := func(a, b chain) bool { return cmp.Or(a.weight-b.weight, a.length-b.length) > 0 }
	chains := make([]chain, len(g.issues)) // the best that starts at each issue
	var from func(n int) chain
	best := func(starts []int) (found chain) {
		for _, n := range starts {
			if c := from(n); heavier(c, found) {
				found = chain{c.weight, c.length, n}
			}
		}
		return found
	}
	from = func(n int) chain {
		if chains[n].length == 0 {
			rest := best(g.waiting[n])
			chains[n] = chain{rest.weight + g.issues[n].Weight(), rest.length + 1, rest.next}
		}
		return chains[n]
	}

	all := make([]int, len(g.issues))
	for n := range all {
		all[n] = n
	}
	whole := best(all)
	if whole.weight == 0 {
		return nil
	}
	path := make([]*Issue, whole.length)
	for step, n := 0, whole.next; step < len(path); step, n = step+1, chains[n].next {
		path[step] = g.issues[n]
	}
	return path
}
