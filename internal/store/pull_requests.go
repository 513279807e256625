package store

import (
	"github.com/tandem/tandem/internal/rules/pullrequest"
	"github.com/tandem/tandem/todo"
)

// PullRequests opens the table that has each issue's present pull request.
func (tx *Tx) PullRequests() Table[todo.ID, pullrequest.Record] {
	return Table[todo.ID, pullrequest.Record]{tx: tx, table: PullRequestTable}
}
