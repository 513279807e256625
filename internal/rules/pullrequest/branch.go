package pullrequest

import "slices"

// Branch is how a request's branch on the remote stands to the approved commit.
type Branch struct {
	Approved string
	// Tip is empty if the remote has no such branch.
	Tip string
	// Behind says that the approved commit is the tip or has it in its history, and Ahead says the opposite.
	Behind, Ahead bool
}

// Push is what to do to a request's branch.
type Push int

// The answers.
const (
	// Leave is for a branch that has the approved commit already.
	Leave Push = iota
	// Forward is a push without force.
	Forward
	// Replace is a forced push, which must fail if the tip has moved.
	Replace
	// Refuse is for a branch that would lose someone else's commits.
	Refuse
)

// PlanPush says how the approved commit gets onto the request's branch. Only a history that is all Tandem's own
// pushes is ever replaced.
func (r Record) PlanPush(b Branch) Push {
	switch {
	case b.Tip == b.Approved:
		return Leave
	case b.Tip == "" || b.Behind:
		return Forward
	case len(r.TakenIn) == 0 && !r.IsOthers(b.Tip):
		return Replace
	case b.Ahead && r.URL != "" && r.IsOthers(b.Tip):
		return Leave // Others have added to this very commit, on a request that they could see.
	default:
		return Refuse
	}
}

// NotePush records, before the push, that the branch is to have the approved commit.
func (r *Record) NotePush(b Branch) {
	if b.Behind && r.IsOthers(b.Tip) && !slices.Contains(r.TakenIn, b.Tip) {
		r.TakenIn = append(r.TakenIn, b.Tip)
	}
	if !slices.Contains(r.Pushed, b.Approved) {
		r.Pushed = append(r.Pushed, b.Approved)
	}
}
