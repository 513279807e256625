package settings

import (
	"slices"
	"strings"

	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/text"
)

// acceptLandMode checks a new value of land.mode. It decides whether code leaves the machine, and
// whether the forge's reviewers see it, so an agent may not change it for its own work.
func acceptLandMode(t *engine.Txn, value string) (string, error) {
	mode := engine.LandMode(strings.ToLower(strings.TrimSpace(value)))
	known := []engine.LandMode{engine.LandLocally, engine.LandByPush, engine.LandByPullRequest}
	if !slices.Contains(known, mode) {
		return "", fault.New(fault.InvalidInput, "%s cannot be %q", engine.LandModeKey, text.Clip(value, 40)).
			WithHint("use one of: %s", text.Join(known, ", "))
	}
	if t.InTeam() && !mode.Remote() {
		return "", fault.New(fault.InvalidInput, "a team lands on its remote, so %s cannot be %s", engine.LandModeKey, mode).
			WithHint("use %s or %s", engine.LandByPush, engine.LandByPullRequest)
	}
	if mode.Remote() {
		if err := t.Project.RequireGit(); err != nil {
			return "", err
		}
		if !t.Project.Repo.HasRemote() {
			t.Warn("this repository has no remote, so nothing can land yet; add one with: git remote add origin URL")
		}
	}
	if mode == t.LandMode() {
		return string(mode), nil
	}
	return string(mode), refuseImplementer(t, engine.LandModeKey)
}
