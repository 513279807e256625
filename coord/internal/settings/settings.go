package settings

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/text"
)

// List returns every setting, in order of key.
func List(ctx context.Context, p *engine.Project) ([]api.Setting, error) {
	return engine.Read(ctx, p, func(t *engine.Txn) ([]api.Setting, error) {
		var settings []api.Setting
		for _, option := range Options() {
			settings = append(settings, option.with(t.Setting(option.Key)))
		}
		slices.SortFunc(settings, func(a, b api.Setting) int { return cmp.Compare(a.Key, b.Key) })
		return settings, nil
	})
}

// Get returns one setting.
func Get(ctx context.Context, p *engine.Project, key string) (api.Setting, error) {
	option, err := findOption(key)
	if err != nil {
		return api.Setting{}, err
	}
	return engine.Read(ctx, p, func(t *engine.Txn) (api.Setting, error) {
		return option.with(t.Setting(option.Key)), nil
	})
}

// untrustedError says that a command was accepted, but not stored, because this clone has no record of trust in it.
type untrustedError struct{ command string }

func (untrustedError) Error() string { return "the command is not recorded as set in this clone" }

// Set changes a setting.
func Set(ctx context.Context, p *engine.Project, key, value string) (api.Setting, error) {
	option, err := findOption(key)
	if err != nil {
		return api.Setting{}, err
	}
	if err := text.Check("the value", value); err != nil {
		return api.Setting{}, err
	}
	setting, err := acceptAndStore(ctx, p, option, value)
	untrusted, ok := errors.AsType[untrustedError](err)
	if !ok {
		return setting, err
	}
	// Trust is recorded after the checks, so that a refused command gains
	// none, and before the setting, so that a stored command never lacks it.
	if err := p.Repo.Trust(option.Key, untrusted.command); err != nil {
		return api.Setting{}, err
	}
	return acceptAndStore(ctx, p, option, value)
}

func acceptAndStore(ctx context.Context, p *engine.Project, option Option, value string) (api.Setting, error) {
	return engine.Write(ctx, p, "config", func(t *engine.Txn) (api.Setting, error) {
		if _, startedByRun := t.Assignment(); startedByRun {
			return api.Setting{}, fault.New(fault.Forbidden, "an agent that td run started may not change %s", option.Key).
				WithHint("ask whoever runs this project")
		}
		accepted, err := option.Accept(t, value)
		if err != nil {
			return api.Setting{}, err
		}
		if option.command && lacksTrust(p, option.Key, accepted) {
			return api.Setting{}, untrustedError{accepted}
		}
		storeSetting(t, option.Key, accepted)
		return option.with(accepted), nil
	})
}

// Unset returns a setting to its default.
func Unset(ctx context.Context, p *engine.Project, key string) (api.Setting, error) {
	option, err := findOption(key)
	if err != nil {
		return api.Setting{}, err
	}
	return Set(ctx, p, key, engine.DefaultOf(option.Key))
}
