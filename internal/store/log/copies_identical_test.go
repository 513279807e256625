package log_test

import (
	"bytes"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// copyInPlace leaves the log and its link as two files, as cp -r of the repository does.
func (l fileLog) copyInPlace(data []byte) {
	must(l.t, os.Remove(l.Path()))
	l.overwrite(data)
}

func TestIdenticalCopiesAreRelinkedWithoutBeingLoaded(t *testing.T) {
	for name, upset := range map[string]func(fileLog){
		"git clean": func(l fileLog) { must(l.t, os.RemoveAll(l.Dir)) },
		"cp -r":     func(l fileLog) { l.copyInPlace(l.content()) },
	} {
		t.Run(name, func(t *testing.T) {
			l := newLog(t)
			l.add(slices.Repeat([]string{strings.Repeat("x", 1<<20)}, 8)...)
			whole := l.content()
			upset(l)

			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			file, err := l.OpenToWrite()
			must(t, err)
			file.Close()
			runtime.ReadMemStats(&after)

			if !bytes.Equal(l.content(), whole) || !l.Linked() || len(l.Diverged()) > 0 {
				t.Errorf("the log has %d bytes of %d; linked: %t, diverged: %v",
					len(l.content()), len(whole), l.Linked(), l.Diverged())
			}
			if used := after.TotalAlloc - before.TotalAlloc; used > uint64(len(whole)/2) {
				t.Errorf("it took %d bytes of memory, for a log of %d", used, len(whole))
			}
		})
	}
}

func TestACopyThatDiffersOnlyAtItsEndIsNotTakenForIdentical(t *testing.T) {
	l := newLog(t)
	l.add(strings.Repeat("x", 1<<20))
	common := l.content()
	l.add("this")
	theirs := l.content()

	other := newLog(t)
	other.overwrite(common)
	other.add("that")
	ours := other.content()
	other.copyInPlace(theirs)
	other.end()

	diverged := other.Diverged()
	if !bytes.Equal(other.content(), ours) || len(diverged) != 1 || !bytes.Equal(read(t, diverged[0]), theirs) {
		t.Errorf("the log has %d bytes of %d, and set aside are %v", len(other.content()), len(ours), diverged)
	}
}
