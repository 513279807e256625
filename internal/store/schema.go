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
		tx.Checks(),
		tx.PushedWork(),
		tx.PullRequests(),
		tx.Attempts().table,
	}
}

// table is what the log needs of any table: its values as JSON.
type table interface {
	name() string
	// getJSON returns a value as the log has it, or nil if there is none.
	getJSON(key string) []byte
	// setJSON stores a value, or removes it given nil, and updates all that the index derives from it.
	setJSON(key string, value []byte) error
}

// table finds a table by the name that the log has for it.
func (tx *Tx) table(name string) (table, bool) {
	if tx.tables == nil {
		tx.tables = map[string]table{}
		for _, t := range tx.schema() {
			tx.tables[t.name()] = t
		}
	}
	t, known := tx.tables[name]
	return t, known
}
