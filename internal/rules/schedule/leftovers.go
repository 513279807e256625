package schedule

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/todo"
)

// NoVerdict is the reason for a submission that the run gives up having reviewed. It keeps its status, so that a
// person or another reviewer can still judge it.
const NoVerdict = "its reviewer gave no verdict, so it stays in review: td approve or td reject it, " +
	"or run with another reviewer"

// Leftovers are the issues that a run leaves unfinished.
type Leftovers struct {
	// Waiting wait for a person's review, a pull request or a mended base, or have ceased to be ready since the run
	// took them.
	Waiting []todo.ID
	// Blocked are those that the run took and that cannot go on without a person.
	Blocked []todo.ID
	// CutOff are those that the run took, and would have gone on with.
	CutOff []todo.ID
	// PassedOver are ready, but someone else is in the way. An epic that only needs closing is among them.
	PassedOver []todo.ID
	// Why has a reason for each of the above.
	Why map[todo.ID]string
	// Closed are those that the run took and that need nothing more, whoever landed, closed or deleted them.
	Closed []todo.ID
	// NotStarted counts the open issues that the run did not take.
	NotStarted int
}

// Leftovers sorts the unfinished issues of a run that is ending.
func (s State) Leftovers() Leftovers {
	left := Leftovers{Why: map[todo.ID]string{}}
	finished := maps.Clone(s.Taken)
	for _, item := range s.Items {
		delete(finished, item.ID)
		list, why := s.place(item, &left)
		if list != nil {
			*list = append(*list, item.ID)
			left.Why[item.ID] = why
		}
		if item.Status == todo.Open && !s.Taken[item.ID] {
			left.NotStarted++
		}
	}
	left.Closed = slices.Sorted(maps.Keys(finished))
	return left
}

// place says which of the lists an item belongs in, if any, and why.
func (s State) place(item Item, left *Leftovers) (list *[]todo.ID, why string) {
	taken, hold := s.Taken[item.ID], s.Holds[item.ID]
	switch {
	case item.Need == Blocked && taken:
		return &left.Blocked, item.Why
	case s.ReviewersGaveUp(item) && taken:
		return &left.Blocked, NoVerdict
	case hold.Cause == OnRedBase, hold.Cause == OnOthers:
		return &left.Waiting, hold.Why
	case item.Need == Person:
		return &left.Waiting, item.Why
	case item.Need == Review && !s.canMeet(item):
		return &left.Waiting, "it waits for a person's review"
	case taken && (s.canMeet(item) || item.Mine):
		return &left.CutOff, cmp.Or(hold.Why, whatComesNext(item.Need))
	case item.Need == Waits && item.Why != "":
		return &left.PassedOver, item.Why
	case item.Need == Waits && taken && len(item.After) > 0:
		return &left.Waiting, "it waits for " + text.Join(item.After, " ")
	case item.Need == Waits && taken:
		return &left.Waiting, "it has been deferred, or is held back"
	default:
		return nil, ""
	}
}

func whatComesNext(need Need) string {
	switch need {
	case Check, Review:
		return "it is submitted, and the next run reviews it"
	case Land:
		return "it is approved, and the next run lands it"
	default:
		return "its work is kept, and the next run carries on"
	}
}

// Order lists the items that a run would serve if everything landed, each after those that it waits for.
func Order(items []Item) []Item {
	var ordered []Item
	placed := map[todo.ID]bool{}
	notPlaced := func(id todo.ID) bool { return !placed[id] }
	for {
		var wave []Item
		for _, item := range items {
			canStart := !slices.Contains([]Need{Busy, Waits, Person, Blocked, SetAside}, item.Need)
			freed := item.Need == Waits && len(item.After) > 0 && !slices.ContainsFunc(item.After, notPlaced)
			if !placed[item.ID] && (canStart || freed) {
				wave = append(wave, item)
			}
		}
		if len(wave) == 0 {
			return ordered
		}
		for _, item := range wave {
			placed[item.ID] = true
		}
		ordered = append(ordered, wave...)
	}
}
