package text

import "strings"

// Nearest guesses which known word was meant: the one that is fewest typing mistakes
// away or, if none is near enough, the first that contains the word or begins it.
func Nearest(word string, known []string) (string, bool) {
	typed := Fold(Clip(word, 60))
	best := ""
	tooFar := max(1, len(typed)/3) + 1
	for _, candidate := range known {
		mistakes := distance([]rune(typed), []rune(Fold(candidate)))
		if mistakes < tooFar {
			best, tooFar = candidate, mistakes
		}
	}
	// One or two letters are a part of too many words to say anything.
	if best != "" || len(typed) < 3 {
		return best, best != ""
	}
	for _, candidate := range known {
		if strings.Contains(candidate, typed) || strings.HasPrefix(typed, candidate) {
			return candidate, true
		}
	}
	return "", false
}

// distance counts insertions, deletions, changes and swaps of neighbours.
func distance(a, b []rune) int {
	cost := make([][]int, len(a)+1)
	for i := range cost {
		cost[i] = make([]int, len(b)+1)
		for j := range cost[i] {
			if i == 0 || j == 0 {
				cost[i][j] = i + j
				continue
			}
			change := cost[i-1][j-1]
			if a[i-1] != b[j-1] {
				change++
			}
			cost[i][j] = min(change, cost[i-1][j]+1, cost[i][j-1]+1)
			if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				cost[i][j] = min(cost[i][j], cost[i-2][j-2]+1)
			}
		}
	}
	return cost[len(a)][len(b)]
}
