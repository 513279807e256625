package landing

import "github.com/tandem/tandem/todo"

// Record is what the log keeps of one submission of an issue, also after the
// issue has been rejected, reopened or deleted. Its fields are part of the log's format.
type Record struct {
	// Commit and Since are the two ends of the diff. Both are empty in the record
	// of what an issue left on its branch when it was abandoned or deleted, or pushed with a handoff.
	Commit string `json:"commit,omitempty"`
	Since  string `json:"since,omitempty"`
	// Owners has each commit that the diff shows, and the issue that it was made for.
	Owners map[string]todo.ID `json:"owners,omitempty"`
	// Copies has the commits of clean rebases of the submission, which other work may be stacked on.
	Copies []string `json:"copies,omitempty"`
	// BaseAt is the commit that the base was at when the work was submitted.
	BaseAt string `json:"base_at,omitempty"`
	// UpstreamAt is the same for the base's upstream, as last fetched.
	UpstreamAt string `json:"upstream_at,omitempty"`
	// LandedAs is the commit that the base was at once it had this work.
	LandedAs string `json:"landed_as,omitempty"`
	// Unverified says that the work landed on somebody's word, and that its
	// changes could not be found in the base.
	Unverified bool `json:"unverified,omitempty"`
}

// Shown returns the commits that the submission's diff shows.
func (r Record) Shown() Set {
	shown := Set{}
	if r.Commit == "" {
		return shown
	}
	for commit := range r.Owners {
		shown[commit] = true
	}
	return shown
}
