// Package landing holds the rules of whose a commit is, what a review covers and
// what may land. It is pure: it is handed sets of commits, and knows nothing of
// git, clocks, worktrees or timelines.
package landing

import (
	"maps"
	"slices"
)

// Set is a set of commits, by hash.
type Set map[string]bool

// SetOf makes a set of some commits.
func SetOf(commits ...string) Set {
	set := Set{}
	for _, commit := range commits {
		set[commit] = true
	}
	return set
}

// Sorted lists the commits in a repeatable order.
func (s Set) Sorted() []string { return slices.Sorted(maps.Keys(s)) }

// Without returns the commits of s that other lacks.
func (s Set) Without(other Set) Set {
	rest := Set{}
	for commit := range s {
		if !other[commit] {
			rest[commit] = true
		}
	}
	return rest
}

// Graph gives the parents of each commit that a base branch and its upstream
// lack. A parent that is not itself in the graph is one that they have.
type Graph map[string][]string

// Has reports whether the base and its upstream lack a commit.
func (g Graph) Has(commit string) bool {
	_, found := g[commit]
	return found
}

// Reach returns a commit and its ancestors, as far as the graph goes.
func (g Graph) Reach(tip string) Set {
	reached := Set{}
	pending := []string{tip}
	for len(pending) > 0 {
		commit := pending[0]
		pending = pending[1:]
		if g.Has(commit) && !reached[commit] {
			reached[commit] = true
			pending = append(pending, g[commit]...)
		}
	}
	return reached
}

// FirstParents is like Reach, but leaves out what merges brought in.
func (g Graph) FirstParents(tip string) Set {
	line := Set{}
	for commit := tip; g.Has(commit); commit = g[commit][0] {
		line[commit] = true
		if len(g[commit]) == 0 {
			break
		}
	}
	return line
}

// WithDescendants returns some commits, and every commit of the graph that has one in its history.
func (g Graph) WithDescendants(set Set) Set {
	children := map[string][]string{}
	for commit, parents := range g {
		for _, parent := range parents {
			children[parent] = append(children[parent], commit)
		}
	}
	reached := Set{}
	pending := set.Sorted()
	for len(pending) > 0 {
		commit := pending[0]
		pending = pending[1:]
		if !reached[commit] {
			reached[commit] = true
			pending = append(pending, children[commit]...)
		}
	}
	return reached
}

// Beneath lists the commits that a set rests on: the parents that are outside it.
func (g Graph) Beneath(set Set) []string {
	parents := Set{}
	for commit := range set {
		maps.Copy(parents, SetOf(g[commit]...))
	}
	return parents.Without(set).Sorted()
}

// Tips lists the commits of a set that are not the parent of another in it.
func (g Graph) Tips(set Set) []string {
	parents := Set{}
	for commit := range set {
		maps.Copy(parents, SetOf(g[commit]...))
	}
	return set.Without(parents).Sorted()
}
