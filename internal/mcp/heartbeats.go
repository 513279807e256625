package mcp

import (
	"context"
	"sync"

	"github.com/tandem/tandem/coord"
)

// heartbeats show each project's team that the agent is alive, for as long as its server runs.
type heartbeats struct {
	// ctx is the server's, since heartbeats outlast the call that starts them.
	ctx context.Context
	// started has the store directory of each project that is being sent them.
	started sync.Map
}

func (h *heartbeats) startFor(project *coord.Project) {
	_, already := h.started.LoadOrStore(project.StoreDir(), true)
	if !already {
		go project.Teams().SendHeartbeats(h.ctx)
	}
}
