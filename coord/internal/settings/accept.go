package settings

import (
	"context"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/session"
)

// Unaccepted lists the commands that were set in another clone, and do not run in this one.
func Unaccepted(t *engine.Txn) []api.Setting {
	var unaccepted []api.Setting
	for _, option := range Options() {
		value := t.Setting(option.Key)
		if option.command && t.Project.Repo != nil && lacksTrust(t.Project, option.Key, value) {
			unaccepted = append(unaccepted, option.with(value))
		}
	}
	return unaccepted
}

// Accept lets the command that a setting holds run in this clone. It changes nothing in the log.
func Accept(ctx context.Context, p *engine.Project, key string) (api.Setting, error) {
	option, err := findOption(key)
	if err != nil {
		return api.Setting{}, err
	}
	if !option.command {
		return api.Setting{}, fault.New(fault.InvalidInput, "%s holds no command, so it needs no accepting", option.Key)
	}
	if err := p.RequireGit(); err != nil {
		return api.Setting{}, err
	}
	setting, err := engine.Read(ctx, p, func(t *engine.Txn) (api.Setting, error) {
		return option.with(t.Setting(option.Key)), requirePersonToAccept(t, option.Key)
	})
	if err != nil || setting.Value == "" {
		return setting, err
	}
	return setting, p.Repo.Trust(option.Key, setting.Value)
}

func requirePersonToAccept(t *engine.Txn, key string) error {
	if t.Me.Actor.Kind == session.Terminal || isOwnersScript(t) {
		return nil
	}
	return fault.New(fault.Forbidden, "only a person may let the %s of another clone run here", key).
		WithHint("ask whoever runs this clone")
}

// isOwnersScript takes a script with no TD_SESSION_ID for the owner's own, such as one that sets up the project.
func isOwnersScript(t *engine.Txn) bool {
	return t.Me.Actor.Kind == session.Script && t.Me.Forced == ""
}
