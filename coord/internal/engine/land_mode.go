package engine

// LandMode says where approved work lands.
type LandMode string

// The values of land.mode.
const (
	LandLocally       LandMode = "local"
	LandByPush        LandMode = "push"
	LandByPullRequest LandMode = "pr"
)

// Remote reports whether work has landed only once the base's upstream has it.
func (m LandMode) Remote() bool { return m == LandByPush || m == LandByPullRequest }

// LandMode is the project's land.mode.
func (t *Txn) LandMode() LandMode { return LandMode(t.Setting(LandModeKey)) }
