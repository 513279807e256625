package store

// schema lists every table that the log may name.
func (tx *Tx) schema() []table {
	return []table{
		tx.Issues(),
		tx.Entries(),
		tx.Sessions(),
		tx.Focuses(),
		tx.Settings(),
		tx.Workspaces(),
		tx.Links().table,
		tx.Locks().table,
		tx.Notes(),
		tx.Boards(),
		tx.WorkSessions(),
	}
}
