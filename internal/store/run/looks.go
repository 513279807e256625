package run

import "time"

// Look is how far someone has read the digest.
type Look struct {
	// Seq is the log's last record at the time.
	Seq int64     `json:"seq"`
	At  time.Time `json:"at"`
	// Deaths are those that the reader knows of. An agent's death is not in the log, so Seq does not cover them.
	Deaths []string `json:"deaths,omitempty"`
}

// LastLook returns what was last passed to MarkLook for a reader, if anything.
func (f *Files) LastLook(reader string) (look Look, found bool) {
	found = readJSON(f.hashedPath("looks", reader), &look)
	return look, found
}

// MarkLook notes how far a reader has read.
func (f *Files) MarkLook(reader string, look Look) { f.writeJSON(f.hashedPath("looks", reader), look) }
