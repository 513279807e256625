package git

import (
	"context"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// Outcomes holds the paths that conflicted in each of some merges. A merge is named by a digest of all that decides
// its outcome, so an outcome never goes out of date.
type Outcomes map[string][]string

// Merging says how a forecast goes about its merges. If all worktrees change one file, every pair needs one.
type Merging struct {
	// Earlier are the outcomes of an earlier forecast. Those merges are not made again.
	Earlier Outcomes
	// Progress hears how many of the merges that are needed have been made, starting with none. It may be nil, and is
	// called by one goroutine at a time.
	Progress func(done, total int)
}

// counter returns a function that adds to the merges made, and reports the progress.
func (how Merging) counter(total int) func(made int) {
	var turn sync.Mutex
	done := 0
	return func(made int) {
		turn.Lock()
		defer turn.Unlock()
		done += made
		if how.Progress != nil {
			how.Progress(done, total)
		}
	}
}

// takeOutcomes gives the comparisons their earlier outcomes, and returns those that have none.
func takeOutcomes(comparisons []*comparison, earlier Outcomes) (unknown []*comparison) {
	for _, c := range comparisons {
		conflicts, known := earlier[c.name]
		if known {
			c.conflicts = conflicts
		} else {
			unknown = append(unknown, c)
		}
	}
	return unknown
}

// nameMerges gives each comparison the name that its merge has in [Outcomes]. Beside the two commits, a merge depends
// on git's settings and on the attributes of the changed files. It does not depend on the base's tip, so that one
// landing does not undo all that is known.
func (m *merger) nameMerges(ctx context.Context, base string, group []*comparison) error {
	settings, err := m.git.output(ctx, "config", "-z", "--get-regexp", `^(merge|diff|filter)\.`)
	if err != nil && !saidNo(err) {
		return err
	}
	if strings.Contains(settings, ".driver\n") {
		settings += base // a merge driver may be a script in the repository
	}
	settings = digest(settings, fmt.Sprint(m.repo.isShallow()))
	attributes, err := m.attributesOfSides(ctx, group)
	if err != nil {
		return err
	}
	for _, c := range group {
		c.name = digest(settings, c.request.ours, c.request.theirs, attributes[c.a], attributes[c.b])
	}
	return nil
}

// attributesOfSides returns, for each side, a digest of the attributes of the files that it has changed.
func (m *merger) attributesOfSides(ctx context.Context, group []*comparison) (map[*work]string, error) {
	digests := map[*work]string{}
	for _, c := range group {
		digests[c.a], digests[c.b] = "", ""
	}
	var paths []string
	for side := range digests {
		paths = append(paths, side.own...)
	}
	// Given an index, git would look there too, and a merge does not.
	git := m.git.with("GIT_INDEX_FILE=" + filepath.Join(m.git.dir, ".git-has-no-index"))
	out, err := git.readingPaths(sortedSet(paths)).output(ctx, "check-attr", "--all", "-z", "--stdin")
	if err != nil {
		return nil, err
	}
	ofPath := map[string][]string{}
	const fieldCount = 3 // a path, an attribute and its value
	for fields := range slices.Chunk(strings.Split(out, "\x00"), fieldCount) {
		ofPath[fields[0]] = append(ofPath[fields[0]], fields...)
	}
	for side := range digests {
		var all []string
		for _, path := range side.own {
			all = append(all, ofPath[path]...)
		}
		digests[side] = digest(all...)
	}
	return digests, nil
}

func digest(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return fmt.Sprintf("%x", sum[:12])
}
