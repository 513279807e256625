package store

import (
	"github.com/tandem/tandem/internal/rules/pullrequest"
	"github.com/tandem/tandem/todo"
)

// PullRequestTable is the name by which the log knows the pull requests.
const PullRequestTable = "pull_request"

// PullRequests opens the table that has each issue's present pull request.
func (tx *Tx) PullRequests() Table[todo.ID, pullrequest.Record] {
	return Table[todo.ID, pullrequest.Record]{tx: tx, table: PullRequestTable}
}
