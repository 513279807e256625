package store

// The names by which the log knows the tables.
const (
	IssueTable       = "issue"
	EntryTable       = "entry"
	SessionTable     = "session"
	FocusTable       = "focus"
	SettingTable     = "setting"
	WorkspaceTable   = "workspace"
	LinkTable        = "link"
	LockTable        = "lock"
	NoteTable        = "note"
	BoardTable       = "board"
	WorkSessionTable = "work_session"
)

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
