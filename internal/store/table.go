package store

import (
	"encoding/json"
	"iter"
	"slices"
	"strings"
)

// Table holds JSON objects of one type by key. Its name, its keys and its
// objects' fields are part of the log's format.
type Table[K ~string, V any] struct {
	tx    *Tx
	table string
	// together keeps a small table in one file, to be read whole. Otherwise its
	// records are spread by owner: the part of the key before any slash.
	together bool
	// terms lists the words under which Find knows a record.
	terms func(V) []string
}

func (t Table[K, V]) name() string { return t.table }

func (t Table[K, V]) file(key string) fileID {
	if t.together {
		return fileOf(t.table, t.table)
	}
	owner, _, _ := strings.Cut(key, "/")
	return fileOf(t.table, owner)
}

func (t Table[K, V]) prefix() string { return t.table + " " }

func (t Table[K, V]) raw(key string) string { return t.tx.index.get(t.file(key), t.prefix()+key) }

func (t Table[K, V]) decode(raw string) (v V) {
	if raw != "" {
		t.tx.index.fail(json.Unmarshal([]byte(raw), &v))
	}
	return v
}

// Has reports whether there is a record under key.
func (t Table[K, V]) Has(key K) bool { return t.raw(string(key)) != "" }

// Get returns the record under key.
func (t Table[K, V]) Get(key K) (V, bool) {
	raw := t.raw(string(key))
	return t.decode(raw), raw != ""
}

// Put stores a record under key.
func (t Table[K, V]) Put(key K, v V) {
	t.tx.touch(t, string(key))
	t.set(string(key), &v)
}

// Delete removes the record under key, if there is one.
func (t Table[K, V]) Delete(key K) {
	t.tx.touch(t, string(key))
	t.set(string(key), nil)
}

// under returns the records whose keys start with owner and a slash, in key order.
func (t Table[K, V]) under(owner string) []V {
	return t.collect(t.tx.index.scan(t.file(owner), t.prefix()+owner+"/"))
}

// All returns every record. Unless the table is kept together that reads the
// whole index, which no everyday command may do.
func (t Table[K, V]) All() []V {
	if t.together {
		return t.collect(t.tx.index.scan(t.file(""), t.prefix()))
	}
	first := firstShard
	if t.file("") >= firstLive {
		first = firstLive
	}
	return t.collect(t.tx.index.scanShards(first, t.prefix()))
}

func (t Table[K, V]) collect(pairs iter.Seq2[string, string]) []V {
	var all []V
	for _, raw := range pairs {
		all = append(all, t.decode(raw))
	}
	return all
}

func (t Table[K, V]) find(term string) []V {
	var found []V
	for _, key := range findKeys[K](t.tx, t.table, term) {
		v, _ := t.Get(key)
		found = append(found, v)
	}
	return found
}

func (t Table[K, V]) logged(key string) []byte {
	if raw := t.raw(key); raw != "" {
		return []byte(raw)
	}
	return nil
}

func (t Table[K, V]) replay(key string, value []byte) error {
	var v *V
	if value != nil {
		if err := json.Unmarshal(value, &v); err != nil {
			return err
		}
	}
	t.set(key, v)
	return nil
}

func (t Table[K, V]) set(key string, v *V) {
	var raw string
	var before, after []string
	if v != nil {
		raw = string(encode(t.tx, v))
	}
	if t.terms != nil {
		if old, ok := t.Get(K(key)); ok {
			before = t.terms(old)
		}
		if v != nil {
			after = t.terms(*v)
		}
	}
	t.tx.index.set(t.file(key), t.prefix()+key, raw)
	t.tx.setTerms(t.table, key, before, after)
}

// A term is a secondary index: a word that leads to keys.
func termPrefix(table, term string) string { return "~" + table + " " + term + "\x00" }

func (tx *Tx) setTerms(table, key string, before, after []string) {
	for _, term := range before {
		if !slices.Contains(after, term) {
			tx.index.set(fileOf(table, term), termPrefix(table, term)+key, "")
		}
	}
	for _, term := range after {
		if !slices.Contains(before, term) {
			tx.index.set(fileOf(table, term), termPrefix(table, term)+key, "1")
		}
	}
}

func findKeys[K ~string](tx *Tx, table, term string) []K {
	var keys []K
	for key := range tx.index.scan(fileOf(table, term), termPrefix(table, term)) {
		keys = append(keys, K(key))
	}
	return keys
}
