package git

import (
	"path"
	"slices"
	"strings"
)

// sortedSet sorts paths in place, and drops the repeats.
func sortedSet(paths []string) []string {
	slices.Sort(paths)
	return slices.Compact(paths)
}

// has reports whether a sorted list has the path.
func has(sorted []string, path string) bool {
	_, found := slices.BinarySearch(sorted, path)
	return found
}

// clashing lists the paths in both sorted lists, and those that are a file in
// one and a directory in the other.
func clashing(a, b []string) []string {
	return sortedSet(append(selfOrParentsIn(a, b), selfOrParentsIn(b, a)...))
}

// selfOrParentsIn lists those of the files, and of the directories above them, that the sorted list has.
func selfOrParentsIn(files, sorted []string) []string {
	var found []string
	for _, file := range files {
		for name := file; name != "."; name = path.Dir(name) {
			if has(sorted, name) {
				found = append(found, name)
			}
		}
	}
	return found
}

// withoutRepositories drops the nested repositories and worktrees, which git
// lists as directories, from a list of files.
func withoutRepositories(paths []string) []string {
	return slices.DeleteFunc(paths, func(path string) bool { return strings.HasSuffix(path, "/") })
}

// nonEmpty drops the empty strings that stand for "no such commit".
func nonEmpty(commits []string) []string {
	var kept []string
	for _, commit := range commits {
		if commit != "" {
			kept = append(kept, commit)
		}
	}
	return kept
}

func setOf(items []string) map[string]bool {
	set := make(map[string]bool, len(items))
	for _, item := range items {
		set[item] = true
	}
	return set
}
