package store

import (
	"encoding/json"
	"iter"

	"github.com/tandem/tandem/internal/store/index"
)

// Table holds JSON objects of one type by key. Its name, its keys and its
// objects' fields are part of the log's format.
type Table[K ~string, V any] struct {
	tx    *Tx
	table string
	// terms lists the terms that lead to a value. It may be nil.
	terms func(V) []string
}

func (t Table[K, V]) name() string { return t.table }

// section is where the index keeps the table's values.
func (t Table[K, V]) section() index.Section {
	switch t.table {
	case SessionTable, FocusTable, SettingTable, WorkspaceTable, WorkSessionTable:
		return index.Live
	case LockTable:
		return index.Locks
	default:
		return index.Tables
	}
}

func (t Table[K, V]) prefix() string { return t.table + " " }

// raw returns a value as the index has it, or "" if there is none.
func (t Table[K, V]) raw(key string) string { return t.tx.index.Get(t.section(), t.prefix()+key) }

// Has reports whether there is a value under key.
func (t Table[K, V]) Has(key K) bool { return t.raw(string(key)) != "" }

// Get returns the value under key.
func (t Table[K, V]) Get(key K) (V, bool) {
	raw := t.raw(string(key))
	return decode[V](t.tx, raw), raw != ""
}

// Put stores a value under key.
func (t Table[K, V]) Put(key K, v V) {
	t.tx.keepOriginal(t, string(key))
	t.set(string(key), &v)
}

// Delete removes the value under key, if there is one.
func (t Table[K, V]) Delete(key K) {
	t.tx.keepOriginal(t, string(key))
	t.set(string(key), nil)
}

// under returns the values whose keys start with owner and a slash, in key order.
func (t Table[K, V]) under(owner string) []V {
	return t.collect(t.tx.index.Scan(t.section(), t.prefix()+owner+"/"))
}

// All returns every value, in key order.
func (t Table[K, V]) All() []V { return t.collect(t.tx.index.Scan(t.section(), t.prefix())) }

func (t Table[K, V]) collect(pairs iter.Seq2[string, string]) []V {
	var all []V
	for _, raw := range pairs {
		all = append(all, decode[V](t.tx, raw))
	}
	return all
}

// find returns the values that a term leads to.
func (t Table[K, V]) find(term string) []V {
	var found []V
	for _, key := range findKeys[K](t.tx, t.table, term) {
		v, _ := t.Get(key)
		found = append(found, v)
	}
	return found
}

func (t Table[K, V]) getJSON(key string) []byte {
	if raw := t.raw(key); raw != "" {
		return []byte(raw)
	}
	return nil
}

func (t Table[K, V]) setJSON(key string, value []byte) error {
	var v *V
	if value != nil {
		if err := json.Unmarshal(value, &v); err != nil {
			return err
		}
	}
	t.set(key, v)
	return nil
}

// set stores a value and its terms in the index, or removes them given nil.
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
	t.tx.index.Set(t.section(), t.prefix()+key, raw)
	t.tx.setTerms(t.table, key, before, after)
}
