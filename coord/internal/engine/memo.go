package engine

import "github.com/tandem/tandem/internal/store/run"

// Memoised keeps an answer from one command to the next, on this machine. work may ask for facts. It is for what is
// only shown: no rule may rest on it, since anyone can write to its file.
func Memoised[V any](t *Txn, key string, work func() (V, error)) (V, error) {
	return run.Memoised(t.Project.Store.Files, key, work)
}
