package coord

import (
	"path"
	"slices"
	"strings"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/workspace"
)

// autoLocks is what an edit means to other sessions when nobody took a lock.
type autoLocks string

const (
	autoOff       autoLocks = "off"
	autoWarn      autoLocks = "warn"
	autoExclusive autoLocks = "exclusive"

	autoLocksKey   = "locks.auto"
	ignoreLocksKey = "locks.ignore"
	// defaultIgnored are what every change to a dependency rewrites, and a changelog.
	defaultIgnored = "go.sum go.work.sum package-lock.json yarn.lock pnpm-lock.yaml bun.lock Cargo.lock " +
		"poetry.lock uv.lock Gemfile.lock composer.lock CHANGELOG.md"
)

func acceptAutoLocks(_ *txn, value string) (string, error) {
	auto := autoLocks(strings.ToLower(strings.TrimSpace(value)))
	if known := []autoLocks{autoWarn, autoExclusive, autoOff}; !slices.Contains(known, auto) {
		return "", fault.New(fault.InvalidInput, "%s cannot be %q", autoLocksKey, text.Clip(value, 40)).
			WithHint("use one of: %s", text.Join(known, ", "))
	}
	return string(auto), nil
}

func acceptIgnored(_ *txn, value string) (string, error) {
	var patterns []workspace.Pattern
	for word := range strings.FieldsSeq(strings.Join(workspace.SplitPatterns(value), " ")) {
		pattern, err := workspace.ParsePattern(word)
		if err != nil {
			return "", err
		}
		patterns = append(patterns, pattern)
	}
	return text.Join(patterns, " "), nil
}

// everybodyTouches applies locks.ignore, where a bare name matches in any directory.
func (t *txn) everybodyTouches(file string) bool {
	return slices.ContainsFunc(strings.Fields(t.setting(ignoreLocksKey)), func(word string) bool {
		pattern := workspace.Pattern(word)
		return pattern.Covers(file, t.p.letters()) || pattern.Covers(path.Base(file), t.p.letters())
	})
}
