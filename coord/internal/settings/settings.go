package settings

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/review"
	"github.com/tandem/tandem/session"
)

// option defines a setting.
type option struct {
	Key, help string
	// Accept checks a new value, and returns it as it is to be stored.
	Accept func(t *engine.Txn, value string) (string, error)
	// command marks a setting that holds a shell command. Its value is accepted by acceptCommand.
	command bool
}

func Options() []option {
	return []option{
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
		{Key: engine.BaseKey, Accept: acceptBase, help: "the branch that work lands on, unless its workspace names another"},
		{Key: engine.SetupKey, command: true, help: "a shell command to run in each new workspace"},
		{Key: engine.CheckKey, command: true, help: "a shell command that must pass on the merged result before it lands"},
	}
}

func findOption(key string) (option, error) {
	var keys []string
	for _, o := range Options() {
		if strings.EqualFold(o.Key, key) {
			return o, nil
		}
		keys = append(keys, o.Key)
	}
	return option{}, fault.New(fault.InvalidInput, "unknown setting %q", text.Clip(key, 60)).
		WithHint("use one of: %s", strings.Join(keys, ", "))
}

// List returns every setting.
func List(ctx context.Context, p *engine.Project) ([]api.Setting, error) {
	return engine.Read(ctx, p, func(t *engine.Txn) ([]api.Setting, error) {
		var settings []api.Setting
		for _, o := range Options() {
			settings = append(settings, present(t, o))
		}
		slices.SortFunc(settings, func(a, b api.Setting) int { return cmp.Compare(a.Key, b.Key) })
		return settings, nil
	})
}

// Get returns one setting.
func Get(ctx context.Context, p *engine.Project, key string) (api.Setting, error) {
	o, err := findOption(key)
	if err != nil {
		return api.Setting{}, err
	}
	return engine.Read(ctx, p, func(t *engine.Txn) (api.Setting, error) { return present(t, o), nil })
}

// Set changes a setting.
func Set(ctx context.Context, p *engine.Project, key, value string) (api.Setting, error) {
	o, err := findOption(key)
	if err = cmp.Or(err, text.Check("the value", value)); err != nil {
		return api.Setting{}, err
	}
	return engine.Write(ctx, p, "config", func(t *engine.Txn) (api.Setting, error) {
		accepted, err := accept(t, o, value)
		if err != nil {
			return api.Setting{}, err
		}
		storeSetting(t, o.Key, accepted)
		return api.Setting{Key: o.Key, Value: accepted, Default: engine.DefaultOf(o.Key), Help: o.help}, nil
	})
}

func accept(t *engine.Txn, o option, value string) (string, error) {
	if o.command {
		return acceptCommand(t, o.Key, value)
	}
	return o.Accept(t, value)
}

// Unset returns a setting to its default.
func Unset(ctx context.Context, p *engine.Project, key string) (api.Setting, error) {
	o, err := findOption(key)
	if err != nil {
		return api.Setting{}, err
	}
	return Set(ctx, p, key, engine.DefaultOf(o.Key))
}

func present(t *engine.Txn, o option) api.Setting {
	return api.Setting{Key: o.Key, Value: t.Setting(o.Key), Default: engine.DefaultOf(o.Key), Help: o.help}
}

func acceptPolicy(t *engine.Txn, value string) (string, error) {
	policy, err := review.ParsePolicy(value)
	if err != nil || !policy.Looser(t.Policy()) {
		return string(policy), err
	}
	// A script that has not named itself a worker is taken to be its owner's,
	// except where only a person counts.
	owners := t.Me.Actor.Kind == session.Script && t.Me.Forced == "" && t.Policy() != review.Human
	if t.Me.Actor.Kind != session.Terminal && !owners {
		return "", fault.New(fault.Forbidden, "only a person may loosen the review policy from %s", t.Policy()).
			WithHint("ask whoever runs this project")
	}
	return string(policy), nil
}

func acceptLease(_ *engine.Txn, value string) (string, error) {
	lease, err := text.ParseDuration(value)
	if err == nil && lease == 0 {
		err = fault.New(fault.InvalidInput, "a lease must be longer than nothing")
	}
	return strings.TrimSpace(value), err
}
