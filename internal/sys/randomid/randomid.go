// Package randomid draws the short ids of issues, notes and work sessions.
package randomid

import (
	"fmt"
	"math/rand/v2"
)

// New draws an id, the prefix and six hex digits, that is not taken.
func New[ID ~string](prefix string, taken func(ID) bool) ID {
	for {
		id := ID(fmt.Sprintf("%s%06x", prefix, rand.N(1<<24)))
		if !taken(id) {
			return id
		}
	}
}
