package attempt

import (
	"strings"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/todo"
)

// MayEdit refuses an edit by which a run's agent would rewrite what its own issue asks for, since the reviewer would
// then judge the work by the worker's words. It may add to them.
func (a Attempt) MayEdit(before, after *todo.Issue) error {
	onlyAdds := strings.HasPrefix(after.Acceptance, before.Acceptance) &&
		strings.HasPrefix(after.Description, before.Description)
	if before.ID != a.Issue || onlyAdds {
		return nil
	}
	return fault.New(fault.Forbidden, "td run started you for %s, so you may not rewrite what it asks for", a.Issue).
		WithHint("add to it with --append, or ask for the change: td ask %s QUESTION", a.Issue)
}
