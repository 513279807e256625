package store

import "github.com/tandem/tandem/query"

// Boards holds the saved queries.
func (tx *Tx) Boards() Table[query.BoardID, query.Board] {
	return Table[query.BoardID, query.Board]{tx: tx, table: BoardTable, together: true}
}
