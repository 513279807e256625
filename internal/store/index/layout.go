package index

import (
	"encoding/binary"
	"encoding/hex"
	"hash/fnv"

	"github.com/tandem/tandem/todo"
)

// version changes whenever the index would be derived differently. An index of any other version is thrown away.
const version = 25

// Section is one ordered set of keys and values. It is cut into shards, each a file with a range of the keys. A shard
// that has grown is split, so a lookup loads the same amount however large the project is.
type Section int

// The sections. Keys that are read together belong in one, and under one prefix.
const (
	// Live holds sessions, claims, settings and the other small tables that every command reads.
	Live Section = iota
	// Locks holds the file locks, which can be thousands.
	Locks
	// Tables holds the tables that few commands read: links, notes, boards, submissions and the like.
	Tables
	// Backlog holds the unsettled issues, in the order of urgency, so that listing them never reads the past.
	Backlog
	// Terms holds the secondary keys that lead to issues, entries and links.
	Terms
	// Issues holds every issue.
	Issues
	// Outlines holds the few fields of each unsettled issue that decide its turn.
	Outlines
	// Timelines holds the entries.
	Timelines
	// Texts holds the folded text that search reads.
	Texts
	// Names holds what issues and entries are called elsewhere, and the files and commits that they name.
	Names

	sectionCount
)

// layout says how a section is kept.
type layout struct {
	name   string
	format format
	// shardSize is how many bytes of keys and values a shard has when it is cut. It is smallest where loading costs
	// most and is most common.
	shardSize int
	// spillAt is how much memory the unsaved changes may take in a long replay.
	spillAt int
	// seldomAsked says that a replay sets millions of keys here, and looks up hardly any.
	seldomAsked bool
}

const kb, mb = 1 << 10, 1 << 20

func (s Section) layout() layout {
	return [sectionCount]layout{
		Live:    {"live", buntFormat{}, 8 * kb, 8 * mb, false},
		Locks:   {"locks", buntFormat{}, 6 * kb, 8 * mb, false},
		Tables:  {"tables", buntFormat{}, 24 * kb, 8 * mb, false},
		Backlog: {"backlog", buntFormat{}, 24 * kb, 8 * mb, false},
		Terms:   {"terms", plainFormat{}, 32 * kb, 8 * mb, false},
		// A replay looks up an issue for each change to it or its timeline, so issues are the last to leave memory.
		Issues:    {"issues", plainFormat{}, 64 * kb, 32 * mb, false},
		Outlines:  {"outlines", plainFormat{}, 48 * kb, 2 * mb, true},
		Timelines: {"timelines", plainFormat{}, 192 * kb, 4 * mb, true},
		Texts:     {"texts", plainFormat{}, 384 * kb, 4 * mb, true},
		Names:     {"names", plainFormat{}, 256 * kb, 2 * mb, true},
	}[s]
}

// HashLength is the length of what [Hashed] puts before an id.
const HashLength = 4

// Hashed returns an issue's id after a hash of it. Keys that start so are spread evenly over their shards, even if
// imported ids all begin alike. They are also in the same order in every section, so that a walk over the issues
// reads each shard of their timelines once.
func Hashed(id todo.ID) string {
	hash := fnv.New32a()
	_, _ = hash.Write([]byte(id))
	var sum [4]byte
	binary.BigEndian.PutUint32(sum[:], hash.Sum32())
	var digits [HashLength]byte
	hex.Encode(digits[:], sum[:HashLength/2])
	return string(digits[:]) + string(id)
}
