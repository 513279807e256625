package index

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/buntdb"

	"github.com/tandem/tandem/todo"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func filesIn(t *testing.T, dir string) []string {
	t.Helper()
	files, err := filepath.Glob(filepath.Join(dir, "*"))
	must(t, err)
	return files
}

// setMany gives a section the keys from one number up to another, each with 1,000 bytes.
func setMany(x *Index, s Section, from, to int) {
	for n := from; n < to; n++ {
		x.Set(s, Hashed(todo.ID(fmt.Sprintf("td-%06x", n))), strings.Repeat("v", 1000))
		x.Spill()
	}
}

func count(x *Index, s Section) int { return len(maps.Collect(x.Scan(s, ""))) }

// requireSame compares a section with a map, by every way of reading it.
func requireSame(t *testing.T, x *Index, s Section, want map[string]string, probe string) {
	t.Helper()
	// The narrowest comes first, since only a first question is answered by skimming.
	for _, prefix := range []string{probe[:2], probe[:1], ""} {
		var gotKeys, wantKeys []string
		for rest, value := range x.Scan(s, prefix) {
			gotKeys = append(gotKeys, prefix+rest)
			if value != want[prefix+rest] {
				t.Fatalf("the scan has the wrong value for %q", prefix+rest)
			}
		}
		for _, key := range slices.Sorted(maps.Keys(want)) {
			if strings.HasPrefix(key, prefix) {
				wantKeys = append(wantKeys, key)
			}
		}
		if !slices.Equal(gotKeys, wantKeys) {
			t.Fatalf("under %q are\n%q\nwant\n%q", prefix, gotKeys, wantKeys)
		}
	}
	if x.Get(s, probe) != want[probe] {
		t.Fatalf("Get has the wrong value for %q", probe)
	}
	if s.layout().format == (plainFormat{}) {
		pairs, keys := x.Pairs(s), slices.Sorted(maps.Keys(want))
		if pairs.Len() != len(keys) {
			t.Fatalf("Pairs has %d keys, want %d", pairs.Len(), len(keys))
		}
		for n, key := range keys {
			if pairs.Key(n) != key || pairs.Value(n) != want[key] {
				t.Fatalf("pair %d has the key %q, want %q, or has a wrong value", n, pairs.Key(n), key)
			}
		}
		requireSameSearch(t, x, s, want)
	}
	must(t, x.Err())
}

func requireSameSearch(t *testing.T, x *Index, s Section, all map[string]string) {
	t.Helper()
	var found [Searchers][]string
	x.Search(s, []string{"$1", "7\r\n$"}, func(searcher int, key, _ []byte) {
		found[searcher] = append(found[searcher], string(key))
	})
	want := slices.DeleteFunc(slices.Sorted(maps.Keys(all)), func(key string) bool {
		return !strings.Contains(all[key], "$1") && !strings.Contains(all[key], "7\r\n$")
	})
	if got := slices.Concat(found[:]...); !slices.Equal(got, want) {
		t.Fatalf("Search found\n%q\nwant\n%q", got, want)
	}
}

func TestASectionIsAnOrderedMapAsItGrowsAndShrinks(t *testing.T) {
	for _, s := range []Section{Live, Outlines} {
		random := rand.New(rand.NewPCG(1, uint64(s)))
		randomKey := func() string { return fmt.Sprint(10 + random.IntN(300)) }
		dir := t.TempDir()
		x, now, saved := Empty(dir), map[string]string{}, map[string]string{}
		must(t, x.Save())
		mostShards := 0
		for round := range 100 {
			shrinking := round >= 40
			for range 1 << random.IntN(7) {
				key := randomKey()
				now[key] = strings.Repeat(fmt.Sprint("\r\n$", round), random.IntN(s.layout().shardSize/100)+1)
				if shrinking || random.IntN(5) == 0 {
					delete(now, key)
				}
				x.Set(s, key, now[key])
			}
			if round%2 == 0 { // otherwise the changes are flushed with no lookup before
				requireSame(t, x, s, now, randomKey())
			}
			switch random.IntN(6) {
			case 0:
				x.Discard()
				now = maps.Clone(saved)
			case 1, 2:
				must(t, x.Flush())
			default:
				must(t, x.Save())
				saved = maps.Clone(now)
			}
			requireSame(t, x, s, now, randomKey())
			requireSame(t, Open(dir), s, saved, randomKey())
			mostShards = max(mostShards, len(x.saved.shards[s]))
		}
		x.Close()
		left := len(x.saved.shards[s])
		if mostShards < 4 || left > mostShards/2 || len(filesIn(t, dir)) != left+1 {
			t.Errorf("%d shards at most, and %d at the end, in %q", mostShards, left, filesIn(t, dir))
		}
	}
}

func TestFilesFollowTheSizeThoughIDsBeginAlike(t *testing.T) {
	for _, keys := range []int{10, 3000} {
		x := Empty(t.TempDir())
		setMany(x, Issues, 0, keys)
		must(t, x.Save())
		shardSize := Issues.layout().shardSize
		if got, most := len(filesIn(t, x.dir)), 2+keys*1100/shardSize; got > most {
			t.Errorf("%d keys are in %d files, want at most %d", keys, got, most)
		}
		for _, sh := range x.saved.shards[Issues] {
			if int(sh.size) > 2*shardSize {
				t.Errorf("a shard has %d bytes", sh.size)
			}
		}
	}
}

func TestReadersSeeNothingOfASpillUntilItIsSaved(t *testing.T) {
	dir := t.TempDir()
	first := Empty(dir)
	setMany(first, Timelines, 0, 500)
	must(t, first.Save())
	before := filesIn(t, dir)
	many := 3 * Timelines.layout().spillAt / 1000

	for _, x := range []*Index{Open(dir), Empty(dir)} {
		x.AllowSpill()
		setMany(x, Timelines, 0, many)
		inMemory := x.changes[Timelines].memory()
		if inMemory > Timelines.layout().spillAt || count(x, Timelines) != many {
			t.Errorf("%d bytes are in memory, and %d keys in all", inMemory, count(x, Timelines))
		}
		reader := Open(dir)
		if got := count(reader, Timelines); got != 500 || reader.Err() != nil {
			t.Errorf("a reader found %d keys: %v", got, reader.Err())
		}
		x.Close()
		if after := filesIn(t, dir); !slices.Equal(after, before) {
			t.Errorf("closing left %q, want %q", after, before)
		}
	}

	killed := Open(dir)
	killed.AllowSpill()
	setMany(killed, Timelines, 0, many)
	killed.finishSpill(Timelines)
	next := Open(dir)
	setMany(next, Timelines, 500, 1000)
	must(t, next.Save())
	if got := count(Open(dir), Timelines); got != 1000 || len(filesIn(t, dir)) > 8 {
		t.Errorf("after a killed writer and another, %d keys are in %d files", got, len(filesIn(t, dir)))
	}
}

func TestALongReplayIsSavedWhole(t *testing.T) {
	x := Empty(filepath.Join(t.TempDir(), "index"))
	x.AllowSpill()
	const many = 10_000
	for _, s := range []Section{Backlog, Timelines, Names} {
		setMany(x, s, 0, many)
		x.Set(s, Hashed("td-000000"), "")
	}
	if x.Get(Backlog, Hashed("td-000001")) == "" || x.Get(Backlog, Hashed("td-new")) != "" {
		t.Error("a key that was spilled is missing, or one that was never set is there")
	}
	must(t, x.Save())
	for _, s := range []Section{Backlog, Timelines, Names} {
		if got := count(Open(x.dir), s); got != many-1 {
			t.Errorf("%s has %d keys, want %d", s.layout().name, got, many-1)
		}
	}
}

func TestASpillThatFailsLosesNothing(t *testing.T) {
	dir := t.TempDir()
	must(t, Empty(dir).Save())
	x := Open(dir)
	must(t, os.RemoveAll(dir))
	x.AllowSpill()
	many := 4 * Timelines.layout().spillAt / 1000
	setMany(x, Timelines, 0, many)
	if got := count(x, Timelines); got != many || x.Err() != nil {
		t.Errorf("found %d keys of %d: %v", got, many, x.Err())
	}
}

func TestAReplacedFileFailsAReaderOfTheOldHead(t *testing.T) {
	x := Empty(t.TempDir())
	setMany(x, Issues, 0, 10)
	must(t, x.Save())
	reader := Open(x.dir)
	setMany(x, Issues, 10, 200)
	must(t, x.Save())
	if got := count(reader, Issues); !errors.Is(reader.Err(), ErrUnusable) {
		t.Errorf("the reader found %d keys, and no error", got)
	}
}

func TestASkimFindsAnyPairAndAnyDamage(t *testing.T) {
	x := Empty(t.TempDir())
	want := map[string]string{"a": "short", "b": strings.Repeat("v", 3*skimWindow), "c": "old"}
	for key, value := range want {
		x.Set(Texts, key, value)
	}
	must(t, x.Save())
	want["c"] = "new"
	x.Set(Texts, "c", "new")
	must(t, x.Save())
	for key, value := range want {
		if got := Open(x.dir).Get(Texts, key); got != value {
			t.Errorf("%s has %d bytes, want %d", key, len(got), len(value))
		}
	}

	path := x.path(Texts, x.saved.shards[Texts][0])
	sound, err := os.ReadFile(path)
	must(t, err)
	damaged := [][]byte{nil, sound[:len(sound)-1], bytes.Repeat([]byte{0xff}, len(sound))}
	for _, at := range []int{0, 1, 2, 8, 9, 10, 11, skimWindow, len(sound) - 1} {
		flipped := slices.Clone(sound)
		flipped[at] ^= 0x80
		damaged = append(damaged, flipped)
	}
	for n, data := range damaged {
		must(t, os.WriteFile(path, data, 0o666))
		reader := Open(x.dir)
		if got := reader.Get(Texts, "a"); got != "" || !errors.Is(reader.Err(), ErrUnusable) {
			t.Errorf("damage %d gave %q: %v", n, got, reader.Err())
		}
	}
}

func TestBuntdbOpensAFileThatWasAddedTo(t *testing.T) {
	x := Empty(t.TempDir())
	for _, value := range []string{"old", "new"} {
		x.Set(Live, "key", value)
		must(t, x.Save())
	}
	data, err := os.ReadFile(x.path(Live, x.saved.shards[Live][0]))
	must(t, err)
	path := filepath.Join(t.TempDir(), "copy.db")
	must(t, os.WriteFile(path, data, 0o666))
	db, err := buntdb.Open(path)
	must(t, err)
	opened := buntContent{db}
	defer opened.close()
	if got := opened.get("key"); got != "new" {
		t.Errorf("got %q", got)
	}
}
