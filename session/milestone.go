package session

// Milestone is a point in a conversation's life that the agent's host reports to a hook.
type Milestone string

// The milestones. A host may report a /clear at the end of the old conversation, at the start of the new, or both.
const (
	Began           Milestone = "began"
	BeganAfterClear Milestone = "began_after_clear"
	Ended           Milestone = "ended"
	EndedByClear    Milestone = "ended_by_clear"
)
