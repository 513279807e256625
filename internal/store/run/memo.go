package run

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
)

// memo is an answer that took git to work out, and that stays true for its key, such as whether two commits conflict.
type memo[V any] struct {
	Key   string `json:"key"`
	Value V      `json:"value"`
}

// memoPath spreads the keys over 4,096 files. A new answer replaces whichever had its file, so none needs clearing up.
func (f *Files) memoPath(digest string) string { return f.RunPath("memo", digest[:3]) }

// Memoised returns the answer that is on file for a key, or else works it out and files it. The key must name all that
// the answer depends on.
func Memoised[V any](f *Files, key string, work func() (V, error)) (V, error) {
	digest := fmt.Sprintf("%x", sha256.Sum256([]byte(key)))
	path := f.memoPath(digest)
	content, _ := os.ReadFile(path)
	var known memo[V]
	if json.Unmarshal(content, &known) == nil && known.Key == digest {
		return known.Value, nil
	}
	value, err := work()
	if err != nil {
		return value, err
	}
	content, err = json.Marshal(memo[V]{digest, value})
	if err == nil {
		err = f.write(path, content)
	}
	if err != nil {
		f.dirs.Trace("could not file an answer for later", "err", err)
	}
	return value, nil
}
