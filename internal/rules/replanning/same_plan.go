// Package replanning decides what is new in a plan that may have been imported before: whether it is an edit of an
// earlier plan, and then which of its items are that plan's. A plan's file carries no id, so both go by likeness.
package replanning

import "slices"

// Likeness is how a plan compares with one that was imported earlier.
type Likeness struct {
	SamePath, SameTitle bool
	// Generic says that the title tells one plan from another no better than "Tasks" does.
	Generic bool
	// EarlierFileExists says that the earlier plan is still where it was imported from.
	EarlierFileExists bool
	// Items and EarlierItems count what each has, and Shared the titles that both have.
	Items, EarlierItems, Shared int
}

// SamePlan reports whether the plan is an edit of the earlier one. Of its path, its title and most of its items, two
// must be the same. So a plan may move, or be renamed, or be rewritten, but "Write tests" in another plan is new.
func (l Likeness) SamePlan() bool {
	fewer, more := min(l.Items, l.EarlierItems), max(l.Items, l.EarlierItems)
	mostItems := 2*l.Shared > fewer
	switch {
	case l.SamePath:
		return l.SameTitle || mostItems
	case !l.SameTitle:
		return false
	case l.Generic && l.EarlierFileExists:
		// Two files that are both called "Tasks" may come from one template. Only a copy has all of the other.
		return l.Shared == fewer && 2*l.Shared >= more
	default:
		return mostItems
	}
}

// KeepsItsNames reports whether an id such as T001 still means the same item when its title has changed. It does not
// in a list that was generated afresh, whose numbers begin again.
func (l Likeness) KeepsItsNames() bool {
	surelyTheSame := l.SamePath && l.SameTitle && !l.Generic
	return surelyTheSame || 2*l.Shared >= min(l.Items, l.EarlierItems)
}

// Closest returns the index of the earlier plan that a plan is an edit of, or -1 if it is a new one.
func Closest(likenesses []Likeness) int {
	best := -1
	for n, l := range likenesses {
		if !l.SamePlan() {
			continue
		}
		if best < 0 || slices.Compare(l.rank(), likenesses[best].rank()) > 0 {
			best = n
		}
	}
	return best
}

func (l Likeness) rank() []int {
	signs := 0
	for _, sign := range []bool{l.SamePath, l.SameTitle} {
		if sign {
			signs++
		}
	}
	return []int{signs, l.Shared}
}

// Shared counts the titles that are in both lists. One that is twice in each counts twice.
func Shared(titles, others []string) int {
	left := map[string]int{}
	for _, title := range others {
		left[title]++
	}
	shared := 0
	for _, title := range titles {
		if left[title] > 0 {
			left[title]--
			shared++
		}
	}
	return shared
}
