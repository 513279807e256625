package pullrequest

// Branch is how a request's branch on the remote stands to the approved commit.
type Branch struct {
	Approved string
	// Tip is empty if the remote has no such branch.
	Tip string
	// Behind says that the approved commit has the tip in its history, and Ahead says the opposite.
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
	case !r.Shared && !r.IsOthers(b.Tip):
		return Replace
	case b.Ahead && r.URL != "" && r.IsOthers(b.Tip):
		return Leave // Others have added to this very commit, on a request that they could see.
	default:
		return Refuse
	}
}
