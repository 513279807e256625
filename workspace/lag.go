package workspace

import (
	"fmt"

	"github.com/tandem/tandem/internal/lists"
	"github.com/tandem/tandem/internal/text"
)

// Lag is how far a worktree's branch has fallen behind its base. It is the zero value for one that has not.
type Lag struct {
	Base   string `json:"base"`
	Behind int    `json:"behind"`
	// Conflicts lists the files in which its commits do not merge with the base.
	Conflicts []string `json:"conflicts,omitempty"`
}

// String says what is wrong and what to do about it. It is empty if nothing is.
func (l Lag) String() string {
	if l.Behind == 0 {
		return ""
	}
	behind := text.Count(l.Behind, "commit") + " behind " + l.Base
	if len(l.Conflicts) == 0 {
		return behind + "; catch up with: td workspace sync"
	}
	return fmt.Sprintf("%s, and conflicts with it in %s; resolve that with: git merge %s",
		behind, lists.JoinFirst(5, l.Conflicts, ", "), l.Base)
}
