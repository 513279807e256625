package submissions

import (
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/todo"
)

// WarnOfOpenRequest is for an issue that is about to stop waiting for its pull request, though that was not merged.
// Tandem closes none, so someone could still merge work that is no longer wanted.
func WarnOfOpenRequest(t *engine.Txn, issue *todo.Issue) {
	if issue.PullRequest != "" && issue.Landing != todo.Landed {
		t.Warn("the pull request of %s may still be open; if it must not be merged, close it: %s",
			issue.ID, issue.PullRequest)
	}
}
