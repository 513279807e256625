package index

import (
	"hash/fnv"
	"strings"

	"github.com/tidwall/btree"
)

// changes are what has been set in one section since it was saved. The empty value stands for a key that is removed.
type changes struct {
	// ordered has changes that are in no file yet, and orderedSize is roughly how many bytes it takes.
	ordered     btree.Map[string, string]
	orderedSize int

	// queues says that new changes wait in queued, in the plain format, until something is looked up. To sort a
	// million once is much quicker than to keep them in order, and leaves the garbage collector nothing to follow.
	queues bool
	queued []byte

	// flushed has a hash of each changed key that is in a file, for [Index.Get]. It is nil in a section that queues.
	flushed map[uint64]bool
}

func noChanges() (none [sectionCount]changes) {
	for s := range sectionCount {
		none[s].queues = s.layout().seldomAsked
	}
	return none
}

// memory is roughly how many bytes are taken by the changes that are in no file yet.
func (c *changes) memory() int { return c.orderedSize + len(c.queued) }

func (c *changes) set(key, value string) {
	if c.queues {
		c.queued = appendPlain(c.queued, pair{key, value})
	} else {
		c.setInOrder(key, value)
	}
}

func (c *changes) setInOrder(key, value string) {
	const overhead = 56 // bytes for each pair in the tree
	old, replaced := c.ordered.Set(key, value)
	c.orderedSize += len(value) - len(old)
	if !replaced {
		c.orderedSize += len(key) + overhead
	}
}

// sortedQueue returns the last queued change of each key, in order.
func (c *changes) sortedQueue() []pair {
	queued, spans := string(c.queued), appendedSpans(c.queued, 0)
	pairs := make([]pair, len(spans))
	for n, at := range spans {
		pairs[n] = pair{queued[at.key:at.value], queued[at.value:at.end]}
	}
	return pairs
}

// emptyQueue moves the queued changes to the ordered ones.
func (c *changes) emptyQueue() {
	if len(c.queued) == 0 {
		return
	}
	for _, p := range c.sortedQueue() {
		c.setInOrder(p.key, p.value)
	}
	c.queued = c.queued[:0]
}

func (c *changes) get(key string) (value string, changed bool) {
	c.emptyQueue()
	return c.ordered.Get(key)
}

// withPrefix returns the changes in memory whose keys start with prefix, in order.
func (c *changes) withPrefix(prefix string) []pair {
	c.emptyQueue()
	var pairs []pair
	c.ordered.Ascend(prefix, func(key, value string) (more bool) {
		more = strings.HasPrefix(key, prefix)
		if more {
			pairs = append(pairs, pair{key, value})
		}
		return more
	})
	return pairs
}

// all returns every change in memory, in order.
func (c *changes) all() []pair {
	if c.ordered.Len() == 0 {
		return c.sortedQueue()
	}
	return c.withPrefix("")
}

// noteFlushed is called when the changes in memory have been written to files.
func (c *changes) noteFlushed() {
	if !c.queues {
		if c.flushed == nil {
			c.flushed = map[uint64]bool{}
		}
		for _, key := range c.ordered.Keys() {
			c.flushed[hashOf(key)] = true
		}
	}
	c.ordered, c.orderedSize, c.queued = btree.Map[string, string]{}, 0, c.queued[:0]
}

func hashOf(key string) uint64 {
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(key))
	return hash.Sum64()
}
