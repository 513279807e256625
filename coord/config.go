package coord

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/review"
	"github.com/tandem/tandem/session"
)

// Config reads and changes the project's settings. They live in the log, so every
// worktree shares them and every change is on record.
type Config struct{ p *Project }

// Config returns the handle.
func (p *Project) Config() Config { return Config{p} }

// Setting is one setting and its present value.
type Setting struct {
	Key     string `json:"key"`
	Value   string `json:"value"`
	Default string `json:"default"`
	Help    string `json:"help"`
}

// option defines a setting.
type option struct {
	key, help string
	// accept checks a new value, and returns it as it is to be stored.
	accept func(t *txn, value string) (string, error)
	// command marks a setting that holds a shell command. Its value is accepted by acceptCommand.
	command bool
}

const (
	policyKey = "review.policy"
	leaseKey  = "session.lease"
)

// defaultOf is a setting's value until someone sets it.
func defaultOf(key string) string {
	switch key {
	case policyKey:
		return string(review.Default)
	case autoLocksKey:
		return string(autoWarn)
	case ignoreLocksKey:
		return defaultIgnored
	case leaseKey:
		return "2h"
	default:
		return ""
	}
}

func options() []option {
	return []option{
		{
			key: policyKey, accept: acceptPolicy,
			help: "who may approve: default, strict or human",
		},
		{
			key: autoLocksKey, accept: acceptAutoLocks,
			help: "when agents edit one file with no lock: warn, exclusive or off",
		},
		{
			key: ignoreLocksKey, accept: acceptIgnored,
			help: "files that everybody touches, which the edit hook warns nobody of",
		},
		{
			key: leaseKey, accept: acceptLease,
			help: "how long a session whose process cannot be seen may stay silent",
		},
		{key: baseKey, accept: acceptBase, help: "the branch that work lands on, unless its workspace names another"},
		{key: setupKey, command: true, help: "a shell command to run in each new workspace"},
		{key: checkKey, command: true, help: "a shell command that must pass on the merged result before it lands"},
	}
}

func findOption(key string) (option, error) {
	var keys []string
	for _, o := range options() {
		if strings.EqualFold(o.key, key) {
			return o, nil
		}
		keys = append(keys, o.key)
	}
	return option{}, fault.New(fault.InvalidInput, "unknown setting %q", text.Clip(key, 60)).
		WithHint("use one of: %s", strings.Join(keys, ", "))
}

// List returns every setting.
func (c Config) List(ctx context.Context) ([]Setting, error) {
	return read(ctx, c.p, func(t *txn) ([]Setting, error) {
		var settings []Setting
		for _, o := range options() {
			settings = append(settings, t.present(o))
		}
		slices.SortFunc(settings, func(a, b Setting) int { return cmp.Compare(a.Key, b.Key) })
		return settings, nil
	})
}

// Get returns one setting.
func (c Config) Get(ctx context.Context, key string) (Setting, error) {
	o, err := findOption(key)
	if err != nil {
		return Setting{}, err
	}
	return read(ctx, c.p, func(t *txn) (Setting, error) { return t.present(o), nil })
}

// Set changes a setting.
func (c Config) Set(ctx context.Context, key, value string) (Setting, error) {
	o, err := findOption(key)
	if err = cmp.Or(err, text.Check("the value", value)); err != nil {
		return Setting{}, err
	}
	return write(ctx, c.p, "config", func(t *txn) (Setting, error) {
		accepted, err := t.accept(o, value)
		if err != nil {
			return Setting{}, err
		}
		t.storeSetting(o.key, accepted)
		return Setting{o.key, accepted, defaultOf(o.key), o.help}, nil
	})
}

func (t *txn) accept(o option, value string) (string, error) {
	if o.command {
		return t.acceptCommand(o.key, value)
	}
	return o.accept(t, value)
}

// Unset returns a setting to its default.
func (c Config) Unset(ctx context.Context, key string) (Setting, error) {
	o, err := findOption(key)
	if err != nil {
		return Setting{}, err
	}
	return c.Set(ctx, key, defaultOf(o.key))
}

func (t *txn) present(o option) Setting {
	return Setting{o.key, t.setting(o.key), defaultOf(o.key), o.help}
}

func (t *txn) setting(key string) string {
	if t.settings == nil {
		t.settings = map[string]string{}
		for _, stored := range t.Settings().All() {
			t.settings[stored.Key] = stored.Value
		}
	}
	if value, set := t.settings[key]; set {
		return value
	}
	return defaultOf(key)
}

func (t *txn) policy() review.Policy { return review.Policy(t.setting(policyKey)) }

func acceptPolicy(t *txn, value string) (string, error) {
	policy, err := review.ParsePolicy(value)
	if err != nil || !policy.Looser(t.policy()) {
		return string(policy), err
	}
	// A script that has not named itself a worker is taken to be its owner's,
	// except where only a person counts.
	owners := t.me.Actor.Kind == session.Script && t.me.Forced == "" && t.policy() != review.Human
	if t.me.Actor.Kind != session.Terminal && !owners {
		return "", fault.New(fault.Forbidden, "only a person may loosen the review policy from %s", t.policy()).
			WithHint("ask whoever runs this project")
	}
	return string(policy), nil
}

func (t *txn) lease() time.Duration {
	lease, _ := text.ParseDuration(t.setting(leaseKey)) // checked when set
	return lease
}

func acceptLease(_ *txn, value string) (string, error) {
	lease, err := text.ParseDuration(value)
	if err == nil && lease == 0 {
		err = fault.New(fault.InvalidInput, "a lease must be longer than nothing")
	}
	return strings.TrimSpace(value), err
}
