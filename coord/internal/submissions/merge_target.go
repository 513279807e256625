package submissions

import (
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/review"
	"github.com/tandem/tandem/todo"
)

// MergeTarget is the base that a landing would merge an issue's work into. Its Tip is empty if there is none.
func MergeTarget(t *engine.Txn, issue *todo.Issue, work review.Submission) (engine.Base, error) {
	s, err := TakeSurvey(t, issue, work.Worktree, work.Commit)
	if err != nil {
		return engine.Base{}, err
	}
	return SquashedBelow(t, s)
}
