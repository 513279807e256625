package process

import (
	"slices"

	"github.com/tandem/tandem/internal/sys/proctable"
)

// family picks from the process table those that belong to a tree:
//
//   - the ones that were known to, when the table was last read;
//   - the ones that carry its mark;
//   - the children of any of these, and the members of a session that one of them leads or led.
//
// An id counts only together with its start time, because ids are used again.
func family(table, known []proctable.Process, marked func(proctable.Process) bool) []proctable.Process {
	// started has the start time of each process of the tree, by its id.
	started := map[int]int64{}
	for _, p := range known {
		started[p.PID] = p.Started
	}
	for _, p := range table {
		if was, ok := started[p.PID]; ok && was != p.Started {
			delete(started, p.PID)
		}
	}
	descends := func(p proctable.Process, from int) bool {
		was, ok := started[from]
		return ok && was <= p.Started
	}

	var members []proctable.Process
	others := slices.Clone(table)
	admit := func(belongs func(proctable.Process) bool) (grew bool) {
		others = slices.DeleteFunc(others, func(p proctable.Process) bool {
			if !belongs(p) {
				return false
			}
			members, started[p.PID], grew = append(members, p), p.Started, true
			return true
		})
		return grew
	}
	related := func(p proctable.Process) bool {
		return descends(p, p.PID) || descends(p, p.Parent) || descends(p, p.Leader)
	}

	admit(marked)
	// The table is in no order, so a child may come before its parent.
	for grew := true; grew; {
		grew = admit(related)
	}
	return members
}
