package index

import (
	"fmt"
	"hash/fnv"
	"strconv"
	"strings"

	"github.com/tandem/tandem/todo"
)

// version changes whenever the index would be derived differently. An index of any other version is thrown away.
const version = 6

// File is one file of the index.
type File int

// The files that stand alone.
const (
	// OpenRows has a row for every issue that is not settled.
	OpenRows File = iota
	// ClosedRows has a row for every other issue.
	ClosedRows
	// textFile is what search reads.
	textFile
	// LastWrites says when each session last wrote to the log.
	LastWrites

	firstIssueShard
)

// Shards is a set of files over which keys are spread, so that a lookup loads little however large the project is.
type Shards int

// The sets of shards. The value of each is its first file.
const (
	// IssueShards hold issues, their links, and the terms that lead to them.
	IssueShards = Shards(firstIssueShard)
	// TimelineShards hold entries. They are kept apart from their issues so that an entry is added without loading
	// those before it.
	TimelineShards = IssueShards + shardsByID
	// LiveShards hold sessions, claims, locks and the other small tables. Every command reads some of these, so they
	// have files that do not grow with the timelines.
	LiveShards = TimelineShards + shardsByID

	fileCount = File(LiveShards + liveShardCount)
)

const (
	// shardDigits is how many hex digits of an issue's id name its shard.
	shardDigits    = 3
	shardsByID     = 1 << (4 * shardDigits)
	liveShardCount = 256
)

func (s Shards) count() File {
	if s == LiveShards {
		return liveShardCount
	}
	return shardsByID
}

// Of returns the shard for a name. A name that starts with an issue's id goes to the file named by the first digits of
// the id, which is also where an abbreviation leads. Any other name, and any name in LiveShards, goes by its hash.
func (s Shards) Of(name string) File {
	if n, ok := shardByID(name); ok && s != LiveShards {
		return File(s) + n
	}
	hash := fnv.New32a()
	_, _ = hash.Write([]byte(name))
	return File(s) + File(hash.Sum32()>>1)%s.count()
}

func shardByID(name string) (File, bool) {
	digits := todo.ID(name).Digits()
	if len(digits) == len(name) {
		return 0, false // it does not start as an id does
	}
	digits, _, _ = strings.Cut(digits, "/")
	n, err := strconv.ParseUint((digits + "000")[:shardDigits], 16, 16)
	return File(n), err == nil
}

// IssueShardsStarting lists the shards that may hold an issue whose id starts with prefix.
func IssueShardsStarting(prefix todo.ID) []File {
	missingDigits := max(0, shardDigits-len(prefix.Digits()))
	first := IssueShards.Of(string(prefix))
	files := make([]File, 1<<(4*missingDigits))
	for i := range files {
		files[i] = first + File(i)
	}
	return files
}

func (f File) name() string {
	switch {
	case f == OpenRows:
		return "open.db"
	case f == ClosedRows:
		return "closed.db"
	case f == textFile:
		return "search.txt"
	case f == LastWrites:
		return "writers.db"
	case f >= File(LiveShards):
		return fmt.Sprintf("live-%02x.db", int(f-File(LiveShards)))
	case f >= File(TimelineShards):
		return fmt.Sprintf("timelines-%0*x.db", shardDigits, int(f-File(TimelineShards)))
	default:
		return fmt.Sprintf("issues-%0*x.db", shardDigits, int(f-File(IssueShards)))
	}
}
