package todo

import "slices"

// Cycle returns the loop that an edge from one issue to another would close, as
// from, to, …, from; or nil if it closes none. next gives an issue's present
// edges, and is asked once an issue.
func Cycle(from, to ID, next func(ID) []ID) []ID {
	reachedBy := map[ID]ID{to: ""}
	for queue := []ID{to}; len(queue) > 0; queue = queue[1:] {
		at := queue[0]
		if at == from {
			var loop []ID
			for ; at != ""; at = reachedBy[at] {
				loop = append(loop, at)
			}
			loop = append(loop, from)
			slices.Reverse(loop)
			return loop
		}
		for _, id := range next(at) {
			if _, seen := reachedBy[id]; !seen {
				reachedBy[id] = at
				queue = append(queue, id)
			}
		}
	}
	return nil
}
