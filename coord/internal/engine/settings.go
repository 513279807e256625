package engine

import (
	"path"
	"slices"
	"strings"
	"time"

	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/review"
	"github.com/tandem/tandem/workspace"
)

// The keys of the project's settings. SetupKey, CheckKey and PullRequestKey hold shell commands.
const (
	PolicyKey      = "review.policy"
	LeaseKey       = "session.lease"
	AutoLocksKey   = "locks.auto"
	IgnoreLocksKey = "locks.ignore"
	BaseKey        = "workspace.base"
	SetupKey       = "workspace.setup"
	CheckKey       = "land.check"
	LandModeKey    = "land.mode"
	PullRequestKey = "land.pr_command"
)

// AutoLocks says what happens when two sessions edit a file that neither has locked.
type AutoLocks string

// The values of locks.auto.
const (
	AutoOff       AutoLocks = "off"
	AutoWarn      AutoLocks = "warn"
	AutoExclusive AutoLocks = "exclusive"
)

// defaultIgnored are the files that every change to a dependency rewrites, and the changelog.
const defaultIgnored = "go.sum go.work.sum package-lock.json yarn.lock pnpm-lock.yaml bun.lock Cargo.lock " +
	"poetry.lock uv.lock Gemfile.lock composer.lock CHANGELOG.md"

// DefaultOf is a setting's value until someone sets it.
func DefaultOf(key string) string {
	switch key {
	case PolicyKey:
		return string(review.Default)
	case AutoLocksKey:
		return string(AutoWarn)
	case IgnoreLocksKey:
		return defaultIgnored
	case LandModeKey:
		return string(LandLocally)
	case LeaseKey:
		return "2h"
	default:
		return ""
	}
}

// Setting returns a setting's value, or its default.
func (t *Txn) Setting(key string) string {
	if t.settings == nil {
		t.settings = map[string]string{}
		for _, stored := range t.Settings().All() {
			t.settings[stored.Key] = stored.Value
		}
	}
	value, set := t.settings[key]
	if !set {
		value = DefaultOf(key)
	}
	// No other clone would see a local landing.
	if key == LandModeKey && value == string(LandLocally) && t.InTeam() {
		return string(LandByPush)
	}
	return value
}

// Policy is the project's review policy.
func (t *Txn) Policy() review.Policy { return review.Policy(t.Setting(PolicyKey)) }

func (t *Txn) lease() time.Duration {
	lease, _ := text.ParseDuration(t.Setting(LeaseKey)) // it was checked when it was set
	return lease
}

// EverybodyTouches reports whether locks.ignore lists a file. A bare name there matches in any directory.
func (t *Txn) EverybodyTouches(file string) bool {
	letters := t.Project.LetterCase()
	return slices.ContainsFunc(strings.Fields(t.Setting(IgnoreLocksKey)), func(word string) bool {
		pattern := workspace.Pattern(word)
		return pattern.Covers(file, letters) || pattern.Covers(path.Base(file), letters)
	})
}
