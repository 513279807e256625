package landings

import (
	"context"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/fault"
)

// propose is where a landing goes on when land.mode is pr. By then the upstream has been
// fetched, the rules allow the work to land, and the upstream does not have it yet.
func (turn *landingTurn) propose(_ context.Context, job landingJob) (api.Landing, error) {
	return api.Landing{}, fault.New(fault.Failed, "this td cannot open a pull request for %s", job.issue.ID).
		WithHint("the approval stands; open one yourself, and it lands once that is merged; or: td config set %s %s",
			engine.LandModeKey, engine.LandByPush)
}
