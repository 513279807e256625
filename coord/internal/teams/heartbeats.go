package teams

import (
	"context"
	"time"

	"github.com/tandem/tandem/coord/internal/engine"
)

// SendHeartbeats sends one now and then until ctx ends. One that fails is not reported, since the next may do, and
// every command says so if the database is away.
func SendHeartbeats(ctx context.Context, p *engine.Project) {
	quiet := p.WithoutWarnings()
	defer quiet.Store.Close()
	for {
		pause, _ := quiet.Heartbeat(ctx)
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		}
	}
}
