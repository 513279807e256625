package query

// Part is where in an issue a search found its text.
type Part string

// The parts, from the one that counts most.
const (
	InID          Part = "id"
	InTitle       Part = "title"
	InLabels      Part = "labels"
	InDescription Part = "description"
	InHandoff     Part = "handoff"
	InComment     Part = "comment"
	InLog         Part = "log"
)
