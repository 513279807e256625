package workspace

import (
	"time"

	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// Lock reserves the files that a pattern names, in every worktree, for one session.
type Lock struct {
	Pattern Pattern `json:"pattern"`
	// File says that the pattern named an existing file. Without it, a name with no
	// extension, such as Makefile, might be a directory, and would overlap **/*.go.
	File bool `json:"file,omitempty"`
	// Shared lets other sessions take shared locks on the same files.
	Shared  bool       `json:"shared"`
	Session session.ID `json:"session"`
	// Issue is the work that the lock is for, and ends with. It may be empty.
	Issue todo.ID   `json:"issue_id,omitempty"`
	At    time.Time `json:"locked_at"`
}

// Overlaps reports whether some file comes under both locks.
func (l Lock) Overlaps(other Lock, letters Case) bool {
	return l.Pattern.Overlaps(other.Pattern, letters) && l.reaches(other, letters) && other.reaches(l, letters)
}

// reaches checks an overlap of patterns against what is known of other. If other
// is a file, then l must cover that file, or use its name as a directory's.
func (l Lock) reaches(other Lock, letters Case) bool {
	if !other.File {
		return true
	}
	file, _ := other.Pattern.Name()
	return l.Pattern.Covers(file, letters) || other.Pattern.fold(letters).overlapsAsText(l.Pattern.fold(letters))
}

// Excludes reports whether two sessions cannot hold the two locks at once.
func (l Lock) Excludes(other Lock, letters Case) bool {
	bothShared := l.Shared && other.Shared
	return !bothShared && l.Overlaps(other, letters)
}

// Pending reports whether an issue's code waits for review or for landing. Its
// locks then hold even if its session has gone: the code is not yet in anyone
// else's worktree.
func Pending(issue *todo.Issue) bool {
	return !issue.Deleted() && (issue.Status == todo.InReview || issue.Landing == todo.AwaitsLanding)
}

// LocksEnd reports whether a change to an issue ends its locks: it was given
// up, landed, deleted, or closed with nothing to land.
func LocksEnd(before, after *todo.Issue) bool {
	atWork := func(issue *todo.Issue) bool { return issue.Claim.Held() || Pending(issue) }
	givenUp := atWork(before) && !atWork(after)
	return after.Settled() || givenUp
}
