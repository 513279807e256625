package setup

import (
	"os"
	"time"

	"github.com/tandem/tandem/internal/agent"
	"github.com/tandem/tandem/session"
)

// HookedBefore reports whether an agent's hooks were in place before a time, going by when their file last changed.
func (p Place) HookedBefore(kind session.Kind, when time.Time) bool {
	for _, scope := range []Scope{Project, User} {
		shared := p.hookFile(agent.Of(kind), scope)
		for _, file := range []hookFile{shared, shared.local()} {
			info, err := os.Stat(file.Path)
			if err == nil && !info.ModTime().After(when) && len(file.subscribed()) > 0 {
				return true
			}
		}
	}
	return false
}
