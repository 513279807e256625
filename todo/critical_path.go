package todo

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
	best := make([]*chain, len(g.issues))
	var heaviest *chain
	for n := range g.issues {
		heaviest = heavier(heaviest, g.bestChainFrom(n, best))
	}
	if heaviest == nil || heaviest.weight == 0 {
		return nil
	}
	var path []*Issue
	for step := heaviest; step != nil; step = step.rest {
		path = append(path, step.first)
	}
	return path
}

// chain is a run of issues in which each waits for the one before it.
type chain struct {
	first *Issue
	rest  *chain
	// weight and length are those of the whole chain.
	weight, length int
}

// bestChainFrom is the heaviest chain that starts at issue n. It keeps its answers in best.
func (g *Graph) bestChainFrom(n int, best []*chain) *chain {
	if best[n] != nil {
		return best[n]
	}
	found := &chain{first: g.issues[n], weight: g.issues[n].Weight(), length: 1}
	for _, next := range g.waiting[n] {
		found.rest = heavier(found.rest, g.bestChainFrom(next, best))
	}
	if found.rest != nil {
		found.weight += found.rest.weight
		found.length += found.rest.length
	}
	best[n] = found
	return found
}

// heavier returns the challenger only if it beats the leader, which may be nil.
func heavier(leader, challenger *chain) *chain {
	switch {
	case leader == nil, challenger.weight > leader.weight:
		return challenger
	case challenger.weight == leader.weight && challenger.length > leader.length:
		return challenger
	default:
		return leader
	}
}
