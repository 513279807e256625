package api

import (
	"github.com/tandem/tandem/todo"
)

// DiffRequest asks for the code that an issue last submitted.
type DiffRequest struct {
	// Issue defaults to the caller's focus.
	Issue string
	// SinceReview leaves out what the last rejection had already seen, and
	// whatever has come in from the base since.
	SinceReview bool
	// Stat leaves out the patch.
	Stat bool
}

// Diff is submitted code. Pass its Commit in a [Verdict] to judge exactly this.
type Diff struct {
	ID     todo.ID `json:"id"`
	Branch string  `json:"branch,omitempty"`
	// From is the commit that it is compared with, or empty at the start of history.
	From   string     `json:"from"`
	Commit string     `json:"commit"`
	Files  []FileDiff `json:"files"`
	Patch  string     `json:"patch,omitempty"`
}

// FileDiff counts the lines that changed in one file. A binary file has none.
type FileDiff struct {
	Path        string `json:"path"`
	RenamedFrom string `json:"renamed_from,omitempty"`
	Additions   int    `json:"additions"`
	Deletions   int    `json:"deletions"`
}

// Verdict is a request to approve or reject issues.
type Verdict struct {
	// Issues are judged all together or not at all.
	Issues []string
	Reason string
	// Commit, if given, is the commit that the reviewer read, or the start of it.
	// The verdict is refused if another has been submitted since.
	Commit string
}

// Submit is a request to put issues up for review.
type Submit struct {
	Move
	// Minor marks the issues as small. They are reviewed all the same.
	Minor bool
	// OnBehalf submits the holder's work for it, so that the caller, who must be
	// a person, does not become an implementer.
	OnBehalf bool
}
