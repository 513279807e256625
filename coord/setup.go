package coord

import (
	"cmp"

	"github.com/tandem/tandem/internal/setup"
)

// AgentSettings finds the settings files of the coding agents for a directory,
// which need not have a store yet. It serves td's own front ends.
func AgentSettings(opts Options) (setup.Place, error) {
	p, err := locate(opts)
	if err != nil {
		return setup.Place{}, err
	}
	return p.agentSettings(), nil
}

func (p *Project) agentSettings() setup.Place {
	return setup.Place{Root: cmp.Or(p.root(p.here()), p.dir), Store: p.store.Dir, Getenv: p.getenv}
}
