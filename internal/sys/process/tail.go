package process

// Tail is a writer that keeps the last Limit bytes of a command's output.
type Tail struct {
	Limit int
	kept  []byte
}

// Write never fails.
func (t *Tail) Write(p []byte) (int, error) {
	t.kept = append(t.kept, p...)
	t.kept = t.kept[max(0, len(t.kept)-t.Limit):]
	return len(p), nil
}

// String returns what has been kept.
func (t *Tail) String() string { return string(t.kept) }
