package store

import (
	"github.com/tandem/tandem/internal/rules/checks"
	"github.com/tandem/tandem/todo"
)

// Checks holds the latest result of land.check for each issue. No export or import carries it, so a result can come
// only from a run.
type Checks struct{ Table[todo.ID, checks.Result] }

// Checks opens the table.
func (tx *Tx) Checks() Checks {
	terms := func(result checks.Result) []string { return []string{result.Tree} }
	return Checks{Table[todo.ID, checks.Result]{tx: tx, table: CheckTable, terms: terms}}
}

// Of returns the result that speaks for a tree and a command, whichever issue it was run for.
func (c Checks) Of(tree, command string) (checks.Result, bool) {
	return checks.Deciding(c.find(tree), tree, command)
}
