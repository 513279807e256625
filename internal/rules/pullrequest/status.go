package pullrequest

import "time"

// Status is what a forge says of a pull request. Any field may be missing.
type Status struct {
	URL   string
	State State
	Body  string
	// Base is the branch that it goes into.
	Base string
	// Head is the commit that the request proposes. MergedAs is the one that its merge made.
	Head, MergedAs string
	// Remarks are oldest first within each kind.
	Remarks []Remark
	// Checks are those of the head.
	Checks []Check
}

// IsRetargeted reports whether someone has pointed the request at another branch than base.
func (s Status) IsRetargeted(base string) bool { return s.Base != "" && s.Base != base }

// State is where a pull request stands.
type State int

// The states.
const (
	Open State = iota
	Merged
	Closed
)

// Remark is a review, a comment, or a comment on a line.
type Remark struct {
	// ID is the forge's, and At is when the remark was made, in the forge's spelling.
	ID, At string
	Author string
	// Collaborator says that the author is one of the repository's. Anyone can comment on a public one.
	Collaborator bool
	// Member says that the author is in the organisation that owns it, which need not give them any part in it.
	Member bool
	Stance Stance
	Text   string
	// Commit is the one that a review was of.
	Commit string
	// Path is set for a comment on a file, and Line too if it is on one line.
	Path string
	Line int
}

// Stance is what a review asks for.
type Stance int

// The stances. Only a review has any but Comments.
const (
	Comments Stance = iota
	Approves
	RequestsChanges
	// Dismissed is a review that somebody has set aside.
	Dismissed
)

// Check is one run of a forge's own checks.
type Check struct {
	Workflow, Name string
	Failed         bool
	URL            string
	StartedAt      time.Time
}

// key stays the same if a remark is edited, so that mending a typo in an old review does not send work back.
func (r Remark) key() string {
	if r.ID != "" {
		return Fingerprint(r.ID, r.Author, r.Path)
	}
	return Fingerprint(r.Author, r.At, r.Path, r.Text)
}

// key differs for each run of a check on each commit.
func (c Check) key(commit string) string {
	return Fingerprint(commit, c.Workflow, c.Name, c.URL, c.StartedAt.UTC().String())
}
