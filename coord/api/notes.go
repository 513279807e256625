package api

// NoteFields are the parts of a note to set. One that is nil is left as it is.
type NoteFields struct {
	Title, Content            *string
	Pinned, Archived, Deleted *bool
}

// NoteFilter chooses notes. The zero value is those neither archived nor deleted.
type NoteFilter struct {
	// Pinned, Archived and Deleted each choose only such notes; All adds the archived.
	Pinned, Archived, Deleted, All bool
	Search                         string
}
