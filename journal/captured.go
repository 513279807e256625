package journal

// Captured reports whether a classifier made the entry, whatever was thought of it since.
func (e *Entry) Captured() bool { return e.Suggested || e.Confidence > 0 }
