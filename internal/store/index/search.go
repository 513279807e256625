package index

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"sync"
)

// Searchers is how many goroutines share a search. Each takes the keys that start with some of the hex digits.
const Searchers = 2

// searcherStarts returns the key at which a searcher's share starts. For Searchers itself that is beyond every key.
func searcherStarts(searcher int) string {
	const digits = "0123456789abcdef\xff"
	if searcher == 0 {
		return ""
	}
	return digits[searcher*16/Searchers:][:1]
}

// Search hands visit the pairs of a section in the plain format whose values contain any of the needles. Both key and
// value point into a buffer that is reused.
//
// The searchers call visit at once, each with its own number, and each in the order of the keys. Keys that start
// alike go to the same one.
func (x *Index) Search(s Section, needles []string, visit func(searcher int, key, value []byte)) {
	x.finishSpill(s)
	if x.changes[s].memory() > 0 {
		sought := newSought(needles)
		for key, text := range x.Scan(s, "") {
			if value := []byte(text); sought.isIn(value) {
				visit(0, []byte(key), value)
			}
		}
		return
	}
	var errs [Searchers]error
	var searchers sync.WaitGroup
	for n := range Searchers {
		searchers.Go(func() {
			errs[n] = x.searchShare(s, n, newSought(needles), func(key, value []byte) { visit(n, key, value) })
		})
	}
	searchers.Wait()
	x.Fail(errors.Join(errs[:]...))
}

func (x *Index) searchShare(s Section, searcher int, sought sought, visit func(key, value []byte)) error {
	from, to := searcherStarts(searcher), searcherStarts(searcher+1)
	shards := x.current.shards[s]
	var data []byte
	for _, sh := range shards[shardFor(shards, from):] {
		if sh.first >= to {
			break
		}
		var err error
		data, err = x.read(s, sh, data)
		if err != nil {
			return err
		}
		nextHit := -1
		for at := range standingSpans(data, int(sh.sorted)) {
			// Where the file is in order, one search of its bytes passes over many pairs at once.
			if at.end <= sh.sorted {
				if nextHit < int(at.value) {
					nextHit = sought.nextIn(data, int(at.value), nextHit < 0)
				}
				if nextHit >= int(at.end) {
					continue
				}
			}
			key, value := data[at.key:at.value], data[at.value:at.end]
			if string(key) >= from && string(key) < to && sought.isIn(value) {
				visit(key, value)
			}
		}
	}
	return nil
}

// sought is the needles of a search.
type sought []needle

type needle struct {
	whole, rareEnd []byte
	// next is where rareEnd is next in the file that is being searched.
	next int
}

func newSought(needles []string) sought {
	var all sought
	for _, text := range needles {
		all = append(all, needle{whole: []byte(text), rareEnd: fromRarestLetter(text)})
	}
	return all
}

func (all sought) isIn(value []byte) bool {
	return len(value) > 0 && slices.ContainsFunc(all, func(n needle) bool { return bytes.Contains(value, n.whole) })
}

// nextIn returns the first offset, from a given one, at which the end of a needle starts, or else the length of data.
func (all sought) nextIn(data []byte, from int, isNewFile bool) int {
	first := len(data)
	for i := range all {
		n := &all[i]
		if isNewFile || n.next < from {
			n.next = len(data)
			if found := bytes.Index(data[from:], n.rareEnd); found >= 0 {
				n.next = from + found
			}
		}
		first = min(first, n.next)
	}
	return first
}

// fromRarestLetter returns the end of needle that starts with its rarest letter in English, such as "xponential" for
// "exponential". A search stops at every occurrence of the first byte, so this decides its speed: in 20 MB of text,
// common words are found in 1 to 7 ms instead of 9 to 39 ms.
func fromRarestLetter(needle string) []byte {
	const commonestFirst = " etaoinsrlhcdumpfgywbvkxjqz"
	const shortest = 3 // a shorter end would match too many other words
	start, rarest := 0, 0
	for i := 0; i <= len(needle)-shortest; i++ {
		rarity := strings.IndexByte(commonestFirst, needle[i])
		if rarity > rarest {
			start, rarest = i, rarity
		}
	}
	return []byte(needle[start:])
}
