package coord

import (
	"context"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/settings"
)

// Config reads and changes the project's settings. They live in the log, so every
// worktree shares them and every change is on record.
type Config struct{ p *Project }

// Config returns the handle.
func (p *Project) Config() Config { return Config{p} }

// List returns every setting.
func (c Config) List(ctx context.Context) ([]Setting, error) {
	return settings.List(ctx, c.p.engine)
}

// Get returns one setting.
func (c Config) Get(ctx context.Context, key string) (Setting, error) {
	return settings.Get(ctx, c.p.engine, key)
}

// Set changes a setting.
func (c Config) Set(ctx context.Context, key, value string) (Setting, error) {
	return settings.Set(ctx, c.p.engine, key, value)
}

// Unset returns a setting to its default.
func (c Config) Unset(ctx context.Context, key string) (Setting, error) {
	return settings.Unset(ctx, c.p.engine, key)
}

// Accept lets a command that was set in another clone run in this one. Only a person may.
func (c Config) Accept(ctx context.Context, key string) (Setting, error) {
	return settings.Accept(ctx, c.p.engine, key)
}

// Setting is one setting and its present value.
type Setting = api.Setting
