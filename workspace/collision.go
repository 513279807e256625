package workspace

// Collision is a path that two workspaces both change. B may also be A's base branch.
type Collision struct {
	A    string        `json:"a"`
	B    string        `json:"b"`
	Path string        `json:"path"`
	Kind CollisionKind `json:"kind"`
}

// CollisionKind says how a three-way merge of the path turns out.
type CollisionKind string

// An Overlap merges cleanly, and a Conflict does not.
const (
	Overlap  CollisionKind = "overlap"
	Conflict CollisionKind = "conflict"
)
