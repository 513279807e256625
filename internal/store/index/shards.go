package index

import (
	"errors"
	"hash/crc32"
	"math/rand/v2"
	"os"
	"slices"
	"sort"
	"strings"

	"github.com/tandem/tandem/internal/store/storedir"
)

// An overdueRule says whether a shard has had so much appended that it should be written whole again.
type overdueRule func(grown shard, shardSize int) bool

// overdue bounds both what a reader loads in vain and the average cost of a write. Removals are small, so they are
// counted: otherwise a shard of the backlog whose issues were all closed would be read for ever.
func overdue(grown shard, shardSize int) bool {
	const leastSlack, mostRemovals = 4 * kb, 32
	return int(grown.size-grown.sorted) > max(shardSize/8, leastSlack) || grown.removals > mostRemovals
}

// overdueInReplay lets a shard grow much further, since nobody reads it yet and more is about to come.
func overdueInReplay(grown shard, shardSize int) bool { return int(grown.size) > 8*shardSize }

// flush moves a section's pending changes to files. If it fails, they are still pending.
func (x *Index) flush(s Section, isOverdue overdueRule) error {
	x.finishSpill(s)
	if x.err != nil {
		return x.err
	}
	old, changes := x.current.shards[s], x.changes[s].all()
	if len(changes) == 0 && slices.Equal(old, x.saved.shards[s]) {
		return nil
	}
	w := shardWriter{x: x, section: s, layout: s.layout(), isOverdue: isOverdue}
	if len(old) == 0 {
		old = []shard{{}}
	}
	for n, sh := range old {
		count := len(changes)
		if n+1 < len(old) {
			count = sort.Search(count, func(i int) bool { return changes[i].key >= old[n+1].first })
		}
		if err := w.change(sh, changes[:count]); err != nil {
			return err
		}
		changes = changes[count:]
	}
	if len(w.shards) > 0 {
		w.shards[0].first = "" // in case the shard before it has gone
	}
	x.current.shards[s] = w.shards
	x.changes[s].noteFlushed()
	for _, sh := range w.replaced {
		x.removeIfUnsaved(x.path(s, sh))
	}
	return nil
}

// removeIfUnsaved removes a file that no head has ever named. Any other must stay until the head is replaced.
func (x *Index) removeIfUnsaved(path string) {
	if x.unsavedFiles[path] {
		_ = os.Remove(path) // one that stays is swept up by a later save
		delete(x.unsavedFiles, path)
	}
}

// shardWriter makes a section's next list of shards, from the first to the last.
type shardWriter struct {
	x         *Index
	section   Section
	layout    layout
	isOverdue overdueRule

	shards, replaced []shard
}

// change adds a shard to the list, with some changes to it. It appends them to the file if it can.
func (w *shardWriter) change(sh shard, changes []pair) error {
	grown := sh
	grown.size += uint32(sizeOf(changes))
	for _, p := range changes {
		if p.value == "" {
			grown.removals++
		}
	}
	if sh.size == 0 || w.isOverdue(grown, w.layout.shardSize) {
		return w.rewrite(sh, changes)
	}
	if len(changes) > 0 {
		added, err := w.layout.format.encode(changes)
		if err != nil {
			return err
		}
		if err := writeAt(w.x.path(w.section, sh), added, int64(sh.size)); err != nil {
			return w.rewrite(sh, changes) // a file that sudo td made cannot be added to, but it can be replaced
		}
		grown.size = sh.size + uint32(len(added))
		grown.crc = crc32.Update(sh.crc, crc32.IEEETable, added)
	}
	w.shards = append(w.shards, grown)
	return nil
}

// rewrite replaces a shard by as many as its pairs now fill, which may be none. One that has shrunk is joined to the
// one before it.
func (w *shardWriter) rewrite(sh shard, changes []pair) error {
	first, pairs := sh.first, w.take(sh, changes)
	if last := len(w.shards) - 1; last >= 0 && int(w.shards[last].size)+sizeOf(pairs) <= w.layout.shardSize {
		before := w.shards[last]
		w.shards = w.shards[:last]
		first, pairs = before.first, append(w.take(before, nil), pairs...)
	}
	if w.x.err != nil {
		return w.x.err
	}
	pieces := cut(pairs, w.layout.shardSize)
	for n, piece := range pieces {
		if n > 0 {
			first = separator(pieces[n-1][len(pieces[n-1])-1].key, piece[0].key)
		}
		if err := w.create(first, piece); err != nil {
			return err
		}
	}
	return nil
}

// take returns the pairs of a shard that is being replaced, after some changes.
func (w *shardWriter) take(sh shard, changes []pair) []pair {
	var old []pair
	if sh.size > 0 {
		old = w.x.allOf(w.section, sh)
		w.replaced = append(w.replaced, sh)
	}
	return slices.AppendSeq(make([]pair, 0, len(old)+len(changes)), overlay(slices.Values(old), changes))
}

func (w *shardWriter) create(first string, pairs []pair) error {
	data, err := w.layout.format.encode(pairs)
	if err != nil {
		return err
	}
	if err := w.x.prepareDir(); err != nil {
		return err
	}
	const ids = 1 << 21 // as many as take three bytes in the head
	size := uint32(len(data))
	sh := shard{first: first, id: rand.Uint32N(ids), size: size, crc: crc32.ChecksumIEEE(data), sorted: size}
	path := w.x.path(w.section, sh)
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, storedir.FileMode)
	if errors.Is(err, os.ErrExist) {
		return w.create(first, pairs)
	} else if err != nil {
		return err
	}
	w.x.unsavedFiles[path] = true
	w.shards = append(w.shards, sh)
	_, errWrite := file.Write(data)
	errClose := file.Close()
	return errors.Join(errWrite, errClose)
}

// cut divides pairs into equal pieces, as near to a size as they can be.
func cut(pairs []pair, size int) [][]pair {
	total := sizeOf(pairs)
	count := max(1, (total+size/2)/size)
	pieceSize := (total + count - 1) / count
	var pieces [][]pair
	start, filled := 0, 0
	for n, p := range pairs {
		filled += len(p.key) + len(p.value)
		if filled >= pieceSize || n == len(pairs)-1 {
			pieces = append(pieces, pairs[start:n+1])
			start, filled = n+1, 0
		}
	}
	return pieces
}

// separator returns the shortest start of a key that sorts after the key before it, which keeps the head small.
func separator(before, key string) string {
	n := 0
	for n < len(before) && before[n] == key[n] {
		n++
	}
	return strings.Clone(key[:n+1]) // so that the head does not keep the whole shard in memory
}

func sizeOf(pairs []pair) int {
	size := 0
	for _, p := range pairs {
		size += len(p.key) + len(p.value)
	}
	return size
}
