package todo

// loops finds which issues lead to each other in a graph that may have cycles. It is Tarjan's algorithm for
// strongly connected components, run only on the part of the graph that it is asked about, and once on each issue.
type loops struct {
	next func(ID) []ID
	// order numbers the issues from 1, as the walk reaches them.
	order map[ID]int
	// component names the loop that an issue is in by the order of its first issue.
	// It is set when the walk leaves the loop.
	component map[ID]int
	// open has the issues that were reached and are in no component yet.
	open []ID
}

func newLoops(next func(ID) []ID) loops {
	return loops{next: next, order: map[ID]int{}, component: map[ID]int{}}
}

// together reports whether each of two issues leads to the other.
func (l *loops) together(a, b ID) bool {
	if l.order[a] == 0 {
		l.walk(a)
	}
	return l.component[a] == l.component[b]
}

// walk returns the lowest order of any open issue that id leads to.
func (l *loops) walk(id ID) int {
	order := len(l.order) + 1
	l.order[id] = order
	start := len(l.open)
	l.open = append(l.open, id)

	lowest := order
	for _, next := range l.next(id) {
		switch {
		case l.order[next] == 0:
			lowest = min(lowest, l.walk(next))
		case l.component[next] == 0:
			lowest = min(lowest, l.order[next])
		}
	}
	if lowest == order {
		for _, member := range l.open[start:] {
			l.component[member] = order
		}
		l.open = l.open[:start]
	}
	return lowest
}
