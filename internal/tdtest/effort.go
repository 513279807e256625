//go:build unix

package tdtest

import (
	"hash/fnv"
	"math/rand/v2"
	"os"
	"testing"
)

// Effort is quick or, under make stress, long.
func Effort(quick, long int) int {
	if os.Getenv("TDTEST_STRESS") != "" {
		return long
	}
	return quick
}

// Random gives each test, and each stream within it, its own repeatable numbers. TDTEST_SEED changes them all.
func Random(tb testing.TB, stream int) *rand.Rand {
	seed := fnv.New64a()
	seed.Write([]byte(os.Getenv("TDTEST_SEED") + tb.Name()))
	return rand.New(rand.NewPCG(seed.Sum64(), uint64(stream)))
}
