package engine

import (
	"path"
	"slices"
	"strings"

	"github.com/tandem/tandem/workspace"
)

// AutoLocks is what an edit means to other sessions when nobody took a lock.
type AutoLocks string

const (
	AutoOff       AutoLocks = "off"
	AutoWarn      AutoLocks = "warn"
	AutoExclusive AutoLocks = "exclusive"

	AutoLocksKey   = "locks.auto"
	IgnoreLocksKey = "locks.ignore"
	// defaultIgnored are what every change to a dependency rewrites, and a changelog.
	defaultIgnored = "go.sum go.work.sum package-lock.json yarn.lock pnpm-lock.yaml bun.lock Cargo.lock " +
		"poetry.lock uv.lock Gemfile.lock composer.lock CHANGELOG.md"
)

// EverybodyTouches applies locks.ignore, where a bare name matches in any directory.
func (t *Txn) EverybodyTouches(file string) bool {
	return slices.ContainsFunc(strings.Fields(t.Setting(IgnoreLocksKey)), func(word string) bool {
		pattern := workspace.Pattern(word)
		return pattern.Covers(file, t.Project.LetterCase()) || pattern.Covers(path.Base(file), t.Project.LetterCase())
	})
}
