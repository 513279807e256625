package index

import (
	"bytes"
	"strings"

	"github.com/tidwall/buntdb"
)

// pair is a key and its value. The empty value says that the key is removed.
type pair struct{ key, value string }

// format is how a shard's file is encoded. In every format a later value for a key wins, so a file can be added to.
type format interface {
	extension() string
	// encode takes pairs in the order of their keys.
	encode(pairs []pair) ([]byte, error)
}

// content is a shard in memory.
type content interface {
	get(key string) string
	// withPrefix returns the pairs whose keys start with prefix, in order.
	withPrefix(prefix string) []pair
}

// buntFormat is buntdb's own. A file is loaded into a database in memory, because buntdb writes to one that it has
// opened by path, with no lock and no checksum.
type buntFormat struct{}

func (buntFormat) extension() string { return ".db" }

func (buntFormat) encode(pairs []pair) ([]byte, error) {
	db, err := buntdb.Open(":memory:")
	if err != nil {
		return nil, err
	}
	defer buntContent{db}.close()
	err = db.Update(func(tx *buntdb.Tx) error {
		for _, p := range pairs {
			if _, _, err := tx.Set(p.key, p.value, nil); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	var data bytes.Buffer
	err = db.Save(&data)
	return data.Bytes(), err
}

// loadBunt keeps none of data. The caller closes what it returns.
func loadBunt(data []byte) (buntContent, error) {
	db, err := buntdb.Open(":memory:")
	if err != nil {
		return buntContent{}, err
	}
	loaded := buntContent{db}
	if err := db.Load(bytes.NewReader(data)); err != nil {
		loaded.close()
		return buntContent{}, err
	}
	return loaded, nil
}

// buntContent ignores buntdb's errors, which for an open database in memory can only say that there is no such key.
type buntContent struct{ db *buntdb.DB }

func (c buntContent) get(key string) (value string) {
	_ = c.db.View(func(tx *buntdb.Tx) (err error) {
		value, err = tx.Get(key)
		return err
	})
	return value
}

func (c buntContent) withPrefix(prefix string) []pair {
	var pairs []pair
	collect := func(key, value string) (more bool) {
		more = strings.HasPrefix(key, prefix)
		if more {
			pairs = append(pairs, pair{key, value})
		}
		return more
	}
	_ = c.db.View(func(tx *buntdb.Tx) error { return tx.AscendGreaterOrEqual("", prefix, collect) })
	return pairs
}

func (c buntContent) close() { _ = c.db.Close() }
