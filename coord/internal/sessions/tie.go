package sessions

import (
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/agent/caller"
)

// Tie ties the sessions of an agent, which this process is about to start and wait for, to that
// run. They go stale when it is over, even if they have a forced name or no hook reports their end.
//
// The variable, as NAME=value, belongs in the agent's environment. Call end once the agent has
// exited. It marks this whole process as gone, and so ends every agent that the process has tied.
func Tie(p *engine.Project) (variable string, end func()) {
	self := caller.Self()
	end = func() {
		if self != "" {
			p.Store.MarkGone(self)
		}
	}
	return caller.LauncherVariable + "=" + string(self), end
}
