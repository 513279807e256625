package lists

import (
	"slices"
	"testing"
)

func TestAheadYieldsEverythingInOrder(t *testing.T) {
	for length := range 8 {
		want := []string{"a", "b", "c", "d", "e", "f", "g"}[:length]
		got := []string{}
		for n, item := range Ahead(3, slices.All(want)) {
			got = append(got[:n], item)
		}
		if !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAheadEndsTheSequenceWithTheLoop(t *testing.T) {
	ended := false
	endless := func(yield func(int, int) bool) {
		n := 0
		for yield(n, n) {
			n++
		}
		ended = true
	}
	for n := range Ahead(3, endless) {
		if n == 10 {
			break
		}
	}
	if !ended {
		t.Error("the sequence is still running")
	}
}
