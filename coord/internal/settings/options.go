package settings

import (
	"slices"
	"strings"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/review"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/workspace"
)

// Option defines a setting.
type Option struct {
	Key string
	// Accept checks a new value, and returns it as it is to be stored.
	Accept func(t *engine.Txn, value string) (string, error)

	help string
	// command marks a setting that holds a shell command.
	command bool
}

// Options lists every setting.
func Options() []Option {
	return []Option{
		{
			Key: engine.PolicyKey, Accept: acceptPolicy,
			help: "who may approve: default, strict or human",
		},
		{
			Key: engine.AutoLocksKey, Accept: acceptAutoLocks,
			help: "when agents edit one file with no lock: warn, exclusive or off",
		},
		{
			Key: engine.IgnoreLocksKey, Accept: acceptIgnored,
			help: "files that everybody touches, which the edit hook warns nobody of",
		},
		{
			Key: engine.LeaseKey, Accept: acceptLease,
			help: "how long a session whose process cannot be seen may stay silent",
		},
		{
			Key: engine.BaseKey, Accept: acceptBase,
			help: "the branch that work lands on, unless its workspace names another",
		},
		commandOption(engine.NotifyKey, "a shell command that hears of td run's questions, blocked issues and end"),
		commandOption(engine.SetupKey, "a shell command to run in each new workspace"),
		{
			Key: engine.LandModeKey, Accept: acceptLandMode,
			help: "where approved work lands: local, push or pr",
		},
		commandOption(engine.CheckKey, "a shell command that must pass on the merged result before it lands"),
		commandOption(engine.PullRequestKey, "a shell command that opens a pull request and prints its URL, in place of gh"),
	}
}

func findOption(key string) (Option, error) {
	var keys []string
	for _, option := range Options() {
		if strings.EqualFold(option.Key, key) {
			return option, nil
		}
		keys = append(keys, option.Key)
	}
	return Option{}, fault.New(fault.InvalidInput, "unknown setting %q", text.Clip(key, 60)).
		WithHint("use one of: %s", strings.Join(keys, ", "))
}

// with shows the setting with a value, as the API does.
func (o Option) with(value string) api.Setting {
	return api.Setting{Key: o.Key, Value: value, Default: engine.DefaultOf(o.Key), Help: o.help}
}

// acceptPolicy lets anyone tighten the review policy, and only a person loosen it.
func acceptPolicy(t *engine.Txn, value string) (string, error) {
	policy, err := review.ParsePolicy(value)
	if err != nil {
		return "", err
	}
	ownersScript := isOwnersScript(t) && t.Policy() != review.Human
	person := t.Me.Actor.Kind == session.Terminal || ownersScript
	if policy.Looser(t.Policy()) && !person {
		return "", fault.New(fault.Forbidden, "only a person may loosen the review policy from %s", t.Policy()).
			WithHint("ask whoever runs this project")
	}
	return string(policy), nil
}

func acceptAutoLocks(_ *engine.Txn, value string) (string, error) {
	auto := engine.AutoLocks(strings.ToLower(strings.TrimSpace(value)))
	known := []engine.AutoLocks{engine.AutoWarn, engine.AutoExclusive, engine.AutoOff}
	if !slices.Contains(known, auto) {
		return "", fault.New(fault.InvalidInput, "%s cannot be %q", engine.AutoLocksKey, text.Clip(value, 40)).
			WithHint("use one of: %s", text.Join(known, ", "))
	}
	return string(auto), nil
}

// acceptIgnored takes patterns with commas or spaces between them, and stores them with spaces.
func acceptIgnored(_ *engine.Txn, value string) (string, error) {
	var patterns []workspace.Pattern
	for _, part := range workspace.SplitPatterns(value) {
		for word := range strings.FieldsSeq(part) {
			pattern, err := workspace.ParsePattern(word)
			if err != nil {
				return "", err
			}
			patterns = append(patterns, pattern)
		}
	}
	return text.Join(patterns, " "), nil
}

func acceptLease(_ *engine.Txn, value string) (string, error) {
	lease, err := text.ParseDuration(value)
	if err != nil {
		return "", err
	}
	if lease == 0 {
		return "", fault.New(fault.InvalidInput, "a lease must be longer than nothing")
	}
	return strings.TrimSpace(value), nil
}

func acceptBase(t *engine.Txn, value string) (string, error) {
	branch := strings.TrimSpace(value)
	if branch == "" {
		return "", nil
	}
	if err := t.Project.RequireGit(); err != nil {
		return "", err
	}
	exists, err := t.BranchExists(branch)
	if err != nil {
		return "", err
	}
	if !exists {
		return "", fault.New(fault.InvalidInput, "there is no local branch %q", text.Clip(branch, 60))
	}
	return branch, nil
}
