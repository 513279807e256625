package todo

import "slices"

// Cycle returns the loop that an edge from one issue to another would close, as
// from, to, …, from; or nil if it closes none. next gives an issue's present
// edges, and is called at most once for each issue.
func Cycle(from, to ID, next func(ID) []ID) []ID {
	reachedBy := map[ID]ID{to: ""}
	for queue := []ID{to}; len(queue) > 0; queue = queue[1:] {
		at := queue[0]
		if at == from {
			return append([]ID{from}, pathTo(from, reachedBy)...)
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

// pathTo retraces a search, and returns the path from where it began to end.
func pathTo(end ID, reachedBy map[ID]ID) []ID {
	var path []ID
	for at := end; at != ""; at = reachedBy[at] {
		path = append(path, at)
	}
	slices.Reverse(path)
	return path
}
