package api

// Health is how one check came out.
type Health string

// The outcomes of a check. Only a problem needs action. A notice may be just what the user wants.
const (
	HealthOK      Health = "ok"
	HealthNotice  Health = "notice"
	HealthProblem Health = "problem"
	HealthFixed   Health = "fixed"
)

// Finding is the result of one check.
type Finding struct {
	Check  string `json:"check"`
	Health Health `json:"status"`
	Detail string `json:"detail"`
	// Hint is what to do about it.
	Hint string `json:"hint,omitempty"`
	// Lost is what mending the log could not save from it, and Restored is the
	// records among that which the index still had.
	Lost     []string `json:"lost,omitempty"`
	Restored []string `json:"restored,omitempty"`
}

// Diagnosis is every finding.
type Diagnosis struct {
	// Healthy says that no finding is a problem.
	Healthy  bool      `json:"ok"`
	Findings []Finding `json:"findings"`
}
